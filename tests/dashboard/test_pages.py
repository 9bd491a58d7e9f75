"""The dashboard in a real browser."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import psutil
import pytest
from driving import Dashboard, settle
from playwright.sync_api import expect

from finatlas import Atlas, Slice
from finatlas.dashboard.frame import PAGES

expect.set_options(timeout=60_000)

HOSTILE = "<img src=x onerror=alert(1)> **bold** [link](http://127.0.0.1:1/) :red[x] $x$"


def figure_title(page, text):
    return page.locator("svg text", has_text=text).first


def test_search_click_a_node_and_go_back(page):
    page.goto("/")
    page.get_by_label("Search for a term").fill("RIESGO DE CREDITO")
    page.keyboard.press("Enter")
    expect(figure_title(page, "The community of “riesgo de crédito”")).to_be_visible()
    expect(page.locator(".passage mark").first).to_have_text("riesgo de crédito", ignore_case=True)
    expect(page.locator(".passage cite").first).to_contain_text(".md")
    settle(page)
    page.locator('[data-node="es:impago"] circle').last.click()
    expect(figure_title(page, "The community of “impago”")).to_be_visible()
    assert "term=es" in page.url
    page.go_back()
    expect(figure_title(page, "The community of “riesgo de crédito”")).to_be_visible()


def test_an_edge_opens_the_passages_of_both_its_terms(page):
    page.goto("/?term=convenio colectivo")
    settle(page)
    page.locator("[data-edge]").first.dispatch_event("click")
    expect(page.get_by_text("distinct paragraphs. PMI")).to_be_visible()
    assert page.url.count("with=") == 2


def test_an_unknown_term_offers_near_ones(page):
    page.goto("/?q=deuda netta")
    page.get_by_role("button", name="deuda neta", exact=True).click()
    expect(figure_title(page, "The community of “deuda neta”")).to_be_visible()


def test_the_slice_follows_from_page_to_page(page, atlas):
    page.goto("/?sector=bank")
    page.get_by_role("link", name="Passages").click()
    page.get_by_label("Search the text for a word or phrase").fill("convenio colectivo")
    page.keyboard.press("Enter")
    found = atlas.search_passages("convenio colectivo", Slice(sectors=["bank"]))
    expect(page.get_by_text(f"{found.total} passages in {len(found.by_document)} documents")).to_be_visible()


def test_a_phrase_becomes_a_term(page, atlas):
    phrase = "millones de euros"
    page.goto(f"/passages?q={quote(phrase)}")
    page.get_by_role("button", name="Add as term").click()
    expect(page.get_by_role("button", name="Apply 1 waiting")).to_be_visible()
    assert atlas.pending()[0].action == "term.add"


def test_from_the_map_to_a_community_whose_new_name_stays_text(page, atlas):
    page.goto("/overview")
    settle(page)
    page.locator(f'[data-node="{atlas.communities.table()["id"][0]}"] circle').last.click()
    expect(page.get_by_text("Top documents")).to_be_visible()
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill(HOSTILE)
    page.get_by_role("button", name="Save").click()
    expect(figure_title(page, "<img src=x")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_typed_text_stays_text_in_messages(page):
    page.goto(f"/?q={quote(HOSTILE)}")
    alert = page.get_by_test_id("stAlert")
    expect(alert).to_contain_text("**bold**")
    assert HOSTILE in alert.inner_text().replace("\u2060", "")
    assert alert.locator("a, img, strong").count() == 0


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/topics?q=corrupción", "Topics around “corrupción”"),
        ("/compare?first_sector=bank", "Distinctive terms"),
        ("/compare?first_year=2023&second_year=2024&view=A term's community&term=deuda neta", "Year 2024"),
        ("/compare?view=Trend&terms=deuda neta&concept=Emissions", "Mentions by year"),
        ("/?term=deuda neta&colour=concept&to=bono verde", "From “deuda neta” to “bono verde”"),
        ("/overview?statistics=True&language=es", "Degree distribution"),
    ],
)
def test_a_link_opens_its_view(page, path, text):
    page.goto(path)
    expect(figure_title(page, text)).to_be_visible()


def test_the_console_draws_a_graph_and_refuses_a_write(page):
    page.goto("/cypher?named=neighbourhood_graph")
    page.get_by_role("button", name="Run").click()
    expect(figure_title(page, "Query result")).to_be_visible()
    page.get_by_label("Query", exact=True).fill("MATCH (n) DETACH DELETE n")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("the console is read-only")).to_be_visible()


def test_it_listens_on_loopback_only(_dashboard):
    connections = psutil.Process(_dashboard.process.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_ten_readers_at_once_get_what_one_gets(atlas):
    def read(term):
        within = Slice(years=[2023 + len(term) % 2])
        return atlas.community(term).terms.rows(), atlas.passages(term).rows.rows(), atlas.statistics(within)

    terms = atlas.terms(order="frequency", limit=30)["id"].to_list()
    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(read, terms)) == list(map(read, terms))


def test_a_shared_dashboard_needs_its_token_and_offers_no_changes(atlas, browser):
    with Dashboard(atlas.workspace.folder, browser, "--host", "0.0.0.0") as shared, shared.page() as page:
        page.goto("/documents?token=wrong")
        expect(page.get_by_text("needs its token")).to_be_visible()
        page.goto(shared.url)
        for title, _ in (entry for section in PAGES.values() for entry in section.values()):
            page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()
            expect(page).to_have_title(f"{title} · finatlas")
            settle(page)
            assert page.locator("[data-testid=stException], [data-testid=stFileUploader]").count() == 0, title
            names = page.locator("button:enabled").all_inner_texts()
            assert not [name for name in names if name.startswith(("Save", "Accept", "Remove", "Merge", "Import"))], (
                title
            )


def test_upload_into_an_empty_workspace_and_remove_again(tmp_path, browser):
    text = f"Net debt fell, and free cash flow rose during the year, as {HOSTILE} said in the report of the board."
    files = [
        {"name": "one.txt", "mimeType": "text/plain", "buffer": text.encode()},
        {"name": "broken.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7 cut short"},
    ]
    with Atlas(tmp_path) as atlas, Dashboard(tmp_path, browser) as dashboard, dashboard.page() as page:
        try:
            page.goto("/")
            page.locator("input[type=file]").set_input_files(files)
            expect(page.get_by_role("button", name="Add to the graph")).to_be_enabled()
            settle(page)
            page.get_by_role("button", name="Add to the graph").click()
            expect(page.get_by_role("progressbar")).to_be_visible()
            page.wait_for_selector("[data-testid=stProgress]", state="detached", timeout=240_000)
            expect(page.get_by_text("Documents: 1 added")).to_be_visible()
            expect(page.get_by_test_id("stAlert").last).to_contain_text("broken.pdf")
            page.goto("/?q=net debt")
            expect(page.locator(".passage p")).to_have_text(text)

            page.goto("/documents")
            settle(page)
            grid, box = page.get_by_test_id("stDataFrame").locator(".dvn-scroller"), {"x": 20, "y": 52}
            grid.hover(position=box)
            settle(page)  # the grid is a canvas, which is drawn late
            grid.click(position=box, delay=100)
            page.get_by_role("button", name="Remove the chosen").click()
            page.get_by_role("button", name="Remove", exact=True).click()
            expect(page.get_by_text("The workspace is empty")).to_be_visible()
            assert atlas.documents().is_empty()
        finally:
            atlas.stop()
