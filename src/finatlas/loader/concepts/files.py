"""A user's taxonomy: a table, SKOS, or the JSON rows of the FinSim tasks. Names alone are enough."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from finatlas.errors import UnreadableFile
from finatlas.loader.concepts.taxonomy import Concept, Seed
from finatlas.loader.glossary.entries import Entry, one_line
from finatlas.loader.glossary.files import read_glossary
from finatlas.loader.glossary.languages import language_of
from finatlas.loader.languages.folding import LANGUAGES, fold
from finatlas.loader.reading.tabular import read_table
from finatlas.loader.rows import read_rows

log = logging.getLogger(__name__)

MOST_CONCEPTS, MOST_SEEDS = 500, 20_000
PLACED_BY = "placed_by"  # in exports; terms that only the model placed do not come back as seeds

TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
_ROWS = (".json", ".jsonl")
_SKOS = (".rdf", ".xml", ".skos", ".owl", ".ttl", ".nt")
FORMATS = TABLES + _ROWS + _SKOS

_BETWEEN_SEEDS = r"[;|\n]"
_COLUMNS = {
    "concept": "concepts, concepto, conceptos, concept name, category, categoría, catégorie, class, clase, topic, "
    "theme, tema, name, nombre, nom, label, prefLabel, hypernym",
    "term": "terms, término, términos, terme, termes, seed, seeds, seed terms, example, examples, ejemplo, ejemplos, "
    "exemple, exemples, keywords, palabras clave, mots-clés, synonyms, sinónimos, synonymes, altLabel",
    "broader": "parent, broader concept, padre, concepto superior, superior, générique, concept parent, pillar, pilar, "
    "pilier, group, grupo, groupe, dimension",
    "definition": "definición, description, descripción",
    "language": "lang, idioma, lengua, langue",
    "name_en": "en, English, inglés, anglais",
    "name_es": "es, Spanish, español, espagnol",
    "name_fr": "fr, French, francés, français",
    "esrs": "ESRS topic",
    PLACED_BY: "placed by",
}


def read_taxonomy(path: Path | str) -> list[Concept]:
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise UnreadableFile(path.name, f"it is not a taxonomy format. These are: {', '.join(FORMATS)}.")
    is_skos = suffix in _SKOS
    concepts = _from_entries(path.name, read_glossary(path)) if is_skos else _from_rows(path.name, _table(path))
    seeds = sum(len(concept.seeds) for concept in concepts)
    if not concepts:
        raise UnreadableFile(path.name, "it holds no concepts.")
    if len(concepts) > MOST_CONCEPTS or seeds > MOST_SEEDS:
        sizes = (
            f"{len(concepts):,} concepts and {seeds:,} seed terms; the limits are {MOST_CONCEPTS} and {MOST_SEEDS:,}"
        )
        raise UnreadableFile(path.name, f"it has {sizes}. Import a part of it, or import it as a glossary.")
    return concepts


def _table(path: Path) -> pl.DataFrame:
    """The file's rows, with `concept` and any of the other known columns."""
    if path.suffix.lower() in _ROWS:
        rows = [(row["term"], row.get("concept") or row.get("label")) for row in read_rows([path], {"term": str})]
        if not all(isinstance(concept, str | None) for _, concept in rows):
            raise UnreadableFile(path.name, 'each "concept" or "label" must be the name of one concept.')
        return pl.DataFrame(rows, {"term": pl.String, "concept": pl.String}, orient="row")
    columns = {key: synonyms.split(", ") for key, synonyms in _COLUMNS.items()}
    table = read_table(path, columns)
    names = [column for column in ("concept", "name_en", "name_es", "name_fr") if column in table.columns]
    if names:
        return table.with_columns(concept=pl.coalesce(names))
    if table.width == 1:  # a plain list of names, whose first line is one of them unless it is a header
        first = [] if table.columns[0] in columns else table.columns
        return pl.DataFrame({"concept": [*first, *table.to_series()]}, {"concept": pl.String})
    return read_table(path, columns, ["concept"])  # to explain what is missing


def _from_rows(file: str, table: pl.DataFrame) -> list[Concept]:
    rows = [
        {key: one_line(cell) if key != "term" else cell for key, cell in row.items() if cell}
        for row in table.iter_rows(named=True)
    ]
    if stray := sum("term" in row and not row.get("concept") for row in rows):
        log.warning("%s: %d rows have terms but no concept, and are left out.", file, stray)
    rows = [row for row in rows if row.get("concept")]
    spelling = {fold(name): name for key in ("broader", "concept") for row in rows[::-1] if (name := row.get(key))}
    parents: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        row["concept"], row["broader"] = spelling[fold(row["concept"])], spelling.get(fold(row.get("broader", "")))
        row["broader"] = None if row["broader"] == row["concept"] else row["broader"]
        parents[row["concept"]] |= {row["broader"]} - {None}
    groups: dict[str, list[dict]] = {}
    for row in rows:
        if broader := row["broader"]:
            groups.setdefault(broader, [])
        is_namesake = len(parents[row["concept"]]) > 1 and broader  # "Other" under two pillars
        groups.setdefault(f"{row['concept']} ({broader})" if is_namesake else row["concept"], []).append(row)
    concepts = {name: _concept(name, own) for name, own in groups.items()}
    tree = {name: concept.broader for name, concept in concepts.items()}
    for name in list(tree)[:MOST_CONCEPTS]:  # a longer list is refused anyway
        if name in _ancestors(name, tree):
            raise UnreadableFile(file, f'"{name}" is below itself, through its broader concepts. Break that circle.')
    return list(concepts.values())


def _concept(name: str, rows: list[dict]) -> Concept:
    def first(column: str) -> str | None:
        return next((row[column] for row in rows if row.get(column)), None)

    # Commas part seeds only in a concept's one list of them: "property, plant and equipment" is a single seed.
    is_one_list = len(rows) == 1 and not re.search(_BETWEEN_SEEDS, first("term") or "") and not first(PLACED_BY)
    seeds = [
        Seed(text, language_of(row.get("language", "")))
        for row in rows
        if row.get(PLACED_BY) != "model"
        for text in map(one_line, re.split("," if is_one_list else _BETWEEN_SEEDS, row.get("term", "")))
        if text
    ]
    labels = {language: label for language in LANGUAGES if (label := first(f"name_{language}"))}
    definitions = {"": definition} if (definition := first("definition")) else {}
    return Concept(name, first("broader"), labels, definitions, list(dict.fromkeys(seeds)), first("esrs"))


def _ancestors(name: str, broader: dict[str, str | None]) -> list[str]:
    """Nearest first, and each once even in a circle."""
    found: dict[str, None] = {}
    while (parent := broader.get(name)) and parent not in found:
        found[name := parent] = None
    return list(found)


def _from_entries(file: str, entries: list[Entry]) -> list[Concept]:
    """A thesaurus that is too large keeps its top levels as concepts, and all below them become their seeds."""
    by_id = {entry.id or f"#{number}": entry for number, entry in enumerate(entries)}
    broader = {key: next((each for each in entry.broader if each in by_id), None) for key, entry in by_id.items()}
    above = {}
    for key in by_id:
        if key in (chain := _ancestors(key, broader)):
            broader[key], chain = None, []
        above[key] = chain
    levels = Counter(len(above[key]) for key, entry in by_id.items() if PLACED_BY not in entry.notes)
    depth = max((d for d in levels if sum(levels[each] for each in range(d + 1)) <= MOST_CONCEPTS), default=0)
    kept = [key for key, entry in by_id.items() if len(above[key]) <= depth and PLACED_BY not in entry.notes]
    if depth < max(levels, default=0):
        log.warning("%s: its top %d concepts are kept, and the narrower ones become their seeds.", file, len(kept))
    names = dict(zip(kept, _distinct(_name(by_id[key]) for key in kept), strict=True))
    concepts = {
        key: replace(_from_entry(by_id[key]), name=names[key], broader=names.get(broader[key] or "")) for key in kept
    }
    for key, entry in by_id.items():
        home = next((each for each in above[key] if each in concepts), None)
        if key not in concepts and home and entry.notes.get(PLACED_BY) != "model":
            concepts[home].seeds.extend(_terms(entry, 0))
    return list(concepts.values())


def _from_entry(entry: Entry) -> Concept:
    wordings = {language: entry.wordings[language] for language in LANGUAGES if language in entry.wordings}
    labels = {language: wording.terms[0] for language, wording in wordings.items() if wording.terms}
    definitions = {language: text for language in wordings if (text := entry.definition_in(language))}
    return Concept("", None, labels, definitions, _terms(entry, 1), entry.notes.get("esrs"), uri=entry.id)


def _terms(entry: Entry, start: int) -> list[Seed]:
    wordings = entry.wordings.items()
    return [Seed(term, code) for code, wording in wordings if code in LANGUAGES for term in wording.terms[start:]]


def _name(entry: Entry) -> str:
    order = ("en", "es", "fr", *entry.wordings)
    return next(
        entry.wordings[code].terms[0] for code in order if code in entry.wordings and entry.wordings[code].terms
    )


def _distinct(names: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"
