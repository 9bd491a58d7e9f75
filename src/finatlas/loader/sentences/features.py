"""What the tagger sees at each gap between two words, and before the first and after the last."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from finatlas.loader.languages.abbreviations import BEFORE_NUMBER, NEVER_LAST, OPENERS, SOMETIMES_LAST
from finatlas.loader.sentences.rules import sentence_spans
from finatlas.loader.sentences.words import WordList

# A feature joins some columns of `_describe`. A number is a word's place: -1 is before the gap, 0 after it.
_TEMPLATES = """
    word-1; word0; word-2; word1; shape-1; shape0; shape-2; shape1; shape2; shape-3; role-1; role0; tail-1; rule0
    word-1 word0; word-2 word-1; word0 word1; word-1 case0; word-2 shape-1; tail-1 word0; word0 shape1; word0 tail1
    shape-1 shape0; shape-2 shape-1; shape0 shape1; shape-2 shape-1 case0; tail-1 shape0 shape1; shape-2 tail-1 case0
    case-2 case-1 tail-1 case0 case1; role-1 tail-1 role0 case0; rule0 shape-1; rule0 shape0; rule0 role0 case0
    depth-1 tail-1 case0; run-1 shape-1; run-1 tail-1 case0; opener-1 tail-1; opener-1 run-1 case0; ahead0 shape0
    ahead0 tail-1 case0; lower-1 tail-1 case0; lower0 case0 tail-1; closer0 tail-1 case0; last_mark-1 shape0 tail-1
    space0; space0 word-1; space0 word0; space0 shape-1; space0 shape0; space0 tail-1 case0; space0 tail-1 shape0
    space0 tail-1 word0; space0 shape-1 shape0; space0 rule0; space0 role-1 tail-1 case0; space0 word-2 shape-1
    space0 word0 shape1; space0 space-1 shape-1; space0 space-1 shape-1 case0; space0 space1 shape0 tail-1
    space0 space-2 word-2; space0 fill-1 tail-1 case0; space0 fill-1 fill0 tail-1; space0 line_word-1 tail-1
    space0 line_shape-1 tail-1 case0; space0 line_shape-1 shape0 tail-1; space0 line_word-1 place-1
    space0 place-1 tail-1 case0; space0 line_tail0 tail-1 case0; space0 fill0 line_tail0 case0; space0 depth-1
    space0 lower0 case0 tail-1; space0 last_mark-1 tail-1 case0; space0 case-2 case-1 case0 case1
    word-3 shape-2 word-1; tail-1 word0 case1; tail-1 shape0 shape1 shape2; role-1 shape-2 tail-1 shape0
    space0 line_word-1 place-1 tail-1; tail-1 role0 tail0 case1; space0 shape-1 line_tail-2 case0
"""
TEMPLATES = [template.split() for line in _TEMPLATES.split("\n") for template in line.split(";") if template.strip()]
_PADDING = 3  # empty words between texts, so that no feature reaches from one into the next


def gap_features(texts: Sequence[WordList]) -> tuple[np.ndarray, pl.DataFrame]:
    """The gaps worth a look, numbered through all texts (each has one more than its words), and their features."""
    words = _describe(texts)
    parts = sorted({part for template in TEMPLATES for part in template})
    gaps = words.select("is_gap", **{part: _shifted(part) for part in parts}).filter("is_gap").with_row_index("gap")
    # Between two plain lower-case words there is nothing to go on.
    is_plain = (pl.col("tail-1") == "") & (pl.col("case-1") == "x") & (pl.col("case0") == "x")
    gaps = gaps.filter(~(is_plain & pl.col("space0").is_in(["space", "bare"])))
    features = (pl.concat_str(template, separator=" ").alias(" ".join(template)) for template in TEMPLATES)
    return gaps["gap"].to_numpy(), gaps.select(features)


def _shifted(part: str) -> pl.Expr:
    name = part.rstrip("-0123456789")
    return pl.col(name).cast(pl.String).shift(-int(part[len(name) :])).fill_null("")


def _describe(texts: Sequence[WordList]) -> pl.DataFrame:
    """A row for each word, and padding."""
    words = pl.concat([_columns(number, text) for number, text in enumerate(texts)])
    spellings = words.select(pl.col("written").unique()).with_columns(**_spelling())
    words = words.join(spellings, "written", "left", maintain_order="left")
    return words.with_columns(**_surroundings()).with_columns(**_lines())


def _columns(number: int, text: WordList) -> pl.DataFrame:
    spaces = [_space(space) for space in text.spaces()]
    if set(spaces) <= {"space"}:
        spaces = ["bare"] * len(spaces)
    bare = text.bare()
    rules = bare.mark(sentence_spans(bare.text))
    rule = rules.begins + 2 * np.append(False, rules.ends[:-1])[: len(text.words)]
    columns = {
        "written": pl.Series(text.words + [""] * _PADDING, dtype=pl.String),
        "space": (["start", *spaces] if text.words else []) + ["end"] * _PADDING,
        "rule": np.append(rule, [0] * _PADDING),
        "is_gap": np.arange(len(text.words) + _PADDING) <= len(text.words),
    }
    return pl.DataFrame(columns).with_columns(text=pl.lit(number))


def _space(space: str) -> str:
    lines = space.count("\n")
    if lines:
        return "blank" if lines > 1 else "indent" if space[-1] != "\n" else "line"
    return "space" if len(space) == 1 and space != "\t" else "wide"


def _spelling() -> dict[str, pl.Expr]:
    written = pl.col("written")
    core = written.str.to_lowercase().str.replace_all(r"^\W+|\W+$", "")
    shape = written.str.replace_all(r"\p{Ll}+", "x").str.replace_all(r"\p{Lu}{2,}", "U")
    shape = shape.str.replace_all(r"[\p{Lu}--U]", "U").str.replace_all(r"\d{4,}", "Y").str.replace_all(r"\d+", "0")
    shape = pl.when(written.str.contains(r"^\W?\pL\W*$")).then("1" + shape).otherwise(shape)
    roles = {"never": NEVER_LAST, "number": BEFORE_NUMBER - OPENERS, "sometimes": SOMETIMES_LAST, "opener": OPENERS}
    return {
        "word": written.str.to_lowercase().str.replace_all(r"\d+", "0").str.head(14),
        "core": core,
        "shape": pl.when(shape.str.len_chars() > 6).then(shape.str.head(2) + shape.str.tail(4)).otherwise(shape),
        "case": shape.str.replace(r"^1", "").str.extract(r"^(\W?(?:Ux|\w)?)"),
        "tail": written.str.extract(r"(\W{0,2})$"),
        "role": pl.coalesce(pl.when(core.is_in(sorted(known))).then(pl.lit(role)) for role, known in roles.items()),
    }


def _bucket(count: pl.Expr) -> pl.Expr:
    return (count.cast(pl.Float64).log(2) * 1.5).clip(0, 8).cast(pl.Int8)


def _surroundings() -> dict[str, pl.Expr]:
    """Where the word stands between two stops, and whether the text also has it in lower case."""
    written, tail = pl.col("written"), pl.col("tail")
    is_stop = tail.str.contains(r"[.!?:;]") | (written == "")
    stretch = is_stop.shift(1, fill_value=True).cum_sum()
    bracket = written.str.extract(r"([()\[\]“”«»])[^()\[\]“”«»]*$").forward_fill(40).fill_null("")
    is_lower = (pl.col("case") == "x") & ~tail.str.contains(".", literal=True)
    return {
        "run": _bucket(pl.int_range(1, pl.len() + 1).over(stretch)),
        "ahead": _bucket(pl.int_range(pl.len(), 0, -1).over(stretch)),
        "opener": pl.col("word").first().over(stretch),
        "closer": pl.col("shape").last().over(stretch),
        "last_mark": pl.when(is_stop).then(tail).shift(1).forward_fill(),
        "depth": pl.when(bracket.is_in(list("([“«"))).then(bracket),
        "lower": is_lower.any().over("text", "core"),
        "line": pl.col("space").is_in(["start", "line", "indent", "blank", "end"]).cum_sum(),
    }


def _lines() -> dict[str, pl.Expr]:
    """A line that stops short of the text's usual width ends a paragraph or a heading."""
    length = (pl.col("written").str.len_chars() + 1).sum().over("line")
    width = length.quantile(0.8, "nearest").over("text")
    has_lines = (pl.col("space") != "bare").all().over("text")
    described = {
        "fill": pl.when(width > 160).then(10 + _bucket(length / 12)).otherwise((6 * length / width).clip(0, 6).round()),
        "place": _bucket(pl.int_range(1, pl.len() + 1).over("line")),
        "line_word": pl.col("word").first().over("line"),
        "line_shape": pl.col("shape").first().over("line"),
        "line_tail": pl.col("tail").last().over("line"),
    }
    return {name: pl.when(has_lines).then(column) for name, column in described.items()}
