from urllib.parse import urlencode

import pytest
from awkward import AWKWARD, TITLE, awkward_scene
from driving import settle
from lxml import etree
from playwright.sync_api import expect

from finatlas.exports.files import export

NODES = "marks => Object.fromEntries(marks.map(({dataset}) => [dataset.node, [+dataset.x, +dataset.y]]))"


def places(page):
    return page.locator("[data-node]").evaluate_all(NODES)


def test_the_web_page_opens_offline_and_text_stays_text(browser, tmp_path):
    scene = awkward_scene()
    address = export(scene, tmp_path / "network.html").as_uri()
    with browser.new_context(offline=True) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        assert page.locator("h1").inner_text() == page.title() == TITLE
        assert page.evaluate("nodes.getIds()") == scene.nodes["id"].to_list()
        at = page.evaluate("id => network.canvasToDOM(network.getPosition(id))", f"es:{AWKWARD[3]}")
        page.locator("canvas").hover(position=at)
        expect(page.locator(".vis-tooltip")).to_contain_text(AWKWARD[3])
        page.get_by_label("Find").fill("IMPOT")
        assert page.evaluate("nodes.getIds({filter: node => node.opacity === 1})") == [f"es:{AWKWARD[4]}"]
        assert (page.evaluate("window.ran"), requests, errors) == (None, [address], [])

        page.set_content(scene.interactive()._repr_html_())
        expect(page.frame_locator("iframe").locator("canvas")).to_be_visible()


def test_a_writer_arranges_saves_and_exports_a_figure(page, atlas):
    page.goto(
        "/figures?" + urlencode({"term": ["banco", "convenio colectivo"], "size": 12, "title": TITLE}, doseq=True)
    )
    nodes = page.locator("[data-node]")
    expect(nodes).to_have_count(12, timeout=30_000)
    _, hidden, moved, *_ = reversed(before := places(page))

    page.locator(f'[data-node="{hidden}"] > :last-child').click()
    expect(nodes).to_have_count(11, timeout=30_000)
    assert places(page) == {node: at for node, at in before.items() if node != hidden}

    page.locator(f'[data-node="{moved}"] > :last-child').hover()
    page.mouse.down()
    canvas = page.locator(".drawing svg").bounding_box()
    page.mouse.move(canvas["x"] + canvas["width"] / 2, canvas["y"] + canvas["height"] / 4, steps=3)
    page.mouse.up()
    page.wait_for_url("**at=*")
    settle(page)
    arranged = places(page)
    assert arranged[moved][0] == pytest.approx(218.5, abs=2)

    page.get_by_label("Name of the view").fill("**Climate**")
    page.get_by_role("button", name="Save view").click()
    page.wait_for_url("**view=*")
    assert atlas.views.load("**Climate**").title == TITLE

    page.goto("/figures")
    page.get_by_role("combobox", name="Saved views").click()
    page.get_by_role("option", name="**Climate**").click()
    expect(nodes).to_have_count(11, timeout=30_000)
    settle(page)
    assert places(page) == arranged

    page.get_by_role("button", name="Export figure").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG figure").click()
    marks = etree.parse(download.value.path()).xpath("//*[@data-node]")
    assert {mark.get("data-node"): [float(mark.get(f"data-{axis}")) for axis in "xy"] for mark in marks} == arranged
    assert page.evaluate("window.ran") is None
