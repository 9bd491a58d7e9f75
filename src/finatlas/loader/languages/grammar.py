"""What the term extractor needs to know of a language. Each language fills it in, in a module of its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from importlib import import_module
from typing import NamedTuple

from finatlas.errors import WrongCall
from finatlas.loader.languages.folding import LANGUAGES


class Kind(IntEnum):
    """A word's part in a term. Terms start and end on the open kinds, NOUN and after."""

    BREAK = 0  # punctuation, and the edge of a paragraph or cell
    COMMA = 1
    NUMBER = 2
    ARTICLE = 3
    DETERMINER = 4
    OF = 5
    PREPOSITION = 6  # those that may stand inside a term
    CONJUNCTION = 7
    BEFORE_VERB = 8  # subject pronouns and modals: the next word is a verb
    VERB = 9  # auxiliaries and forms that can only be verbs
    FUNCTION = 10  # all other function words, and adverbs
    NAME = 11  # places, months, currencies, titles, legal forms and well-known bodies
    NOUN = 12  # or any word that gives no sign of being something else
    ADJECTIVE = 13
    PARTICIPLE = 14
    GERUND = 15
    INFINITIVE = 16
    VAGUE = 17  # modifiers that judge or point rather than classify: "main", "new"
    GENERAL = 18  # nouns that any text uses: "way", "aspect"


LINKS = (Kind.OF, Kind.PREPOSITION, Kind.CONJUNCTION)


class Relatives(NamedTuple):
    """Spellings that a word would have in other roles. How common they are tells a noun from an adjective or a verb."""

    plural: str
    adverb: str
    adjective: str  # the other gender, or the comparative
    verb: str


@dataclass(frozen=True)
class Grammar:
    head_first: bool  # "deuda neta" against "net debt"
    words: Mapping[Kind, str]  # lower case, separated by spaces
    endings: Mapping[Kind, tuple[str, ...]]  # the kinds of the words not listed; the first match counts
    frames: str  # heads that make a term of what they govern: "modelo de prevención de riesgos legales"
    noun_endings: tuple[str, ...]
    spellings: Mapping[str, str]  # in keys, without accents
    idioms: str  # and names, separated by commas; a term inside one is no mention: "tener en cuenta"
    stem: Callable[[str, str], str]  # the key of a word, given with and without its accents
    relatives: Callable[[str], Relatives]
    masculine: Callable[[str], str] = str  # of the key of a job title: "consejera delegada"; other keys stay

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {word: kind for kind, words in reversed(list(self.words.items())) for word in words.split()}

    @cached_property
    def _endings(self) -> list[tuple[Kind, tuple[str, ...], bool]]:
        """With whether the kind has a plural. Verbs and adverbs have none: "deberes" is a noun."""
        inflected = (Kind.NOUN, Kind.ADJECTIVE, Kind.PARTICIPLE) if self.head_first else ()
        return [(kind, endings, kind in inflected) for kind, endings in self.endings.items()]

    def kind_of(self, word: str) -> Kind:
        """The kind of a lower-case token, from the lists or else from its ending."""
        if (kind := self.kinds.get(word.replace("’", "'"))) is not None:
            return kind
        if not word[0].isalpha():
            return Kind.NUMBER if word[0].isdigit() else Kind.COMMA if word == "," else Kind.BREAK
        if "-" in word and all(self.kinds.get(part) == Kind.NAME for part in word.split("-")):
            return Kind.NAME  # "enero-septiembre"
        singular = word.removesuffix("es" if word.endswith("ales") and self.head_first else "s")
        for kind, endings, inflects in self._endings if len(word) > 4 else ():
            if (singular if inflects else word).endswith(endings):
                return kind
        return Kind.NOUN


@cache
def grammar_of(language: str) -> Grammar:
    if language not in LANGUAGES:
        raise WrongCall(f'Terms are not found in the language "{language}". Choose one of {", ".join(LANGUAGES)}.')
    return import_module(f"finatlas.loader.languages.{language}").GRAMMAR
