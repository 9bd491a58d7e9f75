"""HTML, XHTML and inline XBRL."""

from selectolax.lexbor import LexborHTMLParser

from finatlas.loader.reading.blocks import Block, Content


def read_html(markup: str) -> Content:
    nodes = LexborHTMLParser(markup).css("p, li, h1, h2, h3, h4")
    return Content([Block(" ".join(n.text().split()), "heading" if str(n.tag)[0] == "h" else "prose") for n in nodes])
