"""The Review and Glossaries pages, in a browser."""

from driving import settle

from finatlas.loader.glossary.files import read_glossary

ROW_HEIGHT = 35


def tick(page, row):
    """The table is a canvas, with its boxes in the first column. Row 0 is the header."""
    box = page.locator("[data-testid=stDataFrame] canvas").first.bounding_box()
    page.mouse.move(box["x"] + 16, box["y"] + ROW_HEIGHT * (row + 0.5))
    page.mouse.click(box["x"] + 16, box["y"] + ROW_HEIGHT * (row + 0.5), delay=50)


def press(page, name, exact=True):
    page.get_by_role("button", name=name, exact=exact).click()


def test_reject_in_bulk_undo_and_rename(atlas, page):
    terms = atlas.review.terms(containing="riesgo")
    page.goto("/review?q=riesgo")
    page.locator(".passage mark").first.wait_for()
    settle(page)
    tick(page, 0)
    page.get_by_text(f"{len(terms)} ticked").wait_for()
    press(page, "Reject")
    page.get_by_text("0 terms. 0 ticked").wait_for()
    assert set(atlas.review.terms(status="rejected")["id"]) == set(terms["id"])
    assert page.get_by_role("button", name="Apply 1 waiting").is_visible()

    page.get_by_text("Undo: reject").click()
    page.get_by_text(f"{len(terms)} terms. 0 ticked").wait_for()
    settle(page)
    tick(page, 2)
    page.get_by_text("1 ticked").wait_for()
    settle(page)
    press(page, "Rename or define", exact=False)
    page.get_by_label("Label", exact=True).fill("**riesgo** <b>nuevo</b>")
    press(page, "Save")
    page.get_by_role("heading", name="**riesgo**").wait_for()
    assert atlas.term(terms["id"][1])["term"] == "**riesgo** <b>nuevo</b>"


def test_import_and_export_a_glossary(atlas, page, tmp_path):
    (tmp_path / "own.csv").write_text("Término;Definición\ndeuda neta;Deuda menos caja.\n", encoding="cp1252")
    page.goto("/glossary")
    page.locator("input[type=file]").set_input_files(tmp_path / "own.csv")
    press(page, "Import")
    page.get_by_text("1 matched").wait_for()
    with page.expect_download() as download:
        press(page, "TBX")
    download.value.save_as(tmp_path / "out.tbx")
    assert read_glossary(tmp_path / "out.tbx")[0].definition_in("es") == "Deuda menos caja."
    press(page, "Undo this import")
    page.get_by_text("Against the corpus").wait_for(state="detached")
    assert atlas.glossary.imports().is_empty()
