"""Print the time and peak memory of every feature: python -m benchmarks.speed SHARED [PART...]"""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.speed import Bench

PARTS = ("building", "reading", "commands", "api", "dashboard", "scaling")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"any of {', '.join(PARTS)} (the default), or largest")
    parser.add_argument("--graphrag", type=Path, help="the Python of an environment with graphrag and en_core_web_sm")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir()) / "finatlas-speed")
    arguments = parser.parse_args()
    bench = Bench(arguments.shared.resolve(), arguments.work.resolve(), arguments.graphrag)
    bench.work.mkdir(parents=True, exist_ok=True)
    for part in arguments.parts or PARTS:
        print(f"\n{part}")
        import_module(f"benchmarks.speed.{part}").measure(bench)
