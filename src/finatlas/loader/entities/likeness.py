"""Pairs of entities that may be one organisation, for a person to decide."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import polars as pl
from rapidfuzz import fuzz

from finatlas.loader.entities.lexicon import FIRMS
from finatlas.loader.entities.names import split_name

_NEIGHBOURS = 4  # in alphabetical order, which keeps the work linear
_PAIRS = pl.Schema(dict.fromkeys(("name", "other", "reason", "id", "other_id"), pl.String()) | {"mentions": pl.Int64()})


def likely_pairs(entities: pl.DataFrame, distinct: Collection[frozenset[str]] = ()) -> pl.DataFrame:
    """`name` (the more mentioned), `other` and the `reason`, weightiest first; never the pairs of ids in `distinct`."""
    names, ids, mentions = (entities[column].to_list() for column in ("name", "id", "mentions"))
    rows = {}
    for first, second, reason in _candidates([split_name(name) for name in names]):
        one, other = sorted((first, second), key=lambda row: (-mentions[row], ids[row]))
        if frozenset((ids[one], ids[other])) not in distinct:
            rows[one, other] = (names[one], names[other], reason, ids[one], ids[other], mentions[one] + mentions[other])
    pairs = pl.DataFrame(list(rows.values()), _PAIRS, orient="row")
    return pairs.sort("mentions", "id", "other_id", descending=[True, False, False])


def _candidates(names: list[tuple[tuple[str, ...], tuple[str, ...]]]) -> Iterator[tuple[int, int, str]]:
    by_words = defaultdict(list)
    for row, (words, _) in enumerate(names):
        by_words[words].append(row)
    for row, (words, forms) in enumerate(names):
        if words[-1:] and words[-1] in FIRMS:
            yield from ((row, other, "short name") for other in by_words.get(words[:-1], ()) if not names[other][1])
        if forms in (("inc",), ("corp",)):  # an American company seldom has a subsidiary that differs only in this
            yield from (
                (row, other, "legal form") for other in by_words[words] if {*forms, *names[other][1]} == {"inc", "corp"}
            )
    spelled = ["".join(words) for words, _ in names]
    for order in (
        sorted(range(len(names)), key=spelled.__getitem__),
        sorted(range(len(names)), key=lambda row: spelled[row][::-1]),
    ):
        for place, row in enumerate(order):
            for other in order[place + 1 : place + 1 + _NEIGHBOURS]:
                if spelled[row] != spelled[other] and _is_misspelling(names[row], names[other]):
                    yield row, other, "spelling"


def _is_misspelling(
    one: tuple[tuple[str, ...], tuple[str, ...]], other: tuple[tuple[str, ...], tuple[str, ...]]
) -> bool:
    """Whether only one long word differs, and slightly. Trust II and Trust III are two trusts."""
    if len(one[0]) != len(other[0]) or (one[1] and other[1] and one[1] != other[1]):
        return False
    differing = [pair for pair in zip(one[0], other[0], strict=True) if pair[0] != pair[1]]
    return (
        len(differing) == 1
        and all(len(word) > 4 and word.isalpha() for word in differing[0])
        and fuzz.ratio(*differing[0]) >= 80
    )
