"""`predict relevance`, `train relevance` and `evaluate relevance`."""

from pathlib import Path

import click

from finatlas.cli.options import FILE, format_option, inputs_argument, model_option, training_options
from finatlas.cli.output import ProgressBars, print_json_lines, print_table

_data_argument = click.argument("data", nargs=-1, required=True, type=FILE)
_validation_option = click.option(
    "--validation", type=FILE, help="A table of `id` and `validated` (yes, partly, no), for rows that do not say."
)


@click.command()
@inputs_argument
@model_option
def predict(inputs: tuple[Path, ...], model: Path | None) -> None:
    """Judge triples. INPUTS are JSON lines with `filer`, `entity`, `role` and `context`."""
    from finatlas.loader.entities.relevance import TRIPLE_FIELDS, judge_rows
    from finatlas.loader.rows import read_rows

    print_json_lines(judge_rows(read_rows(inputs, TRIPLE_FIELDS), model))


@click.command()
@_data_argument
@training_options
@_validation_option
def train(data: tuple[Path, ...], output: Path, seed: int, base_model: str | None, validation: Path | None) -> None:
    """Learn to rank triples from rows with a `rating` (H, R, N, I) or a `label` (H+V, H, R+V, R, N, I)."""
    from finatlas.training.relevance import read_examples, train_relevance

    examples = read_examples(data, validation)
    with ProgressBars() as progress:
        train_relevance(examples, output, seed, base_model, progress)
    click.echo(f"Learned from {len(examples)} triples. Use the model with --model {output}.", err=True)


@click.command()
@_data_argument
@model_option
@_validation_option
@click.option("--folds", type=click.IntRange(2), help="Cross-validate by filing instead of scoring one model.")
@format_option
def evaluate(
    data: tuple[Path, ...], model: Path | None, validation: Path | None, folds: int | None, output_format: str
) -> None:
    """NDCG under the five gain tables of FEIII 2017, at 500 and by role, beside a random order's."""
    if model and folds:
        raise click.UsageError("--folds trains a model for each fold, so it cannot be used with --model.")
    from finatlas.training.relevance import evaluate_relevance, read_examples

    print_table(evaluate_relevance(read_examples(data, validation), model, folds), output_format)
