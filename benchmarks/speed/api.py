"""Each feature through the Python API, warm."""

from itertools import cycle

import psutil

from benchmarks.speed import Bench, percentiles, report, resident, test_terms
from finatlas import Atlas, FinatlasError, Slice
from finatlas.exports.files import file_bytes
from finatlas.graph.java import programs_in


def measure(bench: Bench) -> None:
    for size, folder in bench.workspaces():
        with Atlas(folder) as atlas:
            terms = test_terms(atlas)
            for name, (action, count) in _features(atlas, terms).items():
                action(terms[-1])
                report(f"{size}: {name}", percentiles(action, terms[:count]))
            report(f"{size}: memory afterwards", f"{resident([psutil.Process(), *programs_in(folder)]) / 1e9:.2f} GB")


def _features(atlas: Atlas, terms: list[str]) -> dict:
    companies = atlas.documents()["company"].drop_nulls().unique().sort().to_list()
    # Nearly the whole corpus, and another slice each time, so that none is served from memory.
    slices = cycle(Slice(companies=[company], rest=True) for company in companies)

    def sliced(feature):
        def run(term: str) -> None:
            try:
                feature(term, next(slices))
            except FinatlasError:  # the term is only in the company left out
                feature(term, next(slices))

        return run

    def decide(term: str) -> None:
        atlas.undo(atlas.review.accept([term]))

    return {
        "search": (atlas.search, 100),
        "passages of a term": (atlas.passages, 100),
        "passages of a phrase": (atlas.search_passages, 100),
        "local community": (atlas.community, 100),
        "community laid out": (atlas.views.community, 100),
        "topics": (atlas.topics, 100),
        "community in a new slice": (sliced(atlas.community), 100),
        "topics in a new slice": (sliced(atlas.topics), 100),
        "compare a new slice with the rest": (sliced(lambda term, within: atlas.comparison.terms(within)), 100),
        "trend": (lambda term: atlas.comparison.trend([term]), 20),
        "map of communities": (lambda term: atlas.views.overview(), 5),
        "statistics": (lambda term: atlas.statistics(), 3),
        "Cypher: neighbours": (lambda term: atlas.console.run("neighbours", {"term": term}), 20),
        "export a PNG": (lambda term: file_bytes(atlas.views.community(term), "png"), 5),
        "accept a term and undo it": (decide, 10),
        "ESG sentences of a concept": (lambda term: atlas.esg.sentences("Emissions"), 5),
        "roles": (lambda term: atlas.entities.roles(), 5),
    }
