"""How often the company, year, kind, sector and language are guessed right from the content alone."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.quality import Figure
from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.read import read_record
from finatlas.loader.record import Profile

_KINDS = {"contracts|docx": "contract", "annual": "annual_report", "interim": "interim_report", "esg": "esg_report"}
_FILING_KINDS = {"10k": "annual_report", "10q": "interim_report", "424b": "prospectus", "8k": "filing", "": "contract"}
_NEEDS_OCR = re.compile("image-only|garbled|banco-azteca")
_NOTE = "the odd rows of the manifest; the rules were written on the even rows, but for two later corrections"


def labelled_documents(shared: Path) -> list[dict[str, str]]:
    with (shared / "data/documents/manifest.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [row for row in rows if row["kind"] != "terminology" and not _NEEDS_OCR.search(row["file"])]


def judge(profile: Profile, row: dict[str, str]) -> dict[str, bool]:
    """The manifest's `kind` is a folder; for filings the form is in the file's name."""
    kind = next((kind for words, kind in _KINDS.items() if re.search(words, row["kind"])), None)
    kind = kind or next(kind for form, kind in _FILING_KINDS.items() if form in Path(row["file"]).name)
    return {
        "company": _same_company(profile.company or "", row["company"]),
        "year": str(profile.year) == row["year"],
        "kind": profile.kind == kind,
        "sector": profile.sector == row["sector"],
        "language": profile.language == row["language"],
    }


def _same_company(guess: str, truth: str) -> bool:
    """One name begins the other, so that "Quimera" stands for "Quimera Group"."""
    first, second = (re.findall(r"\w+", fold(name).removeprefix("the ")) for name in (guess, truth))
    return bool(first) and all(a == b for a, b in zip(first, second, strict=False))


def _contracts(shared: Path) -> Iterator[bytes]:
    for path in sorted((shared / "data/labelled/cuad").glob("contracts_*.jsonl"))[4:]:
        with path.open(encoding="utf-8") as file:
            yield from (json.loads(line)["text"].encode() for line in file)


def measure(shared: Path) -> Iterable[Figure]:
    results = defaultdict(list)
    for row in labelled_documents(shared)[1::2]:
        path = shared / "data/documents" / row["file"]
        verdicts = judge(read_record("document" + path.suffix, path.read_bytes()).profile, row)
        group = "UK annual reports" if row["kind"] == "uk-annual-text" else "other documents"
        for field, is_right in verdicts.items():
            results[field, group].append(is_right)
    for (field, group), marks in results.items():
        yield Figure(f"{field} guessed, {len(marks)} {group}", sum(marks) / len(marks), floor=0.8, note=_NOTE)
    found = [read_record("document.txt", text).profile.kind == "contract" for text in _contracts(shared)]
    note = "the rules were written on the first four files of contracts; these are the others"
    yield Figure(f"contracts recognised, {len(found)} of CUAD", sum(found) / len(found), floor=0.8, note=note)
