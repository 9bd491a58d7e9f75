"""Plain text: restore paragraphs from lines, with or without blank lines, and tell headings and tables from prose."""

import polars as pl

from finatlas.loader.reading.blocks import PAGE_BREAK, Block
from finatlas.loader.reading.contents_page import is_contents
from finatlas.loader.reading.paragraphs import BULLETS
from finatlas.loader.reading.running_lines import drop_running_lines

_NUMBER = r"(?:[-–−+(]?(?:US)?[$£€]? ?\(?[0-9](?:[0-9.,]*[0-9])?(?:%|p|m|bn|x)?\)?(?: ?%)?|[-–—]+|n/a|[Nn]il)"
_TABLE_ROW = (
    rf"(?:^|\s){_NUMBER}\s+{_NUMBER}$|^{_NUMBER}$|^[$£€]\S{{0,7}}$| [$£€]['’]?(?:m|000)$"
    rf"|\S(?:\s{{3,}}|\t|\.{{4}} ?){_NUMBER}$"
)
ENDS_SENTENCE = r"""[.!?:;]["”’»)]?$"""
ENDS_OPEN = (
    r"(?:[,&/(]|\p{L}-| (?:the|of|and|to|in|for|a|an|by|with|on|at|from|or|as|our|its|that|Mr\.?|Mrs\.?|No\."
    r"|de|del|la|el|los|las|y|en|por|con|para|al|que|le|les|des|du|et|à|au|aux|par|pour|un|une|una))$"
)
_LIST_MARK = rf"^(?:[{BULLETS}]|[-–—*>o] +\p{{Lu}}|—\p{{Lu}}|[-*] +\p{{L}})"
_ENUMERATOR = r"^(?:\(?(?:[a-z]|[ivx]{1,4}|[0-9]{1,2})\)|[0-9]{1,2}(?:\.[0-9]{1,2})*\.|[a-z]\.|[–—o])\s+\S"
NUMBERED_TITLE = (
    r"^(?:(?i:article|section|item|part|note|schedule|exhibit|art[ií]culo|cl[aá]usula|cap[ií]tulo|anexo|chapitre) "
    r"+\w+|[0-9]{1,2}(?:\.[0-9]{1,2})*\.?|[IVX]+\.)[.:\-– ]+\p{Lu}"
)
_MAX_HEADING_CHARACTERS = 110

text = pl.col("text")


def read_plain_text(content: str) -> list[Block]:
    lines = drop_running_lines(_lines(content))
    if lines.is_empty():
        return []
    lines = _describe(lines)
    paragraphs = _classify(_join(lines.with_columns(starts=_starts_paragraph(lines))))
    return list(map(Block, *(paragraphs[name].to_list() for name in ("text", "kind", "page"))))


def _lines(content: str) -> pl.DataFrame:
    """The lines that hold something, each with its `page`, its `indent` and the blank lines before it (`gap`)."""
    content = content.replace("\r\n", "\n").replace("\r", "\n")
    paged = PAGE_BREAK in content
    lines = pl.Series("text", [content.replace(PAGE_BREAK, "\n" + PAGE_BREAK)]).str.split("\n").explode().to_frame()
    page = text.str.starts_with(PAGE_BREAK).cum_sum() + 1 if paged else pl.lit(None)
    return (
        lines.with_row_index("line")
        .with_columns(
            text=text.str.strip_chars(),
            page=page.cast(pl.Int32),
            indent=(text.str.len_bytes() - text.str.strip_chars_start(" \t").str.len_bytes()).cast(pl.Int32),
        )
        .filter(text.str.contains(r"[^-=_*~+| .]"))
        .with_columns(gap=(pl.col("line").cast(pl.Int32).diff() - 1).fill_null(0))
    )


def _describe(lines: pl.DataFrame) -> pl.DataFrame:
    lines = lines.with_columns(
        length=text.str.len_chars().cast(pl.Int32),
        lower=text.str.contains(r"^[(“‘]?\p{Ll}"),
        ends=text.str.contains(ENDS_SENTENCE),
        open=text.str.contains(ENDS_OPEN),
        row=text.str.contains(_TABLE_ROW),
        bullet=text.str.contains(_LIST_MARK),
        numbered=text.str.contains(_ENUMERATOR),
    )
    # A line of prose may end in two numbers, or be one, if the sentence goes on around it.
    in_sentence = _before("open") | (pl.col("lower") & _after("lower")) | text.str.contains("(?: [a-zà-ÿ]+,?){12}")
    in_sentence |= (pl.col("length") > 160) & text.str.contains("(?: [a-z]+){5}| THE ")
    return lines.with_columns(row=pl.col("row") & ~in_sentence, contents=is_contents(lines["text"]))


def _before(name: str, distance: int = 1) -> pl.Expr:
    return pl.col(name).shift(distance, fill_value=False)


def _after(name: str) -> pl.Expr:
    return pl.col(name).shift(-1, fill_value=False)


def _starts_paragraph(lines: pl.DataFrame) -> pl.Expr:
    length, lower, gap = pl.col("length"), pl.col("lower"), pl.col("gap")
    continued = lines.filter(lower & ~pl.col("numbered"))
    wrapped = len(continued) > 0.08 * int((lines["length"] > 30).sum())
    double_spaced = wrapped and (continued["gap"] > 0).sum() > len(continued) / 2
    blank = gap > int(double_spaced)
    has_blanks = lines.select((blank & _before("ends")).sum() > 0.3 * pl.col("ends").sum()).item()

    # A line stops short if the next one's first word would have fitted on it.
    previous = length.shift(1)
    width = pl.max_horizontal(length.shift(2), length.clip(upper_bound=length.shift(-1) + 15))
    first_word = text.str.find(" ", literal=True).fill_null(length)
    short = previous + first_word < 0.93 * width
    in_prose = (
        _before("lower") | _before("open", 2) | _after("lower") | (previous > pl.when("ends").then(45).otherwise(75))
    )
    full = ((previous >= 0.75 * width) & (previous >= 20)) | (previous > 90)
    goes_on = (lower & ~text.shift().str.contains("[:;]$")) | _before("open")
    if not wrapped:
        breaks = ~goes_on
    elif has_blanks:
        breaks = ~goes_on & (previous < 0.6 * width)
    else:
        is_title = (length < 0.75 * previous) & ~pl.col("ends") & ~pl.col("open") & ~_after("lower")
        closed = short | is_title | (previous > 160) | (pl.col("indent") > pl.col("indent").shift() + 1)
        breaks = ~lower & ~_before("open") & pl.when(_before("ends")).then(closed).otherwise(~(full & in_prose))
    after_item = text.shift().str.contains(r"; (?:and|or|y|o|et|ou)$")
    item = pl.col("bullet") | (pl.col("numbered") & (_before("ends") | after_item | blank | (short & ~_before("open"))))
    apart = pl.col("row") | _before("row") | pl.col("contents") | _before("contents")
    # Only a page's end, or a picture, puts a blank line in the middle of a sentence.
    interrupted = goes_on & (previous > 30) & (lower | (pl.col("page") != pl.col("page").shift()).fill_null(False))
    return (breaks | item | apart | (blank & ~interrupted)).fill_null(True)


def _join(lines: pl.DataFrame) -> pl.DataFrame:
    turned = pl.when(~pl.col("starts")).then(pl.col("page").diff()).fill_null(0)
    if lines["page"].null_count() == 0:
        lines = lines.with_columns(text=pl.lit(PAGE_BREAK).repeat_by(turned).list.join("") + text)
    firsts = pl.col("page", "row", "contents", "bullet", "numbered", "lower").first()
    return _merge(lines, firsts, pl.col("ends").last(), pl.col("length").sum())


def _classify(paragraphs: pl.DataFrame) -> pl.DataFrame:
    length, kind, label = pl.col("length"), pl.col("kind"), pl.col("label")
    titled = text.str.contains(NUMBERED_TITLE) | ~text.str.contains(r"\p{Ll}")
    is_label = (length < _MAX_HEADING_CHARACTERS) & (~pl.col("ends") | (titled & (length < 60))) & ~pl.col("bullet")
    paragraphs = paragraphs.with_columns(label=is_label & ~pl.col("row") & ~pl.col("contents"))
    # A heading leads to prose within a line or two. Other loose lines are the labels of tables and charts.
    is_prose = ~label & ~pl.col("row") & ~pl.col("contents")
    leads = is_prose.shift(-1, fill_value=False) | (is_prose.shift(-2, fill_value=False) & _after("label"))
    is_title = label & ~pl.col("lower") & text.str.contains(r"\p{L}{3}") & (leads | (pl.int_range(pl.len()) < 2))
    kinds = (
        pl.when("contents")
        .then(pl.lit("contents"))
        .when(is_title)
        .then(pl.lit("heading"))
        .when(pl.col("row") | (label & ((length < 60) | _before("row") | _after("row"))))
        .then(pl.lit("table"))
        .when(pl.col("bullet") | (pl.col("numbered") & text.str.contains(r"^[^0-9]")))
        .then(pl.lit("list_item"))
        .otherwise(pl.lit("prose"))
    )
    paragraphs = paragraphs.with_columns(kind=kinds)
    rows = paragraphs.select((pl.col("row") & (kind == "table")).arg_true()).to_series()
    texts = paragraphs["text"].scatter(rows, _cells(paragraphs["text"].gather(rows)))
    unmarked = pl.when("bullet").then(text.str.replace(r"^(?:[-–*>o] +|— *)", "")).otherwise(text)
    same_table = (kind == "table") & (kind.shift() == "table") & pl.col("page").eq_missing(pl.col("page").shift())
    paragraphs = paragraphs.with_columns(texts).with_columns(text=unmarked, starts=~same_table.fill_null(False))
    return _merge(paragraphs, pl.col("kind", "page").first())


def _cells(rows: pl.Series) -> pl.Series:
    """Wide gaps part cells, and so does any space between the figures that end a row."""
    rows = rows.str.replace_all(r"([$£€]) +| +(%)", "${1}${2}").str.replace_all(r"(?:\.{3,}|\t|   )[. \t]*", "\t")
    labels = rows.str.replace(r"(?:[ \t]+[-–—−+($£€0-9][-–—0-9.,()%pmbnx]*)+$", "")
    figures = rows.str.slice(labels.str.len_chars()).str.replace_all(" ", "\t", literal=True)
    return (labels + figures).str.replace_all(r" *\t[ \t]*", " | ")


def _merge(lines: pl.DataFrame, *others: pl.Expr) -> pl.DataFrame:
    """One row for each run of lines that `starts` opens."""
    runs = lines.group_by(pl.col("starts").cum_sum().set_sorted(), maintain_order=True)
    return runs.agg(text, *others).with_columns(text.list.join("\n"))
