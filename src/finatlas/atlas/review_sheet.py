"""Review by file: a sheet of terms with empty columns for the decisions, and the same sheet filled in."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from finatlas.atlas.review_steps import ReviewSteps
from finatlas.errors import FinatlasError, NotFound, UnreadableFile, WrongCall
from finatlas.loader.glossary.entries import clean
from finatlas.loader.glossary.languages import language_of
from finatlas.loader.glossary.table import split_cell, status_of
from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.tabular import read_table
from finatlas.loader.rows import Row
from finatlas.loader.terms.curation import Step

_COLUMNS = {
    "term": ("término", "terme", "label"),
    "decision": ("décision", "status", "estado", "statut", "action", "acción"),
    "rename_to": ("rename", "new label"),
    "merge_into": ("merge",),
    "split_off": ("split",),
    "language": ("idioma", "langue"),
    "definition": ("definición",),
    "source": ("fuente",),
    "id": (),
}
# Splits and merges go last, since the other steps name terms as they are before them.
_ORDER = ("add", "accept", "reject", "reopen", "rename", "describe", "split", "merge")
_FAULTS_SHOWN = 10


def sheet_of(terms: pl.DataFrame, contexts: Mapping[str, str]) -> pl.DataFrame:
    blank = pl.lit(None, pl.String)
    return terms.select(
        "term",
        pl.when(pl.col("status") != "candidate").then("status").alias("decision"),
        *(blank.alias(name) for name in ("rename_to", "merge_into", "split_off")),
        *("language", "frequency", "termhood", "forms"),
        pl.Series("context", [contexts.get(term) for term in terms["id"]], pl.String),
        *("definition", "source", "id"),
    )


def read_sheet(path: Path, review: ReviewSteps) -> list[Step]:
    """What the sheet changes. An empty cell changes nothing."""
    table = read_table(path, _COLUMNS, required=["term", "decision"])
    steps, faults, decided = [], [], dict[str, str]()
    for cells in table.iter_rows(named=True):
        row = {name: cells.get(name) for name in _COLUMNS}
        try:
            steps += _row_steps(row, review, decided)
        except FinatlasError as error:
            faults.append(f'  "{row["term"] or row["id"] or ""}": {error}')
        if len(faults) == _FAULTS_SHOWN:
            break
    if faults:
        raise UnreadableFile(path.name, "\n".join(["nothing was imported. Mend these rows first:", *faults]))
    return sorted(_gathered(steps), key=lambda step: _ORDER.index(step[0].removeprefix("term.")))


def _row_steps(row: Row, review: ReviewSteps, decided: dict[str, str]) -> list[Step]:
    status = status_of(row["decision"]) if row["decision"] else None
    if row["decision"] and not status:
        raise WrongCall(f'"{row["decision"]}" is not a decision. Write accept, reject or candidate.')
    if not any(row[name] for name in _COLUMNS if name not in ("term", "language", "id")) and not row["id"]:
        return []
    language = language_of(row["language"] or "")
    try:
        term = review.terms.row(review.terms.curation.survivor(row["id"] or "")) or review.terms.get(
            row["term"] or "", language
        )
    except NotFound:
        return _new_term(row, status, language, review)
    steps = []
    if status and decided.setdefault(term["id"], status) != status:
        raise WrongCall(f"Another row has it as {decided[term['id']]}.")
    is_merged = row["id"] in review.terms.curation.merged  # its row must not speak for the term that it joined
    if status and status != term["status"] and not is_merged:
        steps += review.judge([term["id"]], status)
    return steps if is_merged else steps + _edits(row, term, review)


def _edits(row: Row, term: Row, review: ReviewSteps) -> list[Step]:
    spellings = [fold(text) for text in (term["term"], *term["forms"])]
    typed_over = row["term"] if row["id"] and row["term"] and fold(row["term"]) not in spellings else None
    steps = review.edit(term["id"], row["rename_to"] or typed_over, row["definition"], row["source"])
    forms = split_cell(row["split_off"] or "", loosely=True)
    if forms := [form for form in forms if not _is_split_off(form, term, review)]:
        steps += review.split(term["id"], forms)
    if row["merge_into"]:
        into = review.terms.get(row["merge_into"], term["language"])["id"]
        steps += review.merge([term["id"]], into) if into != term["id"] else []
    return steps


def _is_split_off(form: str, term: Row, review: ReviewSteps) -> bool:
    return (term["language"], form.lower()) in review.terms.curation.split and form not in term["forms"]


def _new_term(row: Row, status: str | None, language: str | None, review: ReviewSteps) -> list[Step]:
    if row["id"] and status is None:
        return []  # it has left the corpus since the sheet was made
    if status != "accepted" or not language:
        raise WrongCall("There is no such term. To add it, accept it and give its language.")
    steps = review.add(row["term"] or "", language)
    texts = {name: clean(row[name]) for name in ("definition", "source") if row[name]}
    return [*steps, ("term.describe", steps[0][1], texts)] if texts else steps


def _gathered(steps: list[Step]) -> list[Step]:
    """One step for each verdict, with all its terms."""
    verdicts: dict[str, list[str]] = {}
    for action, targets, value in steps:
        if value is None:
            verdicts.setdefault(action, []).extend(targets)
    return [step for step in steps if step[2] is not None] + [(action, ids, None) for action, ids in verdicts.items()]
