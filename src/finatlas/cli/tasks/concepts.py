"""`predict`, `train` and `evaluate` for the placement of terms."""

from pathlib import Path

import click

from finatlas.cli.options import FILE, format_option, inputs_argument, model_option, training_options
from finatlas.cli.output import ProgressBars, print_json_lines, print_table, say

data_argument = click.argument("data", nargs=-1, required=True, type=FILE)


@click.command("concepts")
@inputs_argument
@model_option
def predict(inputs: tuple[Path, ...], model: Path | None) -> None:
    """Place terms. INPUTS are JSON rows with `term`.

    Each row comes back with `predicted`, the best three of FinSim4-ESG's 24 concepts, and `placement`, its concept in
    the full ESG taxonomy or null, with a `score`, the `nearest` seeds, and its `finance` concept.
    """
    from finatlas.loader.concepts.prediction import predict_concepts
    from finatlas.loader.rows import read_rows

    rows = read_rows(inputs, {"term": str})
    found = predict_concepts([row["term"] for row in rows], model).iter_rows(named=True)
    # A row keeps its own fields, such as the `score` that `predict terms` gave it.
    answers = ("predicted", "placement")
    print_json_lines(
        {**row, **new, **row, **{key: new[key] for key in answers}} for row, new in zip(rows, found, strict=True)
    )


@click.command("concepts")
@data_argument
@training_options
@click.option("--seeds/--no-seeds", default=True, help="For ESG concepts, whether to learn from the shipped seeds too.")
def train(data: tuple[Path, ...], output: Path, seed: int, base_model: str | None, seeds: bool) -> None:
    """Train a classifier of terms, for the ESG concepts or any others.

    DATA is JSON rows with `term` and `concept` (or `label`), as in the FinSim tasks, or a table with those columns.
    """
    from finatlas.training.concepts import read_labelled, train_concepts

    labelled = read_labelled(data)
    with ProgressBars() as progress:
        model = train_concepts(labelled, output, base_model=base_model, seed=seed, with_seeds=seeds, progress=progress)
    say(f"Saved a model of {len(model.concepts)} concepts in {output}. Use it with --model.")


@click.command("concepts")
@data_argument
@model_option
@format_option
def evaluate(data: tuple[Path, ...], model: Path | None, output_format: str) -> None:
    """Score a model, by default the shipped one: accuracy and mean rank, beside the two baselines of FinSim4-ESG.

    DATA is as for `train concepts`. A row may list several acceptable `concepts`.
    """
    from finatlas.training.concepts import evaluate_concepts, read_labelled

    print_table(evaluate_concepts(read_labelled(data), model), output_format)
    say("Published on FinSim4-ESG's own test set: baselines 0.46 / 2.28 and 0.74 / 1.52; best system 0.85 / 1.26.")
