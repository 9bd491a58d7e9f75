"""Organisations, roles, the ranking of triples, and matching names to a register."""

import hashlib
import json
import re
import time
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

from benchmarks.quality import Figure
from finatlas.loader.entities.identifiers import match_names, read_identifiers
from finatlas.loader.entities.lexicon import CAPACITIES, ROLES
from finatlas.loader.entities.names import split_name
from finatlas.loader.entities.organisations import find_organisations
from finatlas.loader.rows import Row, read_rows
from finatlas.training.metrics import Counts
from finatlas.training.relevance import cross_validate, ranking_scores, read_examples
from finatlas.training.roles import evaluate_roles
from finatlas.workspace.cache import download_cache

BASELINE = "dslim/bert-base-NER"
VALIDATION = Path(__file__).parents[2] / "labels" / "relevance" / "feiii_train_validation.csv"
NDCG_FLOORS = {"gt_1": 0.925, "gt_2": 0.962, "gt_3": 0.82, "gt_4": 0.945, "gt_5": 0.87}

Spans = list[list[tuple[int, int]]]  # characters, for each sentence


def measure(shared: Path) -> Iterable[Figure]:
    data = shared / "data"
    yield from _ranking(data / "labelled" / "feiii2017" / "train.jsonl")
    roles = evaluate_roles([data / "model-labelled" / "roles.jsonl"], data / "documents").row(0, named=True)
    scores = f"precision {roles['precision']:.3f}, recall {roles['recall']:.3f}"
    yield Figure("roles: F1 of (entity, role)", roles["f1"], 0.78, scores, "the rules were written with these in view")
    yield from _organisations("fin_ner test", read_rows([data / "labelled" / "fin_ner" / "test.jsonl"]))
    yield from _organisations("FIRE test", read_rows([data / "labelled" / "fire" / "test.jsonl"]))
    yield _speed(sorted((data / "documents" / "uk-annual-text").glob("*.txt"))[::10])
    yield _matching(data / "labelled" / "company_names")


def _ranking(train: Path) -> Iterator[Figure]:
    examples = read_examples([train], VALIDATION)
    judged = cross_validate(examples)
    note = "FEIII's training split, 5 folds by filing, model-labelled validation; not comparable with its test split"
    for table, role, _, ndcg, random in ranking_scores(examples, judged["score"].to_numpy()).iter_rows():
        if role == "all":
            yield Figure(f"relevance: NDCG {table}", ndcg, NDCG_FLOORS.get(table), f"random order {random:.3f}", note)
    validated = Counts.of_flags(judged["validated"], [example.validated == 1 for example in examples])
    yield Figure("relevance: F1 of validated", validated.f1, note="as above; the forms were written with these in view")


def _organisations(name: str, rows: list[Row]) -> Iterator[Figure]:
    texts = [_written(row["tokens"])[0] for row in rows]
    ours: Spans = []
    for _, document in groupby(enumerate(rows), lambda pair: pair[1].get("doc", pair[0])):
        sentences = [texts[number] for number, _ in document]
        ours += [
            [(each.start, each.end) for each in row if each.kind != "role"] for row in find_organisations(sentences)
        ]
    ours = [_tokenised(row["tokens"], spans) for row, spans in zip(rows, ours, strict=True)]
    spaced = [" ".join(row["tokens"]) for row in rows]
    gold, baseline = [_gold(row) for row in rows], _baseline_spans(spaced)
    ours, baseline = (list(map(_without_parties, spaced, found)) for found in (ours, baseline))
    for label, cut in (("exact spans", lambda text, spans: spans), ("legal forms aside", _without_forms)):
        own, other = (
            sum(
                (Counts.of_sets(cut(t, f), cut(t, g)) for t, f, g in zip(spaced, found, gold, strict=True)), Counts()
            ).f1
            for found in (ours, baseline)
        )
        floor = round(other - 0.05, 3) if name.startswith("fin_ner") else None
        yield Figure(f"organisations: F1 on {name}, {label}", own, floor, f"{BASELINE} {other:.3f}")


def _written(tokens: list[str]) -> tuple[str, list[int]]:
    """The sentence as it was written, near enough, and where each token starts."""
    text, starts, is_open = "", [], False
    for before, token in zip(["(", *tokens], tokens, strict=False):
        closes = token[:1] in ".,;:)'’”" or (token[:1] == '"' and is_open)
        is_glued = before[-1:] in "(“" or (before[-1:] == '"' and is_open) or "-" in (before, token)
        is_initial = before == "." and len(token) == 1 and token.isupper() and re.search(r"\b[A-Z]\.$", text)
        text += "" if closes or is_glued or is_initial else " "
        starts.append(len(text))
        text += token
        is_open ^= token.count('"') % 2 == 1
    return text, starts


def _offsets(tokens: list[str]) -> list[int]:
    return list(accumulate((len(token) + 1 for token in tokens), initial=0))


def _tokenised(tokens: list[str], spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """From spans of the written sentence to spans of its tokens with spaces between."""
    starts, offsets = _written(tokens)[1], _offsets(tokens)
    covered = [[n for n, at in enumerate(starts) if at < end and start < at + len(tokens[n])] for start, end in spans]
    return [(offsets[numbers[0]], offsets[numbers[-1] + 1] - 1) for numbers in covered if numbers]


def _gold(row: Row) -> list[tuple[int, int]]:
    offsets = _offsets(row["tokens"])
    if "entities" in row:
        spans = [(each["start"], each["end"]) for each in row["entities"] if each["type"] == "Company"]
    else:
        spans = [
            match.span() for match in re.finditer("x+", "".join("x" if t == "I-ORG" else " " for t in row["tags"]))
        ]
    return [(offsets[start], offsets[end] - 1) for start, end in spans]


def _without_parties(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The sets tag "Borrower" and "Company" as persons or not at all, so neither system is charged for them."""
    parties = (CAPACITIES - {"bank"}) | {*ROLES, "party", "parties", "subsidiary", "subsidiaries"}
    return [(start, end) for start, end in spans if text[start:end].lower() not in parties]


def _without_forms(text: str, spans: list[tuple[int, int]]) -> set[tuple[int, str]]:
    """The sets disagree, even within themselves, on whether "The" and ", Inc." belong to a name."""
    names = ((start, re.sub(r"\(.*", "", text[start:end])) for start, end in spans)
    return {(start + 4 * name.lower().startswith("the "), "".join(split_name(name)[0])) for start, name in names}


def _baseline_spans(texts: list[str]) -> Spans:
    """The baseline's organisations. It reads 350 words a second, so its answers are kept between runs."""
    digest = hashlib.sha256(json.dumps([BASELINE, texts]).encode()).hexdigest()[:16]
    kept = download_cache() / f"baseline-organisations-{digest}.json"
    if not kept.exists():
        from transformers import pipeline

        tagger = pipeline("token-classification", BASELINE, aggregation_strategy="first", stride=64)
        spans = [[(int(e["start"]), int(e["end"])) for e in tagger(t) if e["entity_group"] == "ORG"] for t in texts]
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(spans), encoding="utf-8")
    return [[(start, end) for start, end in row] for row in json.loads(kept.read_text(encoding="utf-8"))]


def _speed(files: list[Path]) -> Figure:
    texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
    started = time.process_time()
    for text in texts:
        find_organisations([text])
    speed = sum(len(text.split()) for text in texts) / (time.process_time() - started)
    return Figure("organisations: words per CPU-second", speed, 300_000, f"{BASELINE} about 350")


def _matching(folder: Path) -> Figure:
    queries = {
        row["name"]: f"{row['cik']:010}" for row in read_rows([folder / "sp500_queries.jsonl"]) if row["sec_name"]
    }
    first = match_names(list(queries), read_identifiers(folder / "sec_registrants.jsonl"), limit=1)
    right = sum(queries[query] == cik for query, cik in first["query", "cik"].iter_rows())
    return Figure("company_names: first match right", right / len(queries), 0.95, note="adjusted on its errors")
