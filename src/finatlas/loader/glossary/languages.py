"""The languages of a glossary, as its author named them or left them unsaid."""

import logging
import re
from collections.abc import Sequence

from finatlas.errors import UnreadableFile
from finatlas.loader.glossary.entries import Entry, add_note, add_text
from finatlas.loader.languages.folding import LANGUAGES, fold

UNSTATED = "und"

_NAMES = {
    "es": "spanish espanol castellano espagnol spa esp",
    "en": "english ingles anglais eng",
    "fr": "french frances francais fra fre",
    "de": "german aleman allemand deutsch",
    "it": "italian italiano italien",
    "pt": "portuguese portugues portugais",
    "ca": "catalan catala",
    "eu": "basque euskera euskara",
    "gl": "galician gallego galego",
    "nl": "dutch neerlandes neerlandais",
}
# Not "id" or "no", which as a column's header hardly ever mean Indonesian or Norwegian.
_OTHER_CODES = "ar bg cs da el et fi ga hr hu is ja ko la lt lv mt pl ro ru sk sl sv tr uk zh"
CODES = {name: code for code, names in _NAMES.items() for name in (code, *names.split())}
CODES |= {code: code for code in _OTHER_CODES.split()}

_TAG = re.compile(r"([a-z]{2,3})(?:-[a-z0-9]{1,8})*")
_COMMON_ENOUGH = 2.0  # mean Zipf frequency; that of words from another language is near 1


def language_of(name: str) -> str | None:
    """ "Español", "ES" and "es_MX" are all "es". The tag of a language that the graph lacks stays whole."""
    tag = fold(name).replace("_", "-")
    match = _TAG.fullmatch(tag)
    if match and CODES.get(match[1]) in LANGUAGES:
        return CODES[match[1]]
    return CODES.get(tag) or (tag if match else None)


def settle_language(name: str, entries: Sequence[Entry], language: str | None) -> None:
    """Move what has no stated language to `language`, or to the one that its terms are commonest in."""
    unstated = [entry for entry in entries if UNSTATED in entry.wordings]
    terms = [term for entry in unstated for term in entry.wordings[UNSTATED].terms]
    if terms and language is None:
        language = _guess(name, terms)
    for entry in unstated:
        old = entry.wordings.pop(UNSTATED)
        if language is None or not old.terms:
            continue
        new = entry.wordings.setdefault(language, old)
        if new is not old:
            for term in old.terms:
                new.add_term(term)
            for field in ("definition", "source", "context"):
                add_text(new, field, getattr(old, field) or "")
            for note, value in old.notes.items():
                add_note(new, note, value)
            new.status = new.status or old.status


def _guess(name: str, terms: list[str]) -> str:
    from wordfreq import zipf_frequency

    words = re.findall(r"[^\W\d_]+", " ".join(terms[:: len(terms) // 1000 + 1])) or [""]
    means = {each: sum(zipf_frequency(word, each) for word in words) / len(words) for each in LANGUAGES}
    best = max(LANGUAGES, key=means.__getitem__)
    if means[best] < _COMMON_ENOUGH:
        raise UnreadableFile(name, "it does not say which language its terms are in. Give it with --language.")
    message = '%s does not name the language of its terms; they are read as "%s". --language sets another.'
    logging.getLogger(__name__).info(message, name, best)
    return best
