"""`predict`, `train` and `evaluate` for sentence boundaries."""

import logging
from pathlib import Path

import click

from finatlas.cli.options import FILE, format_option, inputs_argument, model_option, training_options
from finatlas.cli.output import ProgressBars, exit_on_failures, print_json_lines, print_table

log = logging.getLogger(__name__)
data_argument = click.argument("data", nargs=-1, required=True, type=FILE)


@click.command("sentences")
@inputs_argument
@model_option
@click.option("--tagger", is_flag=True, help="Use the shipped tagger instead of the rules that `add` uses.")
def predict(inputs: tuple[Path, ...], model: Path | None, tagger: bool) -> None:
    """Print the sentences of documents as JSON lines: prose, list items and footnotes, in reading order."""
    from finatlas.loader.ingest import read_documents

    chosen = None
    if model or tagger:
        from finatlas.loader.sentences.tagger import SHIPPED, load_tagger, tag_sentences

        chosen = load_tagger(model or SHIPPED)
    documents, failures = read_documents(inputs)
    for document in documents:
        sentences = tag_sentences(document.paragraphs, chosen) if chosen else document.sentences
        rows = sentences.select("page", "text", "language", "position").iter_rows(named=True)
        print_json_lines({"file": document.name, **row} for row in rows)
    exit_on_failures(failures)


@click.command("sentences")
@data_argument
@training_options
def train(data: tuple[Path, ...], output: Path, seed: int, base_model: str | None) -> None:
    """Train a tagger of sentence beginnings and ends.

    DATA is JSON or JSON lines with `text`, and either `sentences` as [start, end] characters, or FinSBD's
    `begin_sentence` and `end_sentence` as word indexes.
    """
    from finatlas.training import sentences

    examples = sentences.read_examples(data)
    with ProgressBars() as progress:
        sentences.train(examples, output, seed=seed, base_model=base_model, progress=progress)
    log.info("Saved the tagger in %s. Use it with --model.", output)


@click.command("sentences")
@data_argument
@model_option
@format_option
def evaluate(data: tuple[Path, ...], model: Path | None, output_format: str) -> None:
    """Score a tagger, by default the shipped one, beside the rules: F1 for begin, for end, and their mean.

    DATA is as for `train sentences`.
    """
    import polars as pl

    from finatlas.loader.sentences.tagger import SHIPPED, RuleTagger, load_tagger
    from finatlas.training import sentences

    examples, folder = sentences.read_examples(data), model or SHIPPED
    taggers = {"tagger": load_tagger(folder), "rules": RuleTagger()}
    if seen := sentences.count_seen(examples, folder):
        log.warning("The tagger was trained on %d of these %d texts, so its score is too high.", seen, len(examples))
    scores = {name: sentences.evaluate(tagger, examples) for name, tagger in taggers.items()}
    rows = [(name, s.begin.f1, s.end.f1, s.mean_f1, s.end.support) for name, s in scores.items()]
    print_table(
        pl.DataFrame(rows, ["method", "begin_f1", "end_f1", "mean_f1", "sentences"], orient="row"), output_format
    )
