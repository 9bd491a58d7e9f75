"""The table in which a user states each file's title, company, year, sector and kind."""

import re
from pathlib import Path

from finatlas.errors import UnreadableFile
from finatlas.loader.languages.folding import fold
from finatlas.loader.reading.tabular import read_table

_HEADERS = {
    "file": "file name, path, file path, archivo, nombre de archivo, nombre del archivo, fichero, nombre del fichero, "
    "ruta, fichier, nom du fichier, nom de fichier, chemin, document, document name, documento, name, nombre, nom",
    "title": "document title, título, titre",
    "company": "company name, filer, issuer, entity, organisation, organization, firm, empresa, compañía, sociedad, "
    "entidad, emisor, razón social, société, entreprise, émetteur, raison sociale",
    "year": "fiscal year, financial year, reporting year, FY, año, anio, ejercicio, année, exercice, period, periodo, "
    "période, date, fecha",
    "sector": "industry, industria, secteur, secteur d'activité",
    "kind": "document type, doc type, type, tipo, tipo de documento, clase, type de document, nature",
}
_OTHER = "others?|otr[oa]s?|autres?"
# Clauses are sought only in the kind "contract", so the usual names of the kinds must lead to them.
_KINDS = {
    "annual_report": "annual( reports?)?|anual|annuel|(informe|memoria) anual|cuentas anuales|rapport annuel",
    "interim_report": "interim|(interim|quarterly|half year(ly)?) reports?|informe (intermedio|trimestral|semestral)"
    "|rapport (semestriel|trimestriel)",
    "esg_report": "(esg|sustainability)( reports?)?|einf|dpef|(informe de )?sostenibilidad|rapport (rse|de durabilite)",
    "prospectus": "prospectus|folleto|offering",
    "filing": "filings?",
    "other": _OTHER,
    "contract": r"(\w+ )?(contracts?|agreements?)|contratos?|contrats?|pliegos?|licitacion|tenders?",
}
_USUAL = {"kind": _KINDS, "sector": {"bank": "banks?|banking|bancos?|banca|banques?", "other": _OTHER}}
_UNKNOWN = re.compile(r"[-–—?]+|#?n/?a|n[/.] ?d\.?|null|none|nan|unknown|desconocido|inconnu", re.IGNORECASE)


def read_metadata(path: Path | str) -> dict[str, dict[str, str | int]]:
    """For each file, as the table writes it, the fields that the table gives."""
    name = Path(path).name
    table = read_table(path, {key: words.split(", ") for key, words in _HEADERS.items()}, required=["file"])
    fields = [key for key in _HEADERS if key != "file" and key in table.columns]
    if not fields:
        raise UnreadableFile(name, "it has none of the columns title, company, year, sector and kind.")
    metadata: dict[str, dict[str, str | int]] = {}
    spellings: dict[tuple[str, str], str] = {}
    for file, *cells in table.select("file", *fields).drop_nulls("file").iter_rows():
        given = metadata.setdefault(file, {})
        for field, cell in zip(fields, cells, strict=True):
            if cell is None or _UNKNOWN.fullmatch(cell):
                continue
            value = _year(name, file, cell) if field == "year" else _text(field, " ".join(cell.split()), spellings)
            if given.setdefault(field, value) != value:
                cause = f'it gives {file} the {field} "{given[field]}" and also "{value}". Keep one row for each file.'
                raise UnreadableFile(name, cause)
    return metadata


def _text(field: str, value: str, spellings: dict[tuple[str, str], str]) -> str:
    """Values that differ only in case or accents take one spelling, so that they make one slice."""
    words = re.sub("[-_]", " ", fold(value)).rstrip(".")
    known = (usual for usual, pattern in _USUAL.get(field, {}).items() if re.fullmatch(pattern, words))
    return next(known, None) or spellings.setdefault((field, words), value)


def _year(name: str, file: str, cell: str) -> int:
    """2024 may be written "2.024", "2024.0", "FY24", "31/12/2024" or, for the year that ends in it, "2023/24"."""
    text = re.sub(r"^([12])[.,'’\s]([0-9]{3})(?![0-9])", r"\1\2", cell)
    if span := re.fullmatch(r"\D*([12][0-9]{3}) ?[-–/] ?((?:[12][0-9])?[0-9]{2})", text):
        following = int(span[1]) + 1
        if str(following).endswith(span[2]):
            return following
    if short := re.fullmatch(r"(?i)FY ?'?([0-9]{2})", text):
        return int(short[1]) + (2000 if int(short[1]) < 70 else 1900)
    years = set(re.findall(r"(?<![0-9])((?:19|20)[0-9]{2})(?:[01][0-9][0-3][0-9])?(?![0-9])", text))
    if len(years) != 1:
        raise UnreadableFile(name, f'the year of {file} is "{cell}". Write one year with four digits, such as 2024.')
    return int(years.pop())
