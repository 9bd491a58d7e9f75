"""One sample workspace, one Neo4j, one dashboard and one browser serve all tests."""

import os

import pytest
from driving import Dashboard, find_chromium, run_finatlas

from finatlas import Atlas


@pytest.fixture(scope="session", autouse=True)
def _no_outside_settings(tmp_path_factory):
    """No test may reach the default workspace, or a server of the person who runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("FINATLAS_WORKSPACE", str(tmp_path_factory.mktemp("unused")))
        yield


@pytest.fixture(scope="session")
def _sample(tmp_path_factory):
    # FINATLAS_TEST_WORKSPACE keeps the sample built between runs.
    kept = os.environ.get("FINATLAS_TEST_WORKSPACE")
    with Atlas(kept or tmp_path_factory.mktemp("sample")) as atlas:
        if not atlas.size()["documents"]:
            assert not atlas.add_sample().failures
        yield atlas
        if not kept:
            atlas.stop()


@pytest.fixture
def atlas(_sample):
    """The built sample. Decisions that a test leaves in force are undone after it."""
    before = {decision.id for decision in _sample.decisions()}
    yield _sample
    for decision in reversed(_sample.decisions()):
        if decision.id not in before:
            _sample.undo(decision)


@pytest.fixture
def cli(atlas):
    """`cli("terms", "--format", "json")` runs the command on the sample, and gives `code`, `out`, `err` and `rows`."""
    return lambda *arguments, **options: run_finatlas(*arguments, workspace=atlas.workspace.folder, **options)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=quiet)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def _dashboard(_sample, browser):
    with Dashboard(_sample.workspace.folder, browser) as dashboard:
        yield dashboard


@pytest.fixture
def page(atlas, _dashboard):
    """A Playwright page on the sample's dashboard: `page.goto("/topics?q=riesgo")`.

    The test fails if the page shows an exception or asks anything of another host.
    """
    with _dashboard.page() as opened:
        yield opened
