"""A generation's term network as arrays, kept beside its store, so that analyses need not pull it over Bolt."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from finatlas.loader.graph_tables import GraphTables
from finatlas.loader.languages.folding import fold_column


@dataclass(frozen=True)
class Snapshot:
    """`document`, `paragraph` and `term` are row numbers."""

    documents: pl.DataFrame  # document, name, the fields of Profile, words
    paragraphs: pl.DataFrame  # paragraph, document, position, kind, language, words, duplicate_group
    terms: pl.DataFrame  # term, the properties of Term, community, rank, folded ("|label|form|form|")
    translations: pl.DataFrame  # start, end
    mentions: sparse.csc_array  # counts, paragraphs by terms
    adjacency: sparse.csr_array  # weights, terms by terms

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for name in (each.name for each in fields(self)):
            part = getattr(self, name)
            if isinstance(part, pl.DataFrame):
                part.write_ipc(folder / f"{name}.arrow")
            else:
                for array in ("data", "indices", "indptr"):
                    np.save(folder / f"{name}.{array}.npy", getattr(part, array))

    @classmethod
    def load(cls, folder: Path) -> "Snapshot":
        """Wholly into memory, since the next build deletes the files."""

        def arrays(name: str) -> tuple[np.ndarray, ...]:
            return tuple(np.load(folder / f"{name}.{array}.npy") for array in ("data", "indices", "indptr"))

        names = ("documents", "paragraphs", "terms", "translations")
        documents, paragraphs, terms, translations = (
            pl.read_ipc((folder / f"{name}.arrow").read_bytes()) for name in names
        )
        mentions = sparse.csc_array(arrays("mentions"), shape=(len(paragraphs), len(terms)))
        adjacency = sparse.csr_array(arrays("adjacency"), shape=(len(terms), len(terms)))
        return cls(documents, paragraphs, terms, translations, mentions, adjacency)

    @classmethod
    def of(cls, tables: GraphTables, terms: pl.DataFrame, paragraphs: pl.DataFrame) -> "Snapshot":
        from finatlas.loader.cooccurrence import mention_matrix
        from finatlas.network.association import symmetric

        spellings = pl.concat_list("label", "forms").list.join("|")
        terms = terms.with_columns(folded=fold_column(pl.concat_str(pl.lit("|"), spellings, pl.lit("|"))))
        mentions = tables.relationships["Paragraph", "MENTIONS", "Term"].rename({"start": "paragraph"})
        edges = tables.relationships["Term", "CO_OCCURS", "Term"]
        return cls(
            tables.nodes["Document"].rename({"key": "document"}),
            paragraphs.drop("page"),
            terms,
            tables.relationships["Term", "TRANSLATES", "Term"]["start", "end"],
            mention_matrix(mentions, "end", len(paragraphs), len(terms)).tocsc(),
            symmetric(edges["start"].to_numpy(), edges["end"].to_numpy(), edges["weight"].to_numpy(), len(terms)),
        )
