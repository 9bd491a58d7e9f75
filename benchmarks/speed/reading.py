"""Pages a second through `predict sentences`, with start-up and layout, on every PDF that has a text layer."""

import pypdfium2

from benchmarks.speed import Bench, finatlas, report

_SCANNED = ("image-only", "garbled", "banco-azteca")


def measure(bench: Bench) -> None:
    files = [
        file for file in sorted(bench.documents.glob("*/*.pdf")) if not any(word in file.name for word in _SCANNED)
    ]
    pages = sum(len(pypdfium2.PdfDocument(file)) for file in files)
    run = finatlas("predict", "sentences", *files)
    report(f"{len(files)} PDFs, {pages:,} pages", f"{run}, {pages / run.seconds:.0f} pages/s")
