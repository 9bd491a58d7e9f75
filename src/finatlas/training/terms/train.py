"""`train terms`: from files to a model folder that `add --model terms=FOLDER` can use."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from finatlas.errors import FinatlasError, WrongCall
from finatlas.loader.glossary.files import read_glossary
from finatlas.loader.terms.known import KnownTerms, shipped_glossary
from finatlas.loader.terms.scorer import TERMS, WEIGHTS
from finatlas.loader.terms.tagger import is_tagger
from finatlas.loader.terms.tokens import Text
from finatlas.progress import Progress, silent
from finatlas.training.terms.data import Annotated, is_annotated_file, mark_terms, read_all, read_annotated, texts_of
from finatlas.training.terms.fast import learn_from_annotations, learn_from_list
from finatlas.training.terms.tagger import TaggerReport, fine_tune
from finatlas.training.transformer import Settings


def train_scorer(
    data: Sequence[Path],
    output: Path,
    glossary: Path | None = None,
    *,
    documents_folder: Path | None = None,
    seed: int = 0,
    use_encoder: bool = True,
    progress: Progress = silent,
) -> dict[str, float]:
    """Train the fast scorer on annotated files, or on documents marked by `glossary` (by default the shipped one)."""
    if is_tagger(output):
        raise WrongCall(f"The folder {output} holds a transformer, which would be used instead. Choose another.")
    progress("Reading")
    annotated, texts = _read(data, glossary, documents_folder)
    progress("Training")
    scorer = (
        learn_from_list(texts, _listed(glossary, texts), seed)
        if texts
        else learn_from_annotations(annotated, seed, use_encoder=use_encoder)
    )
    scorer.save(output)
    tokens = sum(text.size for text in texts or texts_of([each for file in annotated for each in file.documents]))
    return {"training_words": tokens, "listed_terms": len(scorer.terms), "threshold": scorer.threshold}


def train_transformer(
    data: Sequence[Path],
    output: Path,
    settings: Settings,
    glossary: Path | None = None,
    *,
    documents_folder: Path | None = None,
    max_words: int | None = None,
    progress: Progress = silent,
) -> TaggerReport:
    """Fine-tune an encoder as a BIO tagger, on the same kinds of data as `train_scorer`."""
    if (output / WEIGHTS).exists():
        raise WrongCall(f"The folder {output} holds a fast scorer. Choose another.")
    progress("Reading")
    annotated, texts = _read(data, glossary, documents_folder)
    sentences = [sentence for file in annotated for sentence in file.sentences]
    for file in annotated:
        for text in [] if file.sentences else texts_of(file.documents):
            sentences += mark_terms(text, KnownTerms(sorted(file.all_terms), text.language))
    terms = _listed(glossary, texts)
    for text in texts:
        sentences += mark_terms(text, KnownTerms(terms.filter(language=text.language)["text"], text.language))
    return fine_tune(sentences, output, settings, max_words, progress)


def _read(data: Sequence[Path], glossary: Path | None, folder: Path | None) -> tuple[list[Annotated], list[Text]]:
    """Annotated files, or else text to mark."""
    annotated = [read_annotated(path, folder) for path in data if is_annotated_file(path)]
    plain = [path for path in data if not is_annotated_file(path)]
    if annotated and not glossary:
        if plain:
            raise WrongCall(f"{plain[0]} has no labels, unlike {annotated[0].name}. Give one kind of data.")
        return annotated, []
    texts = texts_of([*(each for file in annotated for each in file.documents), *(read_all(plain) if plain else [])])
    if not texts:
        raise FinatlasError("The documents hold no text in Spanish, English or French, so there is nothing to learn.")
    return [], texts


def _listed(glossary: Path | None, texts: Sequence[Text]) -> pl.DataFrame:
    """TERMS. A list that names no language is taken to be in that of most of the text."""
    if glossary is None:
        return shipped_glossary().select(*TERMS)
    rows = {
        (language, term)
        for entry in read_glossary(glossary, max(texts, key=lambda text: text.size).language)
        for language, wording in entry.wordings.items()
        for term in wording.terms
    }
    return pl.DataFrame(sorted(rows), TERMS, orient="row")
