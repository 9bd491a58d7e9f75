"""The `finatlas` command. A subcommand's module is imported only when it runs, so that `--help` is instant."""

import logging
import sys
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from finatlas.errors import FinatlasError, WrongCall

# name: (module under finatlas.cli, summary). The module holds a click command of that name.
COMMANDS = {
    "demo": ("serving", "Build the sample corpus and open the dashboard."),
    "add": ("corpus", "Add documents and bring the graph up to date."),
    "remove": ("corpus", "Remove documents and bring the graph up to date."),
    "documents": ("corpus", "List the documents."),
    "apply": ("corpus", "Rebuild the graph with the decisions that are waiting."),
    "decisions": ("corpus", "List the decisions in force."),
    "undo": ("corpus", "Take a decision back."),
    "serve": ("serving", "Open the dashboard."),
    "status": ("serving", "Show the state of the workspace and how to connect to its database."),
    "stop": ("serving", "Stop the database and the dashboard."),
    "terms": ("explore", "List the terms."),
    "search": ("explore", "Find terms, or passages."),
    "community": ("explore", "Show the local community of a term."),
    "topics": ("explore", "Group the terms around a text into topics."),
    "communities": ("explore", "List the communities of the whole graph."),
    "statistics": ("explore", "Describe the term network."),
    "path": ("explore", "Show the strongest path between two terms."),
    "compare": ("comparison", "Compare two slices of the corpus."),
    "trend": ("comparison", "Count terms or concepts by company and year."),
    "roles": ("entities", "List who holds which role for whom."),
    "entities": ("entities", "List, merge and identify organisations."),
    "clauses": ("clauses", "List the clauses of the contracts."),
    "cypher": ("cypher", "Run a read-only Cypher query."),
    "export": ("export", "Save a subgraph as a figure, a table or a network file."),
    "review": ("review", "Review terms through a spreadsheet."),
    "glossary": ("glossary", "Import or export a glossary."),
    "taxonomy": ("taxonomy", "Import or export a taxonomy."),
    "anonymise": ("anonymise", "Print a document with its personal data replaced."),
}

# name: (module under finatlas.cli.tasks, summary). The module holds the commands `predict`, `train` and `evaluate`.
TASKS = {
    "sentences": ("sentences", "Sentence boundaries."),
    "terms": ("terms", "Financial terms."),
    "concepts": ("concepts", "The place of terms in the ESG taxonomy."),
    "esg": ("esg", "Environmental, social and governance sentences."),
    "roles": ("roles", "Organisations and their roles."),
    "relevance": ("relevance", "Relevance and validation of role triples."),
    "clauses": ("clauses", "Contract clauses."),
}


class LazyGroup(click.Group):
    """A group that knows its commands' summaries without importing them."""

    def __init__(self, name: str, package: str, lazy: Mapping[str, tuple[str, str]], **options: Any) -> None:
        super().__init__(name, **options)
        self.package, self.lazy = package, lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.lazy, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.lazy:
            return super().get_command(ctx, cmd_name)
        module = import_module(f"{self.package}.{self.lazy[cmd_name][0]}")
        return getattr(module, cmd_name if self.name == "finatlas" else str(self.name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(name, summary) for name, (_, summary) in self.lazy.items()]
        with formatter.section("Commands"):
            formatter.write_dl(rows + [(name, command.help or "") for name, command in self.commands.items()])


_TRAINABLE = TASKS | {
    "roles": ("relevance", "The same as relevance: triples are found by rules, and judged by a model.")
}

finatlas = LazyGroup(
    "finatlas",
    "finatlas.cli",
    COMMANDS,
    help="Turn financial documents into a Neo4j knowledge graph, and explore it.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    commands=[
        LazyGroup("predict", "finatlas.cli.tasks", TASKS, help="Run one extractor without a database."),
        LazyGroup("train", "finatlas.cli.tasks", _TRAINABLE, help="Train a model of your own."),
        LazyGroup("evaluate", "finatlas.cli.tasks", TASKS, help="Score a model on labelled data."),
    ],
)
click.version_option(package_name="finatlas")(finatlas)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)  # looked up late: a progress bar redirects it


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    log = logging.getLogger("finatlas")
    log.setLevel(logging.INFO)
    log.addHandler(_Messages())
    log.propagate = False
    try:
        finatlas(prog_name="finatlas")
    except (FinatlasError, OSError) as error:
        is_full = "No space left" in str(error)
        click.echo(f"Error: {error}" + ". Nothing was lost: free some space and run it again." * is_full, err=True)
        sys.exit(2 if isinstance(error, WrongCall) else 1)
