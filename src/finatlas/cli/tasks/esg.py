"""`predict`, `train` and `evaluate` for ESG sentences."""

import logging
from pathlib import Path

import click

from finatlas.cli.options import FILE, format_option, inputs_argument, model_option, settle_method, training_options
from finatlas.cli.output import ProgressBars, print_json_lines, print_table
from finatlas.errors import WrongCall

log = logging.getLogger(__name__)

_POSITIVE = click.FloatRange(0, 1e6, min_open=True)
_data_argument = click.argument("data", nargs=-1, required=True, type=FILE)
_label_option = click.option(
    "--label",
    type=click.Choice(["environmental", "social", "governance", "sustainable"], case_sensitive=False),
    help="What a true `label` means. Default: the pillar in the file's name, or else sustainable.",
)


@click.command("esg")
@inputs_argument
@model_option
def predict(inputs: tuple[Path, ...], model: Path | None) -> None:
    """Flag sentences as environmental, social, governance and sustainable (any ESG factor).

    INPUTS are JSON lines, a JSON array or a table, with `text` or `sentence` in Spanish, English or French.
    """
    from finatlas.loader.esg.rows import flag_rows, read_sentence_rows

    print_json_lines(flag_rows(read_sentence_rows(inputs), model))


@click.command("esg")
@_data_argument
@training_options
@_label_option
@click.option("--method", type=click.Choice(["fast", "transformer"]), help="Default: fast, without --base-model.")
@click.option("--from-scratch", is_flag=True, help="Fast: learn from DATA alone, not on top of the shipped model.")
@click.option("--epochs", type=_POSITIVE, help="Transformer: at most so many.  [default: 4]")
@click.option("--minutes", type=_POSITIVE, help="Transformer: stop after so long, and keep the best model.")
@click.option("--learning-rate", type=_POSITIVE, help="Transformer.  [default: 5e-5]")
def train(
    data: tuple[Path, ...],
    output: Path,
    seed: int,
    base_model: str | None,
    label: str | None,
    method: str | None,
    from_scratch: bool,
    **schedule: float | None,
) -> None:
    """Train a classifier of ESG sentences. Labels that DATA lacks stay with the shipped model.

    DATA is as for `predict esg`, with truth values under any of environmental, social, governance and sustainable,
    or with `label`: 1 or 0, or FinSim4's sustainable or unsustainable. Rows whose `split` is test are left out.
    """
    from finatlas.training.esg import examples, fast, transformer

    method, given = settle_method(method, base_model, schedule)
    if method == "transformer" and from_scratch:
        raise WrongCall("--from-scratch is for --method fast. A transformer always starts from its base model.")
    rows = examples.without_test_rows(examples.read_examples(data, label))
    if method == "fast":
        fast.train_fast(rows, output, from_scratch=from_scratch)
    else:
        with ProgressBars() as progress:
            settings = transformer.default_settings(base_model, seed=seed, **given)
            outcome = transformer.train_transformer(rows, output, settings, progress)
        if outcome.score is not None:
            log.info("Best mean macro F1 on the sentences held back: %.3f.", outcome.score)
    log.info("Saved the model in %s. Use it with --model.", output)


@click.command("esg")
@_data_argument
@model_option
@_label_option
@click.option("--split", help="Only the rows with this `split`, such as test.")
@format_option
def evaluate(
    data: tuple[Path, ...], model: Path | None, label: str | None, split: str | None, output_format: str
) -> None:
    """Score a model, by default the shipped one: accuracy and macro F1 for each label. DATA is as for `train esg`."""
    from finatlas.loader.esg.classifier import SHIPPED, load_model
    from finatlas.training.esg.evaluation import evaluate_esg
    from finatlas.training.esg.examples import in_split, read_examples

    examples = in_split(read_examples(data, label), split)
    print_table(evaluate_esg(examples, load_model(model or SHIPPED)), output_format)
