"""The corpus stage of the term extractor: from the tokens of all documents to terms and their mentions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from finatlas.loader.corpus import Corpus, temporary_corpus
from finatlas.loader.document import Document
from finatlas.loader.terms.curation import SUBJECTS, Curation, by_id
from finatlas.loader.terms.lexicon import Lexicon
from finatlas.loader.terms.relations import narrower_terms, translations
from finatlas.loader.terms.scorer import load_scorer
from finatlas.loader.terms.selection import scored_phrases, tagged_phrases
from finatlas.loader.terms.tagger import is_tagger
from finatlas.loader.terms.tokens import join_texts, read_texts

MENTIONS = pl.Schema({"paragraph": pl.UInt32(), "term": pl.UInt32(), "count": pl.UInt32()})
_FORMS = pl.Schema(
    {"id": pl.String(), "text": pl.String(), "count": pl.UInt32(), "score": pl.Float32(), "spelling": pl.String()}
)


@dataclass(frozen=True)
class Vocabulary:
    """`terms` has `term` (its row number), `id`, `label`, `language`, `forms` (commonest first), `frequency`,
    `termhood`, `status`, `definition` and `source`, sorted by id. A rejected term has no mentions or relations."""

    terms: pl.DataFrame
    mentions: pl.DataFrame  # MENTIONS, sorted
    narrower: pl.DataFrame  # `start` is a kind of `end`
    translations: pl.DataFrame  # `start` and `end`, each pair once
    lexicons: Mapping[str, Lexicon]

    def find(self, texts: pl.DataFrame) -> pl.DataFrame:
        """`row`, `term` and `count`: the mentions in rows with `language` and `text`."""
        found = [
            _count(matches.mentions, matches.forms, self.terms)
            for text in read_texts(texts.select("language", "text"))
            if text.language in self.lexicons
            for matches in [self.lexicons[text.language].match(text, nested=False)]
        ]
        return _in_order(found).rename({"paragraph": "row"})


def build_vocabulary(corpus: Corpus) -> Vocabulary:
    curation, model = Curation.of(corpus.decisions(*SUBJECTS)), corpus.models.get("terms")
    scorer = None if is_tagger(model) else load_scorer(model)
    acronyms, lexicons, matches = corpus.annotations("terms.acronyms"), {}, []
    companies = {document.profile.company for document in corpus.stored if document.profile.company}
    for text in join_texts(corpus.annotations("terms.words"), corpus.annotation_batches("terms.tokens")):
        language = text.language
        phrases = (
            scored_phrases(text, scorer, companies)
            if scorer
            else tagged_phrases(corpus.annotations("terms.tagged"), language)
        )
        lexicons[language] = Lexicon(language, phrases, acronyms.filter(language=language), curation)
        matches.append(lexicons[language].match(text))
    terms = _terms(pl.concat([_FORMS.to_frame(), *(each.forms.select(*_FORMS) for each in matches)]), curation)
    numbers = dict(terms.filter(pl.col("status") != "rejected").select("id", "term").iter_rows())
    folded = {**curation.merged, **{a: b for lexicon in lexicons.values() for a, b in lexicon.expansions.items()}}
    aliases = {alias: numbers[term] for alias, into in folded.items() if (term := curation.survivor(into)) in numbers}
    return Vocabulary(
        terms,
        _in_order(_count(each.mentions, each.forms, terms) for each in matches),
        narrower_terms(numbers),
        translations(aliases | numbers, curation.translations),
        lexicons,
    )


def extract_terms(documents: Iterable[Document], model: Path | None = None) -> pl.DataFrame:
    """The terms of `documents` as one corpus, best first: `term`, `forms`, `score`, `frequency` and `language`."""
    with temporary_corpus(documents, ["terms"], {"terms": model} if model else {}) as corpus:
        terms = build_vocabulary(corpus).terms.sort("termhood", "id", descending=[True, False])
    return terms.select(term="label", forms="forms", score="termhood", frequency="frequency", language="language")


def _terms(forms: pl.DataFrame, curation: Curation) -> pl.DataFrame:
    absent = [(curation.survivor(term), text, None, 1.0, None) for term, text in curation.added.items()]
    forms = pl.concat([forms, pl.DataFrame(absent, _FORMS, orient="row")])
    # A list knows capitals that the text cannot prove: "Basel III".
    lower = pl.col("spelling").str.to_lowercase()
    as_listed = (lower == pl.col("text").str.to_lowercase()) & (lower != pl.col("spelling"))
    forms = forms.with_columns(text=pl.when(as_listed).then("spelling").otherwise("text"))
    forms = forms.sort("count", descending=True, nulls_last=True, maintain_order=True)
    terms = forms.group_by("id").agg(
        label=pl.first("text"),
        forms=pl.col("text").filter(pl.col("count").is_not_null()).unique(maintain_order=True),
        frequency=pl.sum("count"),
        score=pl.first("score"),
    )
    statuses = dict.fromkeys(curation.accepted, "accepted") | dict.fromkeys(curation.rejected, "rejected")
    return (
        terms.sort("id")
        .select(
            "id",
            label=by_id(curation.labels).fill_null(pl.col("label")),
            language=pl.col("id").str.head(2),
            forms="forms",
            frequency="frequency",
            termhood=_termhood(),
            status=by_id(statuses).fill_null("candidate"),
            definition=by_id(curation.definitions),
            source=by_id(curation.sources),
        )
        .with_row_index("term")
    )


def _termhood() -> pl.Expr:
    """The scorer's probability, less up to three tenths for a term that is seldom used."""
    evidence = pl.col("frequency").log1p()
    return (pl.col("score") * (0.7 + 0.3 * evidence / (evidence + 2))).cast(pl.Float64).round(4)


def _count(mentions: pl.DataFrame, forms: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    live = forms.join(terms.filter(pl.col("status") != "rejected"), "id").select("form", "term")
    return mentions.join(live, "form").group_by("paragraph", "term").agg(count=pl.len()).cast(MENTIONS)


def _in_order(mentions: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([MENTIONS.to_frame(), *mentions]).sort("paragraph", "term")
