"""Drive finatlas as a person does: through the command, and through a real browser."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

COMMAND = [sys.executable, "-m", "finatlas"]


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        """The output of `--format json`."""
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


def run_finatlas(*arguments, workspace=None, env=None):
    environment = os.environ | ({"FINATLAS_WORKSPACE": str(workspace)} if workspace else {}) | (env or {})
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, encoding="utf-8", env=environment)
    assert "Traceback" not in done.stderr, done.stderr
    return Outcome(done.returncode, done.stdout, done.stderr)


def find_chromium():
    """One on the PATH, or else None for Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("FINATLAS_TEST_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def settle(page):
    """Wait until Streamlit has finished running the page."""
    idle = "[data-testid=stApp][data-test-script-state=notRunning]"
    page.wait_for_selector("[data-testid=stMain] [data-testid=stElementContainer]", state="attached")
    for _ in range(2):  # one run may start another
        page.wait_for_timeout(150)
        page.wait_for_selector(idle, timeout=180_000)


class Dashboard:
    def __init__(self, workspace, browser, *options):
        command = [*COMMAND, "serve", "--no-browser", "--workspace", str(workspace), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        self.url = "http://127.0.0.1" + re.search(r":\d+/\S*", self.process.stdout.readline()).group()
        self.context = browser.new_context(base_url=self.url, viewport={"width": 1500, "height": 1000})
        self.context.set_default_timeout(60_000)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.context.close()
        self.process.terminate()
        self.process.communicate()

    @contextmanager
    def page(self):
        page, hosts = self.context.new_page(), set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
        try:
            yield page
            assert page.locator("[data-testid=stException]").all_inner_texts() == []
            assert hosts <= {urlsplit(self.url).netloc, ""}
        finally:
            page.close()
