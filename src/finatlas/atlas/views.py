"""`atlas.views`: the term network as Scenes, to draw, export and keep."""

import logging
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from finatlas.errors import NotFound, WrongCall
from finatlas.exports import svg
from finatlas.exports.files import Exportable, export
from finatlas.exports.scene import MOST_NODES, Scene, make_scene
from finatlas.loader.languages.folding import fold
from finatlas.queries.suggestions import near_matches
from finatlas.queries.themes import find_themes
from finatlas.workspace.decisions import Decision
from finatlas.workspace.slices import EVERYTHING, Slice

if TYPE_CHECKING:
    from finatlas.atlas import Atlas

Positions = Mapping[str, Sequence[float]]

SIZE = 40
COLOURINGS = {
    "theme": "the themes among these terms",
    "community": "communities of the whole graph",
    "concept": "ESG concepts",
    "term": "the chosen terms' communities",
}
_LANGUAGES = {"es": "Spanish", "en": "English", "fr": "French"}
_SPECK = 0.02  # a community this small beside the largest is a few terms from one paragraph
_CITED_TERMS, _CITED_LINKS = 3, 8  # passages for each chosen term; strongest links with a passage each


@dataclass(frozen=True)
class View:
    """What a writer chose for a figure: the arguments of `Views.community`."""

    terms: Sequence[str]
    within: Slice = EVERYTHING
    size: int = SIZE
    colour_by: str = "theme"
    hidden: Sequence[str] = ()
    positions: Positions = field(default_factory=dict)
    title: str | None = None


class Views:
    """In each scene `size` is the number of nodes, and `hidden` names some to leave out, by label or id."""

    def __init__(self, atlas: "Atlas") -> None:
        self.atlas = atlas

    def community(
        self,
        terms: str | Sequence[str],
        within: Slice = EVERYTHING,
        size: int = SIZE,
        colour_by: str = "theme",
        hidden: Collection[str] = (),
        positions: Positions | None = None,
        title: str | None = None,
    ) -> Scene:
        """The most central terms of a local community. Several `terms` share the figure evenly."""
        if not terms:
            raise WrongCall("Give one term at least.")
        found = [self.atlas.community(term, within) for term in ([terms] if isinstance(terms, str) else terms)]
        seeds = {each.seed: each for each in found}
        every = pl.concat(
            each.terms.drop("link").with_columns(
                rank=pl.int_range(pl.len()), size=_relative("centrality"), around=pl.lit(each.label)
            )
            for each in seeds.values()
        )
        every = every.with_columns(focus=pl.col("id").is_in(list(seeds)))
        every = every.with_columns(pl.col("around").unique(maintain_order=True).str.join(" and ").over("id"))
        every = every.sort("focus", "rank", descending=[True, False], maintain_order=True)
        every = every.unique("id", keep="first", maintain_order=True)
        nodes = every.head(max(_checked(size), len(seeds))).drop("rank")
        names = _listed([f"“{each.label}”" for each in seeds.values()])
        title = title or f"The {'community' if len(seeds) == 1 else 'communities'} of {names}"
        return self._terms(title, nodes, len(every), within, "centrality", colour_by, hidden, positions)

    def topics(
        self,
        text: str,
        within: Slice = EVERYTHING,
        size: int = SIZE + 10,
        at_most: int = 10,
        hidden: Collection[str] = (),
        title: str | None = None,
    ) -> Scene:
        """The most central terms of each topic around a text; a larger topic gets more of them."""
        every = self.atlas.topics(text, within, at_most).terms
        turn = pl.int_range(pl.len()) / pl.len().sqrt()
        nodes = every.with_columns(
            size=_relative("centrality").over("topic"),
            group=pl.format("{}. {}", "topic", pl.col("term").head(2).str.join(", ").over("topic")),
            focus=pl.col("id") == every.filter("matches").sort("frequency", "id")["id"].last(),
        )
        nodes = nodes.sort(~pl.col("focus"), turn.over("topic"), "topic").head(_checked(size)).drop("matches")
        title = title or f"Topics around “{text}”"
        return self._terms(title, nodes, len(every), within, "centrality within the topic", None, hidden)

    def group(
        self,
        community: str,
        within: Slice = EVERYTHING,
        size: int = SIZE,
        colour_by: str = "theme",
        hidden: Collection[str] = (),
        title: str | None = None,
    ) -> Scene:
        """The leading terms of one community of the whole graph."""
        every = self.atlas.communities.terms(community, within)
        labels = dict(self.atlas.communities.table()["id", "label"].iter_rows())
        title = title or f"Community: {labels.get(every['community'].first(), community)}"
        nodes = every.head(_checked(size)).with_columns(size="strength")
        return self._terms(title, nodes, len(every), within, "their links in the community", colour_by, hidden)

    def overview(
        self, within: Slice = EVERYTHING, size: int = SIZE, hidden: Collection[str] = (), title: str | None = None
    ) -> Scene:
        """A map of the largest communities."""
        every = self.atlas.communities.table(within)
        nodes = every.filter(_relative("size") >= _SPECK).head(_checked(size)).with_columns(terms="size")
        links, left_out = self.atlas.communities.links(within), _ids(hidden, nodes)
        if nodes["language"].n_unique() > 1:
            group, colours = nodes["language"].replace(_LANGUAGES), "languages"
        else:
            group, colours = (
                find_themes(nodes, links, left_out, names=1),
                "families of communities, named after the largest",
            )
        return make_scene(
            title or "The communities of terms",
            nodes.with_columns(group=group),
            links,
            caption=f"{_sentence(within)} Circles grow with the number of terms, and lines with the ties between "
            f"them. Colours are {colours}.",
            noun="communities",
            total=len(every),
            hidden=left_out,
        )

    def path(self, first: str, last: str, within: Slice = EVERYTHING, title: str | None = None) -> Scene:
        """The strongest path between two terms, from left to right."""
        steps = self.atlas.path(first, last, within)
        ids, labels = ([*steps[start], steps[end][-1]] for start, end in (("source", "target"), ("term", "next")))
        gap = (svg.INNER_WIDTH - 100) / len(steps)
        return make_scene(
            title or f"From “{labels[0]}” to “{labels[-1]}”",
            pl.DataFrame({"id": ids, "label": labels, "focus": [key in (ids[0], ids[-1]) for key in ids]}),
            steps.drop("term", "next").with_columns(label=pl.col("count").cast(pl.String)),
            caption=f"{_sentence(within)} The strongest path; each number counts the paragraphs that have both terms.",
            noun="terms",
            all_edges=True,
            positions={key: (50 + step * gap, 30 + step % 2 * 75) for step, key in enumerate(ids)},
            passages=lambda: steps.select(
                "document", "page", text="evidence", about=pl.format("{} and {}", "term", "next")
            ),
        )

    def export(self, content: Exportable, path: str | os.PathLike[str]) -> Path:
        """Save a scene, a chart or a table. The extension picks the format."""
        return export(content, Path(path))

    # Saved views

    def save(self, name: str, view: View) -> Decision:
        """Keep a view, in place of any of that name. Its nodes keep their places when the corpus changes."""
        if not name.strip():
            raise WrongCall("A view needs a name.")
        scene = self.scene(view)
        terms = [view.terms] if isinstance(view.terms, str) else view.terms
        ids = [self.atlas.term(term, view.within)["id"] for term in terms]
        kept = replace(view, terms=ids, hidden=list(view.hidden), positions=scene.positions)
        return self.atlas.decide("view.save", [" ".join(name.split())], asdict(kept))

    def delete(self, name: str) -> Decision:
        return self.atlas.decide("view.delete", [self._name(name)])

    def saved(self) -> dict[str, View]:
        """The saved views by name, in alphabetical order."""
        latest = {fold(decision.targets[0]): decision for decision in self.atlas.decisions("view")}
        return {each.targets[0]: _view(each.value) for _, each in sorted(latest.items()) if each.action == "view.save"}

    def load(self, name: str) -> View:
        return self.saved()[self._name(name)]

    def scene(self, view: str | View) -> Scene:
        """Draw a view, or the saved one of that name."""
        return self.community(**vars(self.load(view) if isinstance(view, str) else view))

    def _name(self, name: str) -> str:
        names = {fold(each): each for each in self.saved()}
        if (wanted := fold(" ".join(name.split()))) not in names:
            advice = f"Those saved are: {', '.join(names.values())}." if names else "Save one on the Figures page."
            raise NotFound("saved view", name, near_matches(name, list(names.values())), advice)
        return names[wanted]

    def _terms(
        self,
        title: str,
        nodes: pl.DataFrame,
        total: int,
        within: Slice,
        sized_by: str,
        colour_by: str | None,
        hidden: Collection[str],
        positions: Positions | None = None,
    ) -> Scene:
        """A scene of term rows. Without `colour_by` they bring their own `group`."""
        names = dict(self.atlas.communities.table()["id", "label"].iter_rows())
        nodes = nodes.rename({"term": "label"}).with_columns(pl.col("community").cast(pl.String).replace(names))
        links, left_out = self.atlas.links(nodes["id"], within), _ids(hidden, nodes)
        if colour_by:
            nodes = nodes.with_columns(group=self._groups(nodes, links, colour_by, left_out))
        visible = links.filter(~pl.col("source").is_in(left_out), ~pl.col("target").is_in(left_out))
        return make_scene(
            title,
            nodes.drop("around", strict=False),
            links,
            caption=f"{_sentence(within)} Circles grow with {sized_by}, and lines with how strongly two terms share "
            f"paragraphs (weighted PMI). Colours are {COLOURINGS.get(colour_by or '', 'topics')}.",
            noun="terms",
            total=total,
            hidden=left_out,
            positions=positions,
            passages=partial(self._passages, nodes, visible, within),
        )

    def _groups(self, nodes: pl.DataFrame, links: pl.DataFrame, colour_by: str, hidden: list[str]) -> pl.Series:
        if colour_by not in COLOURINGS or (colour_by == "term" and "around" not in nodes):
            raise WrongCall(f'These terms cannot be coloured by "{colour_by}". Choose theme, community or concept.')
        if colour_by == "concept":
            placed = self.atlas.graph.read("terms/concepts", taxonomy="esg").row(0)
            concepts = dict(zip(*placed, strict=True))
            return pl.Series([concepts.get(key) for key in nodes["id"]], dtype=pl.String)
        return (
            find_themes(nodes, links, hidden)
            if colour_by == "theme"
            else nodes["around" if colour_by == "term" else colour_by]
        )

    def _passages(self, nodes: pl.DataFrame, links: pl.DataFrame, within: Slice) -> pl.DataFrame:
        """Passages on the chosen terms, and then on the strongest links, each term's only once."""
        labels = dict(nodes["id", "label"].iter_rows())
        chosen = nodes.filter("focus") if "focus" in nodes and nodes["focus"].any() else nodes.head(1)
        subjects: list[tuple[tuple[str, ...], int]] = [((key,), _CITED_TERMS) for key in chosen["id"]]
        cited: set[str] = set()
        for pair in links["source", "target"].iter_rows():
            if len(cited) < 2 * _CITED_LINKS and cited.isdisjoint(pair):
                subjects.append((pair, 1))
                cited.update(pair)
        found = [
            self.atlas.passages(ids, within, limit).rows.with_columns(
                about=pl.lit(_listed([labels[key] for key in ids]))
            )
            for ids, limit in subjects
        ]
        return pl.concat(found).unique("id", keep="first", maintain_order=True) if found else pl.DataFrame()


def _view(saved: dict[str, Any]) -> View:
    return replace(View(**saved), within=Slice(**saved["within"]))


def _checked(size: int) -> int:
    if not 1 <= size <= MOST_NODES:
        raise WrongCall(f"A figure cannot have {size} nodes. Choose from 1 to {MOST_NODES}.")
    return size


def _relative(column: str) -> pl.Expr:
    return pl.col(column) / pl.col(column).max()


def _ids(names: Collection[str], nodes: pl.DataFrame) -> list[str]:
    known = {name: key for key, label in nodes["id", "label"].iter_rows() for name in (fold(label), key)}
    found = {name: known.get(name) or known.get(fold(name)) for name in ([names] if isinstance(names, str) else names)}
    for name in (name for name, key in found.items() if key is None):
        logging.getLogger(__name__).warning('"%s" is not in the figure, so there is nothing to hide.', name)
    return [key for key in found.values() if key]


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _sentence(within: Slice) -> str:
    described = str(within)
    return f"{described[0].upper()}{described[1:]}."
