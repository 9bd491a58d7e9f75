"""What the header of a glossary's column means: "Término (EN)", "Spanish", "definition_fr", "Notas"."""

import re
from dataclasses import dataclass

from finatlas.loader.glossary.languages import CODES, language_of
from finatlas.loader.languages.folding import LANGUAGES, fold

# Best first: of two columns with one meaning, the second is kept as a note.
_FIELDS = {
    "term": "term, terms, termino, terminos, terme, termes, preferred term, termino preferido, terme prefere, "
    "preflabel, label, etiqueta, libelle, headword, entry, entrada, entree, lemma, lema, concept, concepto, "
    "expression, expresion, word, palabra, mot, voz, title, titulo, titre, name, nombre, nom, denominacion, "
    "translation, traduccion, traduction, equivalent, equivalente",
    "synonyms": "synonyms, synonym, sinonimos, sinonimo, synonymes, synonyme, altlabel, alternative terms, variants, "
    "variantes, aliases, alias, acronym, acronyms, acronimo, acronyme, abbreviation, abreviatura, abreviation, "
    "sigla, siglas, sigle",
    "definition": "definition, definitions, definicion, def, description, descripcion, meaning, significado, "
    "explanation, explicacion",
    "source": "source, sources, fuente, fuentes, reference, referencia",
    "context": "context, contexto, contexte, example, ejemplo, exemple",
    "status": "status, estado, statut",
    "language": "language, lang, idioma, lengua, langue",
    "id": "id, entry id, concept id, uri, identifier, identificador, identifiant",
    "broader": "broader",
}
_MEANINGS = {name: (field, rank) for field, names in _FIELDS.items() for rank, name in enumerate(names.split(", "))}
_OF_WHOLE_ENTRY = ("language", "id", "broader")
_FILLERS = ("in", "en")  # "Definición en inglés"
_TAGGED = re.compile(r"(.+) \[([a-z]{2,3}(?:-[a-z0-9]{1,8})*)\]")
_REGION = re.compile(r"\b(es|en|fr)[-_](?:es|mx|ar|gb|uk|us|fr|ca|be|ch)$")
_NOTE = "note: "

# By which the header row is told from a title.
HEADERS = [
    *("term", "término", "terme", "definition", "definición", "description", "descripción"),
    *("es", "en", "fr", "español", "inglés", "francés", "spanish", "english", "french", "français", "anglais"),
    *(f"term_{language}" for language in LANGUAGES),
]


@dataclass(frozen=True)
class Column:
    field: str  # one of the fields, or "note"
    language: str | None = None
    name: str = ""  # as written, without its language tag
    rank: int = 0


def column_of(header: str) -> Column:
    tagged = _TAGGED.fullmatch(header)
    name, language = (tagged[1], language_of(tagged[2])) if tagged else (header, None)
    words = re.findall(r"[^\W_]+", _REGION.sub(r"\1", fold(name)))
    if name.startswith(_NOTE) or re.search(r" #\d+$", name):
        return Column("note", language, name.removeprefix(_NOTE))
    readings = [(words, language)]
    if not tagged and words:
        before = words[:-2] if words[-2:-1] and words[-2] in _FILLERS else words[:-1]
        readings += [
            (rest, CODES[word]) for rest, word in ((before, words[-1]), (words[1:], words[0])) if word in CODES
        ]
    for rest, stated in readings:
        field, rank = _MEANINGS.get(" ".join(rest) or ("term" if stated else ""), ("", 0))
        if field and not (stated and field in _OF_WHOLE_ENTRY):
            return Column(field, stated, name, rank)
    return Column("note", language, name)


def field_header(field: str, language: str) -> str:
    return f"{field}_{language}" if language in CODES else f"{field} [{language}]"


def note_header(name: str, language: str | None) -> str:
    """A header that `column_of` reads as this note, even if its name is that of a field."""
    tag = f" [{language}]" if language else ""
    return name + tag if column_of(name + tag) == Column("note", language, name) else _NOTE + name + tag
