"""How `add` grows with the corpus. Copies are varied, since duplicates would count once."""

import random
import re
import shutil
from pathlib import Path

from benchmarks.speed import Bench, Run, report
from finatlas import Atlas


def measure(bench: Bench) -> None:
    files, words = [], 0
    for file in sorted((bench.documents / "uk-annual-text").iterdir()):
        if words < 1_000_000:
            files.append(file)
            words += len(file.read_bytes().split())
    once, tenfold = (add_copies(bench, files, copies) for copies in (1, 10))
    report("ten times the text takes", f"{tenfold.seconds / once.seconds:.1f} times as long")


def add_copies(bench: Bench, files: list[Path], copies: int) -> Run:
    folder, words = bench.work / "copies", 0
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for file in files:
        sentences = [
            sentence.split() for sentence in re.split(r"(?<=\.)\s+(?=[A-Z])", file.read_text(encoding="utf-8"))
        ]
        words += copies * sum(map(len, sentences))
        for copy in range(copies):
            (folder / f"{copy}-{file.name}").write_text(_vary(sentences, random.Random(copy)), encoding="utf-8")
    run = bench.build("scaled", "add", folder)
    with Atlas(bench.work / "scaled") as atlas:
        report(f"add {words:,} words", f"{run}, {atlas.size()}")
        atlas.stop()
    shutil.rmtree(folder)
    shutil.rmtree(bench.work / "scaled")
    return run


def _vary(sentences: list[list[str]], draw: random.Random) -> str:
    """New paragraphs from neighbouring sentences, with one word in each swapped, which also makes new phrases."""
    order = sorted(range(len(sentences)), key=lambda place: place + draw.uniform(0, 12))
    varied = [list(sentences[place]) for place in order if sentences[place]]
    for words in varied:
        if len(words) > 8:
            words[draw.randrange(1, len(words) - 1)] = draw.choice(draw.choice(varied)).lower()
    return "\n\n".join(" ".join(map(" ".join, varied[start : start + 3])) for start in range(0, len(varied), 3))
