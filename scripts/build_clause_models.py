"""Rebuild the shipped clause models: python scripts/build_clause_models.py 3cel, or ... cuad CUAD_FOLDER

The Spanish one learns from labels/clauses/*.txt, whose form labels/clauses/README.md describes.
`jsonl FILE` writes those contracts as Prodigy spans, for `finatlas train clauses`.
`held-out FILE` does the same with those that the model never learns from, for `finatlas evaluate clauses`.
"""

import json
import random
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from finatlas.loader.clauses.segments import Contract
from finatlas.loader.clauses.tagsets import SHIPPED, load_tagset
from finatlas.loader.reading.blocks import Block
from finatlas.loader.reading.paragraphs import to_paragraphs
from finatlas.training.clauses.fast import train_fast
from finatlas.training.clauses.labelled import LabelledContract, Span, read_labelled

LABELS = Path(__file__).parent.parent / "labels" / "clauses"
_RANDOM = random.Random(0)
_LINE = re.compile(r"(?P<mark>[#+]?) ?(?:\[(?P<labels>[?a-z_ ]+)\] )?(?P<text>.+)")


def spanish_contracts(
    rewrite: Callable[[list[str]], list[str]] = list, folder: Path = LABELS
) -> Iterator[LabelledContract]:
    for path in sorted(folder.glob("*.txt")):
        for written in path.read_text(encoding="utf-8").split("=== ")[1:]:
            name, *lines = filter(None, written.split("\n"))
            yield _contract(name, [_LINE.match(line) for line in rewrite(lines)])


def mislead(lines: list[str]) -> list[str]:
    """Blank some headings and shuffle others, as real ones are often mute or wrong."""
    headings = [line for line in lines if line.startswith("#")]
    return [
        _RANDOM.choice([line, "# Otras condiciones", f"# Artículo {number}", _RANDOM.choice(headings)])
        if _is_dispensable(lines, number)
        else line
        for number, line in enumerate(lines)
    ]


def _is_dispensable(lines: list[str], number: int) -> bool:
    """A heading over a full sentence. A bare value, such as "Seis meses.", means nothing without its own."""
    return lines[number].startswith("#") and len(lines[number + 1]) > 130


def run_on(lines: list[str]) -> list[str]:
    """Drop half of the headings, join paragraphs and pad sentences, as real clauses sit among other matter."""
    padding = [line for line in lines if line[0].isalpha() and line.endswith(".") and ". " not in line]
    result: list[str] = []
    for number, line in enumerate(lines):
        is_prose = line[0] not in "#+" and len(line) > 100 and line.endswith(".")
        if is_prose and padding and _RANDOM.random() < 0.5:
            extra = _RANDOM.choice(padding)
            line = f"{line[:-1]}, y {extra[0].lower()}{extra[1:]}"
        if is_prose and result and result[-1][0] != "#" and _RANDOM.random() < 0.4:
            line = f"+{line}"
        if not _is_dispensable(lines, number) or _RANDOM.random() < 0.5:
            result.append(line)
    return result


def _contract(name: str, lines: list[re.Match[str]]) -> LabelledContract:
    blocks: list[Block] = []
    spans: list[Span] = []
    start = 0
    for line in lines:
        text = line["text"]
        if line["mark"] == "+":
            blocks[-1] = Block(f"{blocks[-1].text} {text}", blocks[-1].kind)
        else:
            blocks.append(Block(text, "heading" if line["mark"] else "table" if " | " in text else "prose"))
        for label in (line["labels"] or "").split():
            assert label.lstrip("?") in load_tagset("3cel").labels, label
            going_on = [span for span in spans if span.label == label and span.end == start - 1]
            spans = [span for span in spans if span not in going_on]
            spans.append(Span(label, going_on[0].start if going_on else start, start + len(text)))
        start += len(text) + 1
    contract = Contract(to_paragraphs(blocks).with_columns(language=pl.lit("es")))
    assert len(contract.text) == start - 1, f"reading changed the text of {name}"
    borderline = [Span(span.label[1:], span.start, span.end) for span in spans if span.label[0] == "?"]
    return LabelledContract(name, contract, [span for span in spans if span.label[0] != "?"], borderline)


def write_jsonl(path: Path, folder: Path) -> None:
    rows = (
        {
            "id": each.name,
            "text": each.contract.text,
            "spans": [vars(span) for span in each.spans],
            "borderline": [vars(span) for span in each.borderline],
        }
        for each in spanish_contracts(folder=folder)
    )
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["3cel"]:
            # Written contracts are tidier than real ones, and a model of them is too sure of itself.
            versions = [*spanish_contracts(), *spanish_contracts(mislead), *spanish_contracts(run_on)]
            train_fast(versions, SHIPPED / "3cel", c=0.04, least_score=0.75)
        case ["cuad", folder]:
            train_fast(read_labelled(sorted(Path(folder).glob("contracts_*.jsonl"))), SHIPPED / "cuad")
        case ["jsonl", file]:
            write_jsonl(Path(file), LABELS)
        case ["held-out", file]:
            write_jsonl(Path(file), LABELS / "held_out")
        case _:
            sys.exit(__doc__)
