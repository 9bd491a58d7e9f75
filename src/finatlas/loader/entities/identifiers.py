"""Lists of LEI, CIK and RSSD numbers that the user supplies, and which entity each number belongs to."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from stdnum import lei

from finatlas.errors import UnreadableFile
from finatlas.loader.entities.matching import Register
from finatlas.loader.entities.names import name_key
from finatlas.loader.languages.folding import fold_column
from finatlas.loader.reading.decoding import decode
from finatlas.loader.reading.limits import MEGABYTE
from finatlas.loader.reading.sources import Source
from finatlas.loader.reading.tabular import read_table

log = logging.getLogger(__name__)

IDENTIFIERS = ("lei", "cik", "rssd")
LIST = pl.Schema(dict.fromkeys(("name", *IDENTIFIERS, "ticker"), pl.String()))
_GLEIF = {"Entity.LegalName": "name", "LEI": "lei"}
_NAME_HEADERS = (
    "Entity.LegalName|legal name|NM_LGL|title|company|company name|entity|entity name|financial institution name|"
    "institution|nombre|razón social|denominación|nom|raison sociale"
)
_COLUMNS = {
    "name": tuple(_NAME_HEADERS.split("|")),
    "lei": ("ID_LEI", "lei code", "código lei", "code lei"),
    "cik": ("cik_str", "cik number", "central index key"),
    "rssd": ("ID_RSSD", "IDRSSD", "rssd id", "FED_RSSD"),
    "ticker": ("tickers", "symbol"),
}
_LARGE_LIST = 100_000  # rows


def read_identifiers(path: Path) -> pl.DataFrame:
    """A list as `LIST`: GLEIF's CSV or API answer, the SEC's tickers JSON, or any table with a name and a number."""
    rows = _from_json(path) if path.suffix.lower() in (".json", ".jsonl") else _from_table(path)
    if not set(IDENTIFIERS) & set(rows.columns):
        raise UnreadableFile(path.name, "it has no column of identifiers. Name one of them LEI, CIK or RSSD.")
    rows = rows.select(pl.col(name) if name in rows.columns else pl.lit(None, pl.String).alias(name) for name in LIST)
    cleaned = rows.with_columns(
        lei=pl.col("lei").str.replace_all(r"[\s-]", "").str.to_uppercase(),
        cik=_number("cik").str.zfill(10),
        rssd=_number("rssd"),
    )
    is_valid = [code is not None and len(code) == 20 and lei.is_valid(code) for code in cleaned["lei"]]
    cleaned = cleaned.with_columns(lei=pl.when(pl.Series(is_valid, dtype=pl.Boolean)).then("lei"))
    for name in IDENTIFIERS:
        if len(wrong := rows[name].filter(rows[name].is_not_null() & cleaned[name].is_null() & (rows[name] != "0"))):
            fault = "fail the check digits" if name == "lei" else "are not numbers of up to ten digits"
            log.warning(
                '%s: left out %d %s values that %s, such as "%s".', path.name, len(wrong), name.upper(), fault, wrong[0]
            )
    usable = cleaned.filter(pl.col("name").is_not_null() & pl.any_horizontal(pl.col(IDENTIFIERS).is_not_null()))
    if usable.is_empty():
        raise UnreadableFile(path.name, "no row has both a name and a valid LEI, CIK or RSSD number.")
    return usable.unique(maintain_order=True)


def _number(column: str) -> pl.Expr:
    """A whole number, however a spreadsheet has grouped its digits."""
    ungrouped = pl.col(column).str.normalize("NFKC").str.replace_all(r"[,. '](\d{3})", "$1")
    return ungrouped.str.extract(r"^0*([1-9][0-9]{0,9})(?:\.0)?$")


def _from_table(path: Path) -> pl.DataFrame:
    # GLEIF's whole file has gigabytes, in hundreds of columns that are of no use here.
    if path.is_file() and path.stat().st_size > 20 * MEGABYTE and path.suffix.lower() == ".csv":
        try:
            table = pl.scan_csv(path, infer_schema=False, glob=False)
            if _GLEIF.keys() <= set(table.collect_schema()):
                return table.select(list(_GLEIF)).rename(_GLEIF).collect(engine="streaming")
        except pl.exceptions.PolarsError:
            pass  # `read_table` says what is wrong with it
    return read_table(path, _COLUMNS, ("name",))


def _from_json(path: Path) -> pl.DataFrame:
    text = decode(path.name, Source(path).read())
    try:
        is_lines = path.suffix.lower() == ".jsonl"
        content = [json.loads(line) for line in text.split("\n") if line.strip()] if is_lines else json.loads(text)
        rows = [_json_row(record) for record in _records(content)]
    except json.JSONDecodeError as error:
        raise UnreadableFile(path.name, f"it is not JSON ({error.msg}). Download it again.") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise UnreadableFile(path.name, "it is neither the SEC's list of tickers nor GLEIF's LEI records.") from error
    return pl.DataFrame(rows, LIST, orient="row")


def _records(content: Any) -> list[Any]:
    if isinstance(content, list):
        return content
    if "fields" in content:  # company_tickers_exchange.json
        return [dict(zip(content["fields"], row, strict=False)) for row in content["data"]]
    if "data" in content:
        return content["data"] if isinstance(content["data"], list) else [content["data"]]
    return list(content.values())


def _json_row(record: dict[str, Any]) -> list[str | None]:
    if "attributes" in record:
        record = {"name": record["attributes"]["entity"]["legalName"]["name"], "lei": record["attributes"]["lei"]}
    fields = {name.lower(): " ".join(value) if isinstance(value, list) else value for name, value in record.items()}
    values = (
        next((fields[name.lower()] for name in (key, *_COLUMNS[key]) if name.lower() in fields), None) for key in LIST
    )
    return [None if value in (None, "") else str(value).strip() for value in values]


def identify(entities: pl.DataFrame, lists: Sequence[Path]) -> pl.DataFrame:
    """`entities` (`name`, `aliases`, `filing_cik`) with `lei`, `cik` and `rssd` from stored lists, oldest first.

    A number is given only where one organisation alone matches best. A later list wins, but never over a filing.
    """
    found: dict[str, list[str | None]] = {name: [None] * len(entities) for name in IDENTIFIERS}
    for path in lists:
        if not path.exists():
            log.warning("The list of identifiers %s is gone, so it is left out. Import it again.", path)
            continue
        listed = _plausible_rows(pl.scan_parquet(path, glob=False), entities["name"])
        register, numbers = Register(listed["name"].to_list()), listed.select(IDENTIFIERS).rows()
        by_cik = {cik: row for row, cik in enumerate(listed["cik"]) if cik}
        for place, (name, aliases, cik) in enumerate(entities["name", "aliases", "filing_cik"].iter_rows()):
            rows = [by_cik[cik]] if cik in by_cik else _best_rows(register, name, aliases)
            for column, values in zip(IDENTIFIERS, zip(*(numbers[row] for row in rows), strict=True), strict=False):
                if len(distinct := set(values) - {None}) == 1:
                    found[column][place] = distinct.pop()
    with_numbers = entities.with_columns(pl.Series(name, values, pl.String) for name, values in found.items())
    return with_numbers.with_columns(cik=pl.coalesce("filing_cik", "cik"))


def _best_rows(register: Register, name: str, aliases: list[str]) -> list[int]:
    # A short name could be the parent's, so only aliases with a legal form of their own are looked up.
    for spelling in (name, *(alias for alias in aliases if ":" in name_key(alias))):
        if matches := register.sure_matches(spelling):
            return [match.row for match in matches if match.score == matches[0].score]
    return []


def _plausible_rows(listed: pl.LazyFrame, names: pl.Series) -> pl.DataFrame:
    """All of a small list; of a large one, the rows that begin like one of `names`."""
    if listed.select(pl.len()).collect().item() < _LARGE_LIST:
        return listed.collect()
    opening = fold_column(pl.col("name")).str.replace_all(r"^the |&| and |\W", "")
    openings = names.to_frame("name").select(opening)["name"]
    wanted = [
        opening.str.head(size).is_in(openings.filter(keep).str.head(size).implode())
        for size, keep in ((8, openings.str.len_chars() >= 14), (4, openings.str.len_chars() < 14))
    ]
    return listed.filter(pl.any_horizontal(wanted)).collect()


def match_names(names: Sequence[str], listed: pl.DataFrame, limit: int = 3) -> pl.DataFrame:
    """The likeliest rows of a list for each name: `query`, the columns of `LIST`, and `score`."""
    companies = listed.group_by("name", *IDENTIFIERS, maintain_order=True).agg(
        pl.col("ticker").drop_nulls().str.join(" ")
    )
    register = Register(companies["name"].to_list(), [tickers.split() for tickers in companies["ticker"]])
    rows = [
        (name, *companies.row(row), round(score, 3)) for name in names for row, score in register.matches(name, limit)
    ]
    return pl.DataFrame(rows, {"query": pl.String(), **LIST, "score": pl.Float64()}, orient="row")
