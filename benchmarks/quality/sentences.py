"""The sentence tagger on MultiLegalSBD by cross-validation, beside the rules, pysbd and sentencex."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.quality import Figure
from finatlas.loader.sentences.tagger import RuleTagger
from finatlas.loader.sentences.words import Boundaries, WordList
from finatlas.training.sentences import Example, evaluate, fit, read_examples, score

LANGUAGES = ("en", "fr", "es")
FOLDS = 4


def measure(shared: Path) -> Iterable[Figure]:
    folder = shared / "data/labelled/multilegal_sbd"
    data = {language: read_examples([folder / f"test_{language}.jsonl"]) for language in LANGUAGES}
    # A text is tagged by the model that saw the other folds of all three languages.
    taggers = [
        fit([example for texts in data.values() for at, example in enumerate(texts) if at % FOLDS != fold])
        for fold in range(FOLDS)
    ]
    for form, shape in (("text as published", lambda example: example), ("bare word list", Example.bare)):
        for language, texts in data.items():
            folds = [[shape(example) for example in texts[fold::FOLDS]] for fold in range(FOLDS)]
            examples = [example for fold in folds for example in fold]
            tagged = [
                b for tagger, fold in zip(taggers, folds, strict=True) for b in tagger.tag([e.text for e in fold])
            ]
            scores = score(tagged, examples)
            peers = {name: _peer_f1(split, language, examples) for name, split in _PEERS.items()}
            others = peers | {"default rules": evaluate(RuleTagger(), examples).mean_f1}
            yield Figure(
                f"sentence tagger, {language}, {form}, mean F1",
                scores.mean_f1,
                round(max(peers.values()), 3),
                ", ".join(f"{name} {value:.3f}" for name, value in others.items()),
                f"begin {scores.begin.f1:.3f}, end {scores.end.f1:.3f}; {FOLDS} folds, which also guided the features",
            )


def _pysbd(language: str, text: str) -> list[str]:
    import pysbd

    return pysbd.Segmenter(language=language, clean=False).processor(text).process()


def _sentencex(language: str, text: str) -> list[str]:
    import sentencex

    return list(sentencex.segment(language, text))


_PEERS = {"pysbd": _pysbd, "sentencex": _sentencex}


def _peer_f1(split: Callable[[str, str], list[str]], language: str, examples: Sequence[Example]) -> float:
    return score([_locate(example.text, split(language, example.text.text)) for example in examples], examples).mean_f1


def _locate(text: WordList, sentences: list[str]) -> Boundaries:
    """Find each sentence in the text, whatever was done to its white space."""
    solid = "".join(text.words)
    word_of = np.repeat(np.arange(len(text.words)), [len(word) for word in text.words])
    firsts, lasts, at = [], [], 0
    for sentence in filter(None, ("".join(sentence.split()) for sentence in sentences)):
        if (start := solid.find(sentence, at, at + len(sentence) + 5000)) >= 0:
            at = start + len(sentence)
            firsts.append(word_of[start])
            lasts.append(word_of[at - 1])
    return text.flag(firsts, lasts)
