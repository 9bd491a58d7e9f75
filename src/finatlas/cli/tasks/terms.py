"""`predict terms`, `train terms` and `evaluate terms`."""

from pathlib import Path
from typing import Any

import click

from finatlas.cli.options import FILE, FOLDER, format_option, inputs_argument, model_option, training_options
from finatlas.cli.output import ProgressBars, exit_on_failures, print_json_lines, print_table
from finatlas.errors import WrongCall

documents_option = click.option("--documents", type=FOLDER, help='The folder of the files that rows name in "file".')


@click.command("terms")
@inputs_argument
@model_option
def predict(inputs: tuple[Path, ...], model: Path | None) -> None:
    """List the terms of some documents, taken as one corpus, best first."""
    from finatlas.loader.ingest import read_documents
    from finatlas.loader.terms.vocabulary import extract_terms

    documents, failures = read_documents(inputs)
    if documents:
        print_json_lines(extract_terms(documents, model).iter_rows(named=True))
    exit_on_failures(failures)


@click.command("terms")
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--glossary", type=FILE, help="The term list that marks the documents. Default: the shipped glossary.")
@click.option(
    "--method",
    type=click.Choice(["fast", "transformer"], case_sensitive=False),
    help="Default: fast, or transformer if --base-model is given.",
)
@training_options
@documents_option
@click.option("--no-encoder", is_flag=True, help="Fast, on annotated files: do without the sentence encoder.")
@click.option("--epochs", type=click.FloatRange(0, min_open=True), help="Transformer: the most passes. Default: 10.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="Transformer: stop after so long.")
@click.option("--max-words", type=click.IntRange(1), help="Transformer: use a random sample of this size.")
@click.option("--learning-rate", type=click.FloatRange(0, min_open=True), help="Transformer. Default: 5e-5.")
def train(
    data: tuple[Path, ...],
    glossary: Path | None,
    method: str | None,
    output: Path,
    seed: int,
    documents: Path | None,
    no_encoder: bool,
    **tuning: Any,
) -> None:
    """Train a term extractor on annotated JSON lines, or on documents marked by a term list."""
    from finatlas.training.terms.tagger import BASE_MODEL
    from finatlas.training.terms.train import train_scorer, train_transformer
    from finatlas.training.transformer import Settings

    given = {name: value for name, value in tuning.items() if value is not None}
    with ProgressBars() as progress:
        if method == "transformer" or (method is None and "base_model" in given):
            max_words = given.pop("max_words", None)
            settings = Settings(given.pop("base_model", BASE_MODEL), seed, **given)
            report = train_transformer(
                data, output, settings, glossary, documents_folder=documents, max_words=max_words, progress=progress
            ).row()
        elif given:
            raise WrongCall(f"--{min(given).replace('_', '-')} is only for --method transformer.")
        else:
            report = train_scorer(
                data,
                output,
                glossary,
                documents_folder=documents,
                seed=seed,
                use_encoder=not no_encoder,
                progress=progress,
            )
    print_json_lines([{"model": str(output), **report}])


@click.command("terms")
@click.argument("data", nargs=-1, required=True, type=FILE)
@model_option
@documents_option
@format_option
def evaluate(data: tuple[Path, ...], model: Path | None, documents: Path | None, output_format: str) -> None:
    """Compare the terms extracted from each annotated file with its labels."""
    import polars as pl

    from finatlas.training.terms.data import read_annotated
    from finatlas.training.terms.evaluation import evaluate_terms

    files = [read_annotated(path, documents) for path in data]
    print_table(
        pl.DataFrame([{"file": each.name, **evaluate_terms(each, model).row()} for each in files]), output_format
    )
