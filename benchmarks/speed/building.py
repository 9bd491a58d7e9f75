"""`add`, with everything on, against GraphRAG's indexing without an LLM."""

import json
import random
import subprocess
from pathlib import Path

from benchmarks.speed import Bench, finatlas, report
from finatlas import Atlas
from finatlas.graph.jars import fetch_jars
from finatlas.loader.record import Record

PEER_WORDS = 250_000


def measure(bench: Bench) -> None:
    fetch_jars()
    report("demo", bench.build("small", "demo", "--no-serve"))
    Atlas(bench.work / "small").stop()
    folder, workspace = bench.documents / "uk-annual-text", bench.work / "large"
    words = sum(len(file.read_bytes().split()) for file in folder.iterdir())
    full = bench.build("large", "add", folder)
    report(f"add uk-annual-text, {words:,} words", f"{full}, {words / full.seconds:,.0f} words/s")
    report("  which gives", Atlas(workspace).size())
    report("the same again, unchanged", finatlas("add", folder, workspace=workspace))
    extra = bench.documents / "sec-10k-10q/apple-2008-10k-full-submission.txt"
    more = finatlas("add", extra, workspace=workspace)
    report("one more report", f"{more}, {more.seconds / full.seconds:.2f} of the full build")
    report("remove it", finatlas("remove", extra.name, workspace=workspace))
    Atlas(workspace).stop()
    if bench.graphrag:
        rate = _graphrag(bench, workspace)
        report(f"GraphRAG cfg, on {PEER_WORDS:,} words of those paragraphs", f"{rate:,.0f} words/s")
        report("finatlas against GraphRAG", f"{words / full.seconds / rate:.1f} times")


def _graphrag(bench: Bench, workspace: Path) -> float:
    """Words a second on whole documents chosen at random, already cut into paragraphs, its model already loaded."""
    records, texts = sorted(Atlas(workspace).workspace.records.iterdir()), []
    random.Random(0).shuffle(records)
    while (words := sum(len(text.split()) for text in texts)) < PEER_WORDS:
        texts += Record.load(records.pop()).paragraphs["text"].to_list()
    script = Path(__file__).with_name("graphrag_peer.py")
    done = subprocess.run(
        [bench.graphrag, "-P", script], input=json.dumps(texts), capture_output=True, text=True, check=True
    )
    return words / float(done.stdout.split()[-1])
