"""Write constraints.txt: the installed version of each library that pyproject.toml names."""

import re
import tomllib
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[1]

if __name__ == "__main__":
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = [
        *project["dependencies"],
        *(each for extra in project["optional-dependencies"].values() for each in extra),
    ]
    names = sorted({re.split(r"[^\w.-]", requirement)[0] for requirement in wanted} - {"finatlas"})
    (ROOT / "constraints.txt").write_text("".join(f"{name}=={version(name)}\n" for name in names), encoding="utf-8")
