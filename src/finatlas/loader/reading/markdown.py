"""Markdown, by way of the HTML it stands for."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from finatlas.loader.reading.blocks import Content
from finatlas.loader.reading.html import read_html

_FRONT_MATTER = re.compile(r"---\r?\n(\w+:.{0,5000}?)\n---\r?\n", re.DOTALL)
_TITLE = re.compile(r"^title: *(.+)", re.MULTILINE)


def read_markdown(text: str) -> Content:
    front = _FRONT_MATTER.match(text)
    # Text converted from a PDF is often indented, and reports hold no program code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    content = read_html(parser.render(text[front.end() :] if front else text))
    if front and (title := _TITLE.search(front[1])):
        return replace(content, stated=replace(content.stated, title=title[1].strip("\"' \r")))
    return content
