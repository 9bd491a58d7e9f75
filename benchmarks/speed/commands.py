"""Each command from the shell, with the database up. The best of three runs, or one run of a slow one."""

import json

from benchmarks.speed import Bench, finatlas, report
from finatlas.atlas.core import SAMPLE


def measure(bench: Bench) -> None:
    _time("--help", ["--help"])
    for size, folder in bench.workspaces():
        report(f"{size}: status --start, cold", finatlas("status", "--start", workspace=folder))
        for command in _reading(bench):
            _time(f"{size}: {' '.join(command).replace(str(bench.work), '')}", command, folder)
    rows = bench.work / "rows.jsonl"
    row = {"term": "carbon offsets", "text": "We cut our emissions.", "filer": "A", "entity": "B", "role": "trustee"}
    rows.write_text(f"{json.dumps(row | {'context': 'B acts as trustee for A.'})}\n" * 100, encoding="utf-8")
    inputs = {
        "one short contract": SAMPLE / "documents/barataria-contrato-mantenimiento-2024.md",
        "a 367-page PDF": bench.documents / "sec-offerings-8k/bear-stearns-2006-he1-pooling-servicing.pdf",
    }
    for name, file in inputs.items():
        for command in (*(["predict", task] for task in ("sentences", "terms", "roles", "clauses")), ["anonymise"]):
            _time(f"{' '.join(command)}, {name}", [*command, file])
    for task in ("concepts", "esg", "relevance"):
        _time(f"predict {task}, 100 rows", ["predict", task, rows])


def _reading(bench: Bench) -> list[list[str]]:
    term = "credit risk"
    return [
        *([name] for name in ("documents", "terms", "communities", "statistics", "roles", "clauses")),
        *([name, term] for name in ("search", "community", "topics", "trend")),
        ["search", term, "--passages"],
        ["community", term, "--sector", "bank"],
        ["path", term, "net debt"],
        ["compare", "--sector", "bank"],
        ["cypher", "MATCH (t:Term) RETURN count(t)"],
        *(["export", "--term", term, "--output", f"{bench.work}/out.{kind}"] for kind in ("svg", "pdf", "docx")),
        ["glossary", "export", f"{bench.work}/out.tbx"],
        ["taxonomy", "export", f"{bench.work}/out.csv"],
    ]


def _time(name: str, command: list, workspace=None) -> None:
    runs = [finatlas(*command, workspace=workspace)]
    runs += [finatlas(*command, workspace=workspace) for _ in range(2 if runs[0].seconds < 1 else 0)]
    report(name[:57], min(runs, key=lambda run: run.seconds))
