"""Rebuild the classifier of ESG sentences: python scripts/build_esg_model.py SHARED [--split-into FOLDER]

SHARED holds data/documents and data/labelled/esg_esgbert. The first run encodes some 75,000 texts, which takes five
minutes of one core; their vectors are then kept in the download cache. With --split-into it builds nothing,
and writes the labelled sentences as files for `finatlas train esg` and `evaluate esg`.
"""

import argparse
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from finatlas.loader.concepts.taxonomy import ESG, read_term_lists, shipped_scheme
from finatlas.loader.encoder import encode
from finatlas.loader.esg.classifier import LABELS, PILLARS, SHIPPED, WEIGHTS
from finatlas.loader.esg.cues import Cues
from finatlas.loader.terms.known import shipped_glossary
from finatlas.training.bag_of_words import learn_bag, train_linear
from finatlas.training.esg.distillation import Lessons
from finatlas.training.esg.examples import by_sentence, read_examples, targets_of
from finatlas.training.esg.pointers import read_pointers, read_sentences, resolve, with_labels, with_pointers
from finatlas.workspace.cache import download_cache
from finatlas.workspace.files import replacing

OWN_LABELS = Path(__file__).parents[1] / "labels" / "esg"
FOLDS = 5
_VECTORS = pl.Schema({"text": pl.String(), "vector": pl.Array(pl.Float32, 384)})


@dataclass(frozen=True)
class Material:
    shared: Path

    @cached_property
    def esgbert(self) -> pl.DataFrame:
        """Its train and dev rows, with a `fold` for each sentence. A pillar that it does not label stays unknown."""
        folder = self.shared / "data" / "labelled" / "esg_esgbert"
        examples = read_examples(folder / f"{pillar}.jsonl" for pillar in PILLARS).filter(pl.col("split") != "test")
        sentences = by_sentence(examples)
        return sentences.with_columns(fold=pl.Series(zlib.crc32(text.encode()) % FOLDS for text in sentences["text"]))

    @cached_property
    def held_out(self) -> pl.DataFrame:
        return resolve(read_pointers(OWN_LABELS / "held_out.tsv"), self._sentences)

    @cached_property
    def labelled(self) -> pl.DataFrame:
        """ESGBERT's sentences, then those labelled in reports, then those written for the purpose."""
        lists = read_term_lists(sorted((OWN_LABELS / "written").glob("*.txt")))
        written = pl.DataFrame([{"text": seed.text, "labels": code} for code in lists for seed in lists[code]])
        own = resolve(read_pointers(OWN_LABELS / "training.tsv"), self._reports), with_labels(written)
        parts = [part.select("text", pl.col(LABELS).cast(pl.Float64)) for part in own]
        return pl.concat([self.esgbert, *parts], how="diagonal")

    @cached_property
    def lessons(self) -> Lessons:
        seeds = [seed.text for concept in shipped_scheme(ESG).places for seed in concept.seeds]
        terms = pl.concat([shipped_glossary()["text"], pl.Series("text", seeds)])
        reports = self._reports.filter(pl.col("text").str.count_matches(" ").is_between(5, 79))
        reports = reports.unique("opening", keep="first", maintain_order=True)
        reports = reports.unique("ending", keep="first", maintain_order=True)
        chosen = self._is_sampled(reports) & ~pl.col("text").is_in(self.labelled["text"].implode())
        return Lessons(
            labelled=self.labelled["text"],
            from_esgbert=self.labelled["fold"].is_not_null().to_numpy(),
            reports=reports.select("file", "text", chosen=chosen),
            terms=terms,
            cues=Cues((OWN_LABELS / "cues.txt").read_text(encoding="utf-8")),
            encode=cached_vectors,
        )

    def _is_sampled(self, reports: pl.DataFrame) -> pl.Expr:
        """Of English annual reports, filings and contracts, take few sentences, and rather those that seem ESG."""
        texts = self.esgbert["text"]
        rough = train_linear(
            texts, targets_of(self.esgbert, PILLARS), list(PILLARS), bag=learn_bag(texts, letters=7), balance=1
        )
        chance = 0.015 + 0.4 * rough.probabilities(reports["text"]).max(1) ** 2
        drawn = pl.col("opening").str.to_integer(base=16) / 2**32 < pl.Series(chance)
        return pl.col("file").str.contains(r"^(esg|es-annual|es-interim|fr-annual)/") | drawn

    @cached_property
    def _sentences(self) -> pl.DataFrame:
        folder = self.shared / "data" / "documents"
        files = {file for path in OWN_LABELS.glob("*.tsv") for file in read_pointers(path)["file"]}
        files |= {path.relative_to(folder).as_posix() for path in folder.glob("uk-annual-text/*.txt")}
        return read_sentences(folder, files).drop_nulls("language")

    @cached_property
    def _reports(self) -> pl.DataFrame:
        """No sentence that begins or ends as a held-out one does, and no report that only held-out ones point into."""
        held_out = pl.concat([read_pointers(OWN_LABELS / "held_out.tsv"), with_pointers(self.held_out)], how="diagonal")
        alike = (pl.col(end).is_in(held_out[end].implode()) for end in ("opening", "ending"))
        unseen = set(held_out["file"]) - set(read_pointers(OWN_LABELS / "training.tsv")["file"])
        return self._sentences.filter(~pl.col("file").is_in(unseen), ~pl.any_horizontal(alike))


def cached_vectors(texts: pl.Series) -> np.ndarray:
    path = download_cache() / "esg-vectors.arrow"
    known = pl.read_ipc(path.read_bytes()) if path.exists() else _VECTORS.to_frame()
    new = texts.filter(~texts.is_in(known["text"].implode())).unique().sort()
    if len(new):
        known = pl.concat([known, pl.DataFrame({"text": new, "vector": encode(new.to_list())}, _VECTORS)])
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            known.write_ipc(draft)
    return texts.to_frame("text").join(known, "text", "left", maintain_order="left")["vector"].to_numpy()


def write_split(material: Material, folder: Path) -> None:
    parts = {
        "training": material.labelled.filter(pl.col("fold").ne_missing(0)),
        "esgbert": material.esgbert.filter(fold=0),
    }
    parts |= {language: material.held_out.filter(language=language) for language in ("es", "en", "fr")}
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in parts.items():
        rows.select("text", pl.col(LABELS).cast(pl.Float64) >= 0.5).write_ndjson(folder / f"{name}.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--split-into", type=Path)
    arguments = parser.parse_args()
    material = Material(arguments.shared)
    if arguments.split_into:
        write_split(material, arguments.split_into)
    else:
        material.lessons.teach(targets_of(material.labelled))[0].save(SHIPPED / WEIGHTS)


if __name__ == "__main__":
    main()
