"""`predict roles` and `evaluate roles`."""

from pathlib import Path

import click

from finatlas.cli.options import FILE, FOLDER, format_option, inputs_argument, model_option
from finatlas.cli.output import exit_on_failures, print_json_lines, print_table


@click.command()
@inputs_argument
@model_option
def predict(inputs: tuple[Path, ...], model: Path | None) -> None:
    """Find who holds which role for each document's filer: one JSON line for each piece of evidence.

    A --model comes from `train relevance`.
    """
    from finatlas.loader.entities.prediction import predict_roles
    from finatlas.loader.ingest import read_documents

    documents, failures = read_documents(inputs)
    print_json_lines(predict_roles(documents, model))
    exit_on_failures(failures)


@click.command()
@click.argument("data", nargs=-1, required=True, type=FILE)
@click.option("--documents", type=FOLDER, help="The folder that the labels' file names start from.")
@model_option
@format_option
def evaluate(data: tuple[Path, ...], documents: Path | None, model: Path | None, output_format: str) -> None:
    """Score (entity, role) pairs per document. DATA is JSON lines with `file` and `roles`."""
    from finatlas.training.roles import evaluate_roles

    print_table(evaluate_roles(data, documents, model), output_format)
