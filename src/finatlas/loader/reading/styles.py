"""The little CSS that reading needs: emphasis, size, position and page breaks."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

_SIMPLE_SELECTOR = re.compile(r"[.#][\w-]+$")
_LENGTH = re.compile(r"(-?[0-9]*\.?[0-9]+)(px|pt|em|rem|in|cm|mm)?(?![0-9%.])")
_POINTS = {"px": 0.75, "pt": 1, "em": 12, "rem": 12, "in": 72, "cm": 28.35, "mm": 2.835, None: 0.75}
_BOLD = re.compile(r"bold|\b[6-9]00\b")


@dataclass(frozen=True, slots=True)
class Style:
    emphasised: bool | None  # None: as the parent
    size: float | None
    hidden: bool
    raised: bool
    block: bool | None
    absolute: bool
    top: float | None  # grows down the page
    break_before: bool
    break_after: bool


class Styles:
    """Rules that end in a class or an id, and the `style` attribute. The cascade is taken to be their order."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._rules: dict[str, str] = {}
        self._known: dict[tuple[str, str], Style] = {}
        for sheet in tree.css("style"):
            for rule in sheet.text().split("}"):
                selectors, _, body = rule.rpartition("{")
                for selector in selectors.split(","):
                    if found := _SIMPLE_SELECTOR.search(selector.strip()[-100:]):
                        self._rules[found[0]] = f"{self._rules.get(found[0], '')[-2000:]};{body}"

    def of(self, attributes: dict[str, str | None]) -> Style:
        own = f"{self._rules.get('#' + (attributes.get('id') or ''), '')};{attributes.get('style') or ''}"
        key = (attributes.get("class") or "", own)
        if key not in self._known:
            shared = ";".join(self._rules.get(f".{name}", "") for name in key[0].split())
            self._known[key] = _parse(_declarations(shared), _declarations(own))
        return self._known[key]


def _declarations(css: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in css.lower().split(";"))
    return {name.strip(): value.strip() for name, _, value in pairs}


def _parse(shared: dict[str, str], own: dict[str, str]) -> Style:
    css = shared | own
    font = " ".join(css.get(name, "") for name in ("font-weight", "font-style", "text-decoration", "font"))
    top, bottom = _points(css.get("top")), _points(css.get("bottom"))
    display = css.get("display", "")
    return Style(
        emphasised=bool(_BOLD.search(font) or "italic" in font or "underline" in font) or None,
        size=_points(css.get("font-size")),
        # Style sheets also hide the tabs and pages that a script shows later, so only the element's own rule counts.
        hidden=own.get("display", "").startswith("none"),
        raised=css.get("vertical-align") == "super" or (css.get("position") == "relative" and (top or 0) < -1.5),
        block={"block": True, "inline": False}.get(display),
        absolute=css.get("position") == "absolute",
        top=top if top is not None or bottom is None else -bottom,
        break_before=css.get("page-break-before") == "always" or css.get("break-before") == "page",
        break_after=css.get("page-break-after") == "always" or css.get("break-after") == "page",
    )


def _points(value: str | None) -> float | None:
    found = _LENGTH.match(value or "")
    return float(found[1]) * _POINTS[found[2]] if found else None
