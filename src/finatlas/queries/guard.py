"""What keeps the Cypher console read-only on a server that has no roles.

A READ transaction stops writes to the graph, but not LOAD CSV, GDS's catalogue or administration. So the query's
tokens and its plan are checked too, and whatever is not known to be harmless is refused.
"""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from finatlas.errors import FinatlasError

if TYPE_CHECKING:
    from neo4j import Session

_TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\r\n]*|/\*.*?(?:\*/|\Z))
      | (?P<text>'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?)
      | `(?P<quoted>(?:[^`]|``)*)`?
      | (?P<word>\w+)
      | (?P<mark>.)""",
    re.VERBOSE | re.DOTALL,
)
# Neo4j decodes these everywhere, before it looks for quotes, so one can hide a quote or a name from a tokeniser.
_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*\\u([0-9a-fA-F]{4})?")

_HARMLESS = re.compile(
    r"""db\.(labels|relationshipTypes|propertyKeys|ping|nameFromElementId)
      | db\.schema\.(visualization|nodeTypeProperties|relTypeProperties)
      | db\.index\.fulltext\.(queryNodes|queryRelationships|listAvailableAnalyzers)
      | gds\.(version|list|graph\.list|graph\.exists|util\.\w+|similarity\.\w+)
      | gds\.(?!graph\.|model\.|debug\.|beta\.|alpha\.)[\w.]+\.(stream|stats)(\.estimate)?
      | (date|datetime|localdatetime|localtime|time|duration|point)\.\w+ | vector\.similarity\.\w+""",
    re.VERBOSE | re.IGNORECASE,
)
_LISTINGS = ("ShowIndexes", "ShowConstraints", "ShowProcedures", "ShowFunctions")


class RefusedQuery(FinatlasError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"The query was refused, since the console is read-only and {reason}. "
            "For full access, connect another Bolt client: `finatlas status` says how."
        )


def check(session: "Session", query: str, parameters: Mapping[str, Any]) -> None:
    """Raises RefusedQuery, or the server's own error for a query that does not compile."""
    check_text(query)
    summary = session.run(f"EXPLAIN {_without_modes(query)}", dict(parameters)).consume()
    if summary.query_type != "r" or summary.plan is None:
        raise RefusedQuery("it would change the graph, its schema or the server")
    for operator, details in _operators(summary.plan):
        if operator == "LoadCSV":
            raise RefusedQuery("LOAD CSV reaches outside the graph")
        if operator.startswith(("Terminate", "Transaction", "Show")) and operator not in _LISTINGS:
            raise RefusedQuery("it is a command for administrators")
        if operator == "ProcedureCall":
            _check_call(details.partition("(")[0])


def check_text(query: str) -> None:
    """Check each dotted name that is called: functions do not show in a plan, and `gds.graph.project` is also one."""
    name = ""
    for token in _TOKEN.finditer(query):
        part, mark = token["word"] or token["quoted"], token["mark"]
        for escape in _ESCAPE.finditer(token[0]):
            if not token["text"] or int(escape[1] or "0", 16) < 0xA0:
                raise RefusedQuery("a \\u escape could hide what it does; type the character itself")
        if mark and (mark == "\\" or not " " < mark <= "~"):
            raise RefusedQuery(f"the character U+{ord(mark):04X} could hide what it does; put it in quotes")
        if mark == "(" and "." in name[:-1] and not name[0].isdigit() and not name.endswith("."):
            _check_call(name)
        if part is not None:
            name = name + part if name.endswith(".") else part
        elif not token["blank"]:
            name = name + "." if mark == "." and name and not name.endswith(".") else ""


def _check_call(name: str) -> None:
    if not _HARMLESS.fullmatch(name):
        raise RefusedQuery(f"{name} is not among the procedures and functions that are known to change nothing")


def _without_modes(query: str) -> str:
    """Without its own EXPLAIN or PROFILE, which cannot follow ours."""
    for token in _TOKEN.finditer(query):
        word = (token["word"] or "").upper()
        if word in ("EXPLAIN", "PROFILE"):
            return query[: token.start()] + query[token.end() :]
        if word in ("MATCH", "OPTIONAL", "RETURN", "WITH", "UNWIND", "CALL") or token["mark"] not in (None, "=", "."):
            break
    return query


def _operators(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield plan["operatorType"].partition("@")[0], str(plan.get("args", {}).get("Details", ""))
    for child in plan.get("children", ()):
        yield from _operators(child)
