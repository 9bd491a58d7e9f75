"""The distinct words of a text in one language, with all that can be told from their spelling."""

import math
from functools import cache, cached_property

import numpy as np
import polars as pl

from finatlas.loader.languages.grammar import LINKS, Kind, grammar_of
from finatlas.loader.terms.hashing import Array, hash_keys
from finatlas.loader.terms.keys import join_words, word_key

LOWER, TITLE, CAPITALS = range(3)  # CAPITALS has one after the first letter: "ROE", "CoCo"


class Words:
    """A token is a row here. Row 0 is the break between paragraphs, and stands for no word where rows are padded."""

    def __init__(self, surfaces: pl.Series, language: str) -> None:
        self.language, self.grammar, self.surfaces = language, grammar_of(language), surfaces
        lower = surfaces.str.to_lowercase()
        self.lower_case = lower.unique().sort()
        self.lower = (lower.rank("dense") - 1).to_numpy()  # the row of each word in `lower_case`
        distinct = self.lower_case.to_list()
        hashed = hash_keys([word_key(word, language) for word in distinct])
        self.values, self.shifts = hashed.values[self.lower], hashed.shifts[self.lower]
        self.kinds = np.array([self.grammar.kind_of(word) for word in distinct], np.uint8)[self.lower]
        self.is_link = np.isin(self.kinds, LINKS)
        inner_capital = surfaces.str.contains(r"[^-‐‑'’]\p{Lu}").to_numpy()
        self.cases = np.where(inner_capital, CAPITALS, (surfaces != lower).to_numpy()).astype(np.uint8)

    def __len__(self) -> int:
        return len(self.surfaces)

    def write(self, phrases: Array) -> pl.Series:
        """Rows of tokens, padded with 0, as text without the capitals of headings and sentence openings."""
        tokens = phrases[phrases > 0]
        words = self.surfaces.gather(tokens)
        plain = self._is_plain(np.unique(tokens)).gather(tokens)
        table = pl.DataFrame({"row": np.nonzero(phrases)[0], "word": words.str.to_lowercase().zip_with(plain, words)})
        texts = table.group_by("row", maintain_order=True).agg(pl.col("word").str.join(" "))["word"]
        marked = texts.str.contains("['’(),/]").arg_true()
        return texts.scatter(marked, pl.Series([join_words([text]) for text in texts.gather(marked)], dtype=pl.String))

    def _is_plain(self, tokens: Array) -> pl.Series:
        """Whether each word is an ordinary one, whose capitals are only typography."""
        plain = self.cases != CAPITALS
        shouted = tokens[~plain[tokens]]
        for token, word in zip(
            shouted, self.surfaces.gather(shouted).str.to_lowercase().str.replace("['’]s?$", ""), strict=True
        ):
            # The shorter a word in capitals, the likelier an acronym: "ROE", "SOX".
            least = {2: 5.5, 3: 4.8, 4: 4.0, 5: 3.3}.get(len(word), 2.8) - (len(word) > 3 and self.in_lower_case[token])
            plain[token] = zipf(word, self.language) >= least
        return pl.Series(plain)

    @cached_property
    def in_lower_case(self) -> Array:
        """Whether each word is also found without capitals."""
        seen = np.zeros(len(self.lower_case), bool)
        seen[self.lower[self.cases == LOWER]] = True
        return seen[self.lower]

    def describe(self, tokens: Array) -> Array:
        """For each token: its Zipf frequency in general language, those of its relatives, and its shape."""
        distinct, back = np.unique(self.lower[tokens], return_inverse=True)
        words = self.lower_case.gather(distinct)
        frequencies, relatives = _frequencies(self.language), self.grammar.relatives
        heads = words.str.extract(r"([^-‐‑]+?)(?:['’]s?)?$").fill_null("-")
        rates = [[frequencies.get(each, 0.0) for each in (head, *relatives(head))] for head in heads]
        zipfs = np.log10(np.array(rates, np.float32).reshape(-1, 5) * 1e9 + 3)
        singular = heads.str.normalize("NFKD").str.replace_all(r"\p{M}", "").str.replace("s$", "")
        shapes = [
            words.str.len_chars().clip(0, 16),
            words.str.contains("[-‐‑]"),
            words.str.contains(r"\d"),
            words.str.contains("['’]"),
            words.str.contains("[^s]s$"),
            singular.str.contains(f"..({'|'.join(self.grammar.noun_endings)})e?$"),
        ]
        relative = np.clip(zipfs[:, 1:] - zipfs[:, :1], -3, 1)
        return np.column_stack([zipfs[:, 0], relative, *(shape.to_numpy() for shape in shapes)]).astype(np.float32)[
            back
        ]


def zipf(word: str, language: str) -> float:
    """log10 of a lower-case word's occurrences per billion words of general language; 0 if it is unknown."""
    return math.log10(_frequencies(language).get(word, 1e-9) * 1e9)


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(language, "large")


def is_open(kinds: Array) -> Array:
    return kinds >= Kind.NOUN
