"""The language of a document and of each paragraph, from its function words."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from finatlas.loader.languages.folding import LANGUAGES

# The neighbours of the three languages are listed so that they are not taken for one of them.
_FUNCTION_WORDS = {
    "es": "de la el en y que los las del se por con para una un su sus al es como más lo este esta ha han entre "
    "sobre sin ser o no son cada será a",
    "en": "the of and to in for is that with on by as are at from or be this have has was were which its our we "
    "an any shall will not such it a no",
    "fr": "de la le les des et en du un une pour dans que qui par sur au aux est sont avec ce cette ces ses son "
    "sa ou ne pas plus à été leur se nous a entre il",
    "Portuguese": "de da do dos das e em que os as um uma para com não por ao à é são no na nos nas pelo pela "
    "seu sua mais se ou foi o a como entre sobre",
    "Italian": "di e il la le che del della dei delle degli per con un una in nel nella è sono al alla da dal "
    "non si gli i ed alle sul a",
    "Catalan": "de la el els les i que en del dels per amb una un al als és són més aquest aquesta es ha han "
    "seva seu o no a entre sobre",
    "German": "der die das und in den von zu mit für auf ist im des dem nicht ein eine einer sich auch werden "
    "wird bei aus zum zur sind wir",
    "Dutch": "de het een en van in is op te dat voor met zijn aan door die niet bij ook worden wordt naar uit of",
}
_NAMES = list(_FUNCTION_WORDS)
_UNKNOWN = len(_NAMES)
_SAMPLE = 300  # characters of each paragraph
_ENOUGH_WORDS = 3  # by which a paragraph's language must lead the document's


@dataclass(frozen=True)
class Languages:
    document: str | None  # es, en or fr; None if no paragraph is in one of them
    paragraphs: pl.Series  # null for any other
    others: dict[str, int]  # such as {"German": 12}: the paragraphs in other languages


def detect_languages(texts: pl.Series) -> Languages:
    """Paragraphs too short to tell, such as headings, take the language of those around them."""
    samples = " " + texts.str.slice(0, _SAMPLE).str.replace_many(["\n", ",", "'", "’"], [" "]) + " "
    scores = _scores(samples)
    main = _main_language(samples, scores)
    best, top = scores.argmax(axis=1), scores.max(axis=1, initial=0)
    own = scores[:, main] if main != _UNKNOWN else np.zeros(len(texts))
    # Calling a paragraph foreign costs it its terms, so that takes more evidence.
    needed = np.where(best < len(LANGUAGES), _ENOUGH_WORDS, _ENOUGH_WORDS + 2)
    differs = (top >= own + needed) & (top >= 1.5 * own)
    if main == _UNKNOWN:
        differs &= top >= 2 * _ENOUGH_WORDS
    found = np.where(differs, best, np.where((own >= 2) & (own == top), main, -1))
    other_script = samples.str.count_matches(r"[\p{L}--\p{Latin}]") * 3 > samples.str.len_chars()
    found[other_script.to_numpy()] = _UNKNOWN
    languages = _fill(pl.Series(found).replace(-1, None), main)
    return _summarise(languages, texts.str.len_chars())


@cache
def _weights() -> tuple[list[str], np.ndarray]:
    lists = [set(words.split()) for words in _FUNCTION_WORDS.values()]
    words = sorted(set().union(*lists))
    return [f" {word} " for word in words], np.array([[word in known for known in lists] for word in words], np.float32)


def _scores(samples: pl.Series) -> np.ndarray:
    """Paragraphs by languages: how many different function words of the language the paragraph has."""
    words, weights = _weights()
    matches = samples.str.extract_many(words, overlapping=True, ascii_case_insensitive=True)
    pairs = pl.DataFrame({"word": matches}).with_row_index().explode("word").drop_nulls()
    present = np.zeros((len(samples), len(words)), bool)
    columns = pairs["word"].str.to_lowercase().cast(pl.Enum(words)).to_physical()
    present[pairs["index"].to_numpy(), columns.to_numpy()] = True
    return present @ weights


def _main_language(samples: pl.Series, scores: np.ndarray) -> int:
    totals = scores.sum(axis=0)
    # Prose in a listed language has a new function word in every five words or so.
    prose = (samples.str.contains(r"(?: [\p{Ll}]+){10}")).to_numpy()
    if prose.sum() >= 2 and scores[prose].sum(axis=0).max() < 1.5 * prose.sum():
        return _UNKNOWN
    if totals.max(initial=0) == 0:
        accents = {"es": "[ñáíóú¿]", "fr": "[èêàçôé]", "en": ""}
        return _NAMES.index(
            next(name for name, sign in accents.items() if not sign or samples.str.contains(sign).any())
        )
    return int(totals.argmax())


def _fill(found: pl.Series, main: int) -> pl.Series:
    """A lone quotation in another language does not take its neighbours with it; a whole section does."""
    known = found.drop_nulls()
    in_run = (known == known.shift(1)) | (known == known.shift(-1))
    sections = found.clone().scatter(found.is_not_null().arg_true().filter(~in_run.fill_null(False)), main)
    return found.fill_null(sections.fill_null(strategy="backward").fill_null(strategy="forward").fill_null(main))


def _summarise(languages: pl.Series, lengths: pl.Series) -> Languages:
    names = pl.Series([*_NAMES, "another language"]).gather(languages)
    shares = pl.DataFrame({"name": names, "length": lengths}).group_by("name").agg(pl.len(), pl.sum("length"))
    ranked = shares.sort("length", "name", descending=True).select("name", "len").rows()
    return Languages(
        document=next((name for name, _ in ranked if name in LANGUAGES), None),
        paragraphs=pl.select(pl.when(names.is_in(LANGUAGES)).then(names).alias("language")).to_series(),
        others={name: count for name, count in ranked if name not in LANGUAGES},
    )
