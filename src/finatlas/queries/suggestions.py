"""Near matches for a name that was not found."""

from collections.abc import Sequence

from finatlas.loader.languages.folding import fold


def near_matches(text: str, names: Sequence[str], folded: Sequence[str] | None = None, limit: int = 5) -> list[str]:
    """Misspellings first, then names that contain `text`. Put the likelier `names` first: ties keep their order."""
    from rapidfuzz import fuzz, process

    wanted, folded = fold(text), [fold(name) for name in names] if folded is None else folded
    close = [at for _, _, at in process.extract(wanted, folded, scorer=fuzz.ratio, score_cutoff=80, limit=limit)]
    containing = [at for at, name in enumerate(folded) if wanted in name][:limit]
    loose = [at for _, _, at in process.extract(wanted, folded, scorer=fuzz.ratio, score_cutoff=62, limit=limit)]
    return list(dict.fromkeys(names[at] for at in close + containing + loose))[:limit]
