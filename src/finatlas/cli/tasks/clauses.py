"""`predict`, `train` and `evaluate` for contract clauses."""

import logging
from pathlib import Path

import click

from finatlas.cli.options import FILE, format_option, inputs_argument, model_option, settle_method, training_options
from finatlas.cli.output import ProgressBars, exit_on_failures, print_json_lines, print_table

log = logging.getLogger(__name__)

POSITIVE = click.FloatRange(0, 1e6, min_open=True)
data_argument = click.argument("data", nargs=-1, required=True, type=FILE)
tagset_option = click.option(
    "--tagset",
    type=click.Choice(["3cel", "cuad"], case_sensitive=False),
    help="Default: 3cel for Spanish, cuad for English.",
)
documents_option = click.option(
    "--documents",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of the files that rows point into. Default: that of DATA.",
)


@click.command("clauses")
@inputs_argument
@tagset_option
@model_option
def predict(inputs: tuple[Path, ...], tagset: str | None, model: Path | None) -> None:
    """Print the clauses of documents as JSON lines, in reading order. Every document is taken for a contract."""
    from finatlas.loader.clauses.annotate import find_clauses
    from finatlas.loader.ingest import read_documents

    documents, failures = read_documents(inputs)
    for document in documents:
        clauses = find_clauses(document, tagset, model).drop("start", "end")
        print_json_lines({"file": document.name, **row} for row in clauses.iter_rows(named=True))
    exit_on_failures(failures)


@click.command("clauses")
@data_argument
@training_options
@documents_option
@click.option("--method", type=click.Choice(["fast", "transformer"]), help="Default: fast, without --base-model.")
@click.option("--epochs", type=POSITIVE, help="Transformer: at most so many.  [default: 30]")
@click.option("--minutes", type=POSITIVE, help="Transformer: stop after so long, and keep the best model.")
@click.option("--learning-rate", type=POSITIVE, help="Transformer.  [default: 5e-5]")
def train(
    data: tuple[Path, ...],
    output: Path,
    seed: int,
    base_model: str | None,
    documents: Path | None,
    method: str | None,
    **schedule: float | None,
) -> None:
    """Train a clause model on labelled contracts, with whatever labels they have.

    DATA is JSON lines: Prodigy's `text` and `spans`, or CUAD's `text` and `clauses`, or `file` and `clauses` with
    the `first` and `last` words of each. Rows with the same `id` are parts of one contract.
    """
    from finatlas.training.clauses import fast, transformer
    from finatlas.training.clauses.labelled import read_labelled

    method, given = settle_method(method, base_model, schedule)
    contracts = read_labelled(data, documents)
    with ProgressBars() as progress:
        if method == "fast":
            fast.train_fast(contracts, output, seed=seed, progress=progress)
        else:
            settings = transformer.paper_settings(base_model, seed=seed, **given)
            outcome = transformer.train_transformer(contracts, output, settings, progress)
            log.info("Best macro F1 per sentence on the contracts held back: %.3f.", outcome.score)
    log.info("Saved the model in %s. Use it with --model.", output)


@click.command("clauses")
@data_argument
@tagset_option
@model_option
@documents_option
@click.option(
    "--match",
    type=click.Choice(["overlap", "half", "sentence"]),
    default="overlap",
    show_default=True,
    help="Pair clauses that overlap at all, or by over half; or count sentences.",
)
@format_option
def evaluate(
    data: tuple[Path, ...],
    tagset: str | None,
    model: Path | None,
    documents: Path | None,
    match: str,
    output_format: str,
) -> None:
    """Score a model, by default the shipped one: precision, recall and F1 by label, micro and macro.

    DATA is as for `train clauses`.
    """
    from finatlas.loader.clauses.finder import choose_finder
    from finatlas.training.clauses.evaluation import evaluate_clauses
    from finatlas.training.clauses.labelled import read_labelled, tagset_of

    contracts = read_labelled(data, documents)
    finder = choose_finder(tagset if model else tagset or tagset_of(contracts), model)
    with ProgressBars() as progress:
        table = evaluate_clauses(finder, contracts, match, progress)
    print_table(table, output_format)
