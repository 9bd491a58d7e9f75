"""Ten varied copies of uk-annual-text: 88 million words."""

from benchmarks.speed import Bench
from benchmarks.speed.scaling import add_copies


def measure(bench: Bench) -> None:
    add_copies(bench, sorted((bench.documents / "uk-annual-text").iterdir()), 10)
