"""Print every quality figure with its baseline: python -m benchmarks.quality SHARED [TOPIC...]"""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    here = [str(Path(__file__).parent)]
    topics = [module.name for module in pkgutil.iter_modules(here) if not module.name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("topics", nargs="*", metavar="topic", help=f"any of {', '.join(topics)}; default: all")
    arguments = parser.parse_args()
    for topic in arguments.topics or topics:
        print(f"\n{topic}")
        for figure in import_module(f"benchmarks.quality.{topic}").measure(arguments.shared):
            floor = "" if figure.floor is None else f"floor {figure.floor:g}"
            remarks = "; ".join(remark for remark in (floor, figure.baseline, figure.note) if remark)
            print(f"  {figure.name:<64}{figure.value:>12.3f}  {remarks}", flush=True)
