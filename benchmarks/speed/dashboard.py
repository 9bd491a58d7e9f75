"""The dashboard in a real browser, which shares the machine's cores with the server."""

import time
from urllib.parse import quote

import numpy as np
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed import Bench, report, resident, test_terms
from finatlas import Atlas
from finatlas.dashboard.frame import PAGES
from finatlas.graph.java import programs_in
from tests.driving import Dashboard, find_chromium, settle

# The milliseconds from a click on a node until the figure has other text.
_CLICK = """async (node) => {
    const root = node.getRootNode();
    const title = () => [...root.querySelectorAll('svg text')].map(t => t.textContent).join();
    const before = title(), start = performance.now();
    node.querySelector('circle').dispatchEvent(new MouseEvent('click', {bubbles: true, composed: true}));
    while (title() === before && performance.now() - start < 20000) await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def measure(bench: Bench) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-background-networking"])
        for size, folder in bench.workspaces():
            with Atlas(folder) as atlas, Dashboard(folder, browser) as dashboard, dashboard.page() as page:
                median, high = np.percentile(clicks := _clicks(page, atlas), [50, 95])
                report(
                    f"{size}: click to redrawn graph",
                    f"median {median:6.0f} ms, 95th percentile {high:6.0f} ms, of {len(clicks)}",
                )
                for title, _ in (entry for section in PAGES.values() for entry in section.values()):
                    first, again = (_open(page, title) for _ in range(2))
                    report(f"{size}: open {title}", f"first {first:5.2f} s, again {again:5.2f} s")
                memory = resident([psutil.Process(dashboard.process.pid), *programs_in(folder)])
                report(f"{size}: memory afterwards", f"{memory / 1e9:.2f} GB")


def _clicks(page: Page, atlas: Atlas) -> list[float]:
    """A walk from the biggest hub, each time to the best-connected term on screen that it has not yet been to."""
    network = atlas.network()
    degree = dict(zip(network.terms["id"], np.diff(network.adjacency.indptr), strict=True))
    starts, seen, times = iter(test_terms(atlas)), set(), []
    here = None
    while len(times) < 100:
        drawn = [node.get_attribute("data-node") for node in page.locator("[data-node]").all()] if here else []
        fresh = set(drawn) - seen
        if not fresh or len(times) % 25 == 24:
            here = atlas.term(next(starts))["id"]
            page.goto(f"/?term={quote(here)}")
            settle(page)
            fresh = {node.get_attribute("data-node") for node in page.locator("[data-node]").all()} - seen - {here}
        seen.add(here)
        if fresh - {here}:
            here = max(sorted(fresh - {here}), key=degree.get)
            times.append(page.locator(f'[data-node="{here}"]').evaluate(_CLICK))
            settle(page)
    return times


def _open(page: Page, title: str) -> float:
    """From a click on its link, on a light page, until it has finished running."""
    sidebar = page.get_by_test_id("stSidebar")
    sidebar.get_by_role("link", name="Topics" if title == "Passages" else "Passages").click()
    settle(page)
    start = time.perf_counter()
    sidebar.get_by_role("link", name=title).click()
    page.wait_for_function("title => document.title.startsWith(title)", arg=title)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    return time.perf_counter() - start
