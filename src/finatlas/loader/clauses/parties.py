"""The parties of a clause: organisations that it names, or calls by the short name that the contract gave them."""

import re
from collections.abc import Iterator

import polars as pl

from finatlas.loader.languages.folding import fold, fold_column

SHORT_NAMES = pl.Schema({"position": pl.UInt32(), "short_name": pl.String(), "before": pl.String()})

_DEFINITION = re.compile(
    r"(?:en adelante|en lo sucesivo|hereinafter(?: referred to as| called)?|\((?=(?:the )?[\"“]))[ ,:]{0,3}"
    r"(?:denominad[oa] )?[\"“«]?(?:(?:el|la|the) )?[\"“«]?([^\W\d][\w ]{1,30}?)[\"”»),.;]",
    re.IGNORECASE,
)
_NOT_A_PARTY = re.compile(r"\b(?:agreement|contra(?:ct|to)|date|part(?:y|ies|es?)|produc\w+|servic\w+|territor\w+)$")
_PREAMBLE_PARAGRAPHS = 60
_REACH = 250  # characters from a name to its short name: room for an address


def short_names(paragraphs: pl.DataFrame) -> pl.DataFrame:
    """Each definition such as "(en adelante, el contratista)" in the preamble, with the text before it, folded."""

    def rows() -> Iterator[tuple[int, str, str]]:
        for position, text in paragraphs.head(_PREAMBLE_PARAGRAPHS)["position", "text"].iter_rows():
            done = 0
            for match in _DEFINITION.finditer(text):
                if not _NOT_A_PARTY.search(name := fold(match[1])):
                    yield position, name, fold(text[max(done, match.start() - _REACH) : match.start()])
                done = match.end()

    return pl.DataFrame(list(rows()), SHORT_NAMES, orient="row")


def link_parties(
    clauses: pl.DataFrame,
    paragraphs: pl.DataFrame,
    defined: pl.DataFrame,
    entities: pl.DataFrame,
    mentions: pl.DataFrame,
) -> pl.DataFrame:
    """`start` (a clause), `end` (an entity) and `count`. `mentions` are of paragraphs; `defined` is SHORT_NAMES."""
    names = pl.concat_list("name", pl.col("aliases").fill_null([])).list.eval(fold_column(pl.element()))
    named = (
        mentions.select("end", paragraph="start")
        .join(paragraphs.join(clauses, "document", "semi").select("paragraph", "document", "position"), "paragraph")
        .join(entities.select(end="key", name=names).explode("name"), "end")
    )
    # A short name stands for the organisation named last before it.
    meant = (
        defined.join(named, ["document", "position"])
        .filter(pl.col("before").str.contains(pl.col("name"), literal=True))
        .sort(pl.col("before").str.split(pl.col("name")).list.last().str.len_chars(), "position", "end")
        .unique(["document", "short_name"], keep="first")
        .select("document", "end", name="short_name")
    )
    texts = clauses.select("document", "first", "last", start="key", text=fold_column(pl.col("text")))
    nearby = texts.with_columns(position=pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32)).explode(
        "position"
    )
    candidates = [nearby.join(named, ["document", "position"]), texts.join(meant, "document")]
    whole_words = r"(?:^|\W)" + pl.col("name").str.escape_regex() + r"(?:$|\W)"
    return (
        pl.concat(each.select("start", "end", "text", "name") for each in candidates)
        .group_by("start", "end")
        .agg(count=pl.col("text").str.count_matches(whole_words).max())
        .filter(pl.col("count") > 0)
        .sort("start", "end")
    )
