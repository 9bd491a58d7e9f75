"""PDF reading: sentence boundaries on labelled pages, and speed."""

import json
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.quality import Figure
from finatlas.loader.reading.read import read_record
from finatlas.loader.sentences import split_sentences

_NEEDS_OCR = ("image-only", "garbled")


def measure(shared: Path) -> Iterable[Figure]:
    documents = shared / "data/documents"
    labelled = (shared / "data/model-labelled/sentences.jsonl").read_text(encoding="utf-8").splitlines()
    counts: Counter[str] = Counter()
    for row in map(json.loads, labelled):
        path = documents / row["file"]
        sentences = split_sentences(read_record(path.name, path.read_bytes()).paragraphs)
        counts += compare(sentences.filter(page=row["page"])["text"].to_list(), row)
    begin, end = (2 * counts[side] / (counts["found"] + counts["labelled"]) for side in ("first", "last"))
    note = "model-labelled; the layout rules were developed on these documents"
    yield Figure("sentences on PDF pages, mean of begin and end F1", (begin + end) / 2, 0.90, note=note)
    yield Figure("  begin F1", begin)
    yield Figure("  end F1", end)
    yield from _speed(
        [path for path in sorted(documents.glob("*/*.pdf")) if not any(x in path.name for x in _NEEDS_OCR)]
    )


def compare(found: list[str], row: dict) -> Counter[str]:
    """Each labelled beginning and end may match one sentence."""
    texts = [_squeeze(text) for text in found]
    counts = Counter(found=len(texts), labelled=len(row["sentences"]))
    for side, matches in (("first", str.startswith), ("last", str.endswith)):
        left = list(texts)
        for label in row["sentences"]:
            match = next((text for text in left if matches(text, _squeeze(label[side]))), None)
            if match is not None:
                left.remove(match)
                counts[side] += 1
    return counts


def _squeeze(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).replace("-", "").split())


def _speed(paths: list[Path]) -> Iterator[Figure]:
    started = time.process_time()
    pages = sum(read_record(path.name, path.read_bytes()).profile.pages or 0 for path in paths)
    rate = pages / (time.process_time() - started)
    yield Figure("PDF pages a second on one core, layout included", rate, 50, note=f"{pages:,} pages, without OCR")
