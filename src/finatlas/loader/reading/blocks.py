"""What every format's reader gives, before the step that all formats share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from finatlas.loader.record import Profile

PAGE_BREAK = "\f"  # takes no room: it may stand in the middle of a word


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph as the file has it.

    Line ends may stay in `text`, since they tell which hyphens to mend. The start of a next page is given
    by its offset in `page_breaks`, or by a PAGE_BREAK in the text.
    """

    text: str
    kind: str = "prose"  # one of record.PARAGRAPH_KINDS
    page: int | None = None
    page_breaks: tuple[int, ...] = ()


@dataclass(frozen=True)
class Content:
    blocks: list[Block]
    stated: Profile = field(default_factory=Profile)  # what a header or the file's properties say
    warnings: list[str] = field(default_factory=list)
    complete: bool = True
    furniture: Sequence[str] = ()  # running headers that are not among the blocks; they often name the company
