"""Set finatlas up in .venv, if that has not been done, and run it.

python run.py demo      any finatlas command, with its options
python run.py test      the tests, with pytest's options
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str) -> None:
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    done = VENV / f"installed-{wanted.hexdigest()[:12]}{target}"
    if done.exists():
        return
    print(f"Installing finatlas into {VENV}. This takes some minutes, once.", file=sys.stderr)
    if not any(PYTHON.parent.glob("pip*")):  # a first try may have stopped short of it
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", f".{target}"]
    subprocess.run(pip, cwd=ROOT, check=True, stdout=sys.stderr)
    subprocess.run([PYTHON, "-m", "compileall", "-q", "src"], cwd=ROOT, check=True)  # pip skips editable code
    done.touch()


def install_browser() -> None:
    """The dashboard's tests drive a real Chromium."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    if os.environ.get("FINATLAS_TEST_BROWSER") or any(map(shutil.which, names)):
        return
    if (
        Path("/etc/debian_version").exists()
        and os.geteuid() == 0
        and "ubuntu" not in Path("/etc/os-release").read_text()
    ):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
    else:
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"], check=True)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("[dev]")
        install_browser()
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    install("")
    command = [str(PYTHON), "-m", "finatlas", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that signals reach finatlas itself
    return subprocess.run(command).returncode


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("finatlas needs Python 3.11 or later.")
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above. Run the command again once that is mended.")
