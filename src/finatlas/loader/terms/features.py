"""The numbers by which a candidate is judged. None names a word, so a model carries over to other domains."""

from dataclasses import dataclass

import numpy as np

from finatlas.loader.languages.folding import LANGUAGES
from finatlas.loader.languages.grammar import Kind
from finatlas.loader.terms.candidates import MARKS, WIDTH, Candidates
from finatlas.loader.terms.hashing import BASE, Array, pick
from finatlas.loader.terms.known import KnownTerms
from finatlas.loader.terms.words import is_open

VERSION = 1  # of the features; a model trained on others is refused

_OPEN_KINDS = np.arange(Kind.NOUN, len(Kind))
_TELLING_MARKS = slice(MARKS.index("whole_chunk"), MARKS.index("in_name"))
_TELLING = [Kind.ARTICLE, Kind.DETERMINER, Kind.OF, Kind.PREPOSITION, Kind.BEFORE_VERB, Kind.VERB, Kind.NOUN]


@dataclass(frozen=True)
class Parts:
    """How candidates nest in each other. All are rows of the candidates, or -1."""

    words: Array  # the open words of each, from the head outwards, padded
    sizes: Array  # how many those are
    core: Array  # without the word farthest from the head: "deuda neta" of "deuda neta ajustada"
    rest: Array  # without the head: "riesgo legal" of "prevención de riesgos legales"

    @property
    def head(self) -> Array:
        return self.words[:, 0]

    @property
    def tail(self) -> Array:
        return self.words[np.arange(len(self.sizes)), self.sizes - 1]

    def over_words(self, values: Array) -> list[Array]:
        """The least, mean and greatest of a value over the words of each candidate."""
        ordered = np.ascontiguousarray(self.words.T)
        least, greatest = pick(values, ordered, np.inf).min(0), pick(values, ordered, -np.inf).max(0)
        mean = pick(values, ordered).sum(0) / self.sizes
        return [np.nan_to_num(each, posinf=0, neginf=0) for each in (least, mean, greatest)]


@dataclass(frozen=True)
class Features:
    matrix: Array  # a row for each candidate
    listed: Array  # whether it is a known term; `matrix` is as it would be without that one term on the list
    parts: Parts


def describe(candidates: Candidates, known: KnownTerms, *, use_encoder: bool = False) -> Features:
    parts, listed = _parts(candidates), known.holds(candidates.hashes)
    columns = [
        *_shape(candidates, parts),
        *_counts(candidates, parts),
        *_words(candidates, parts),
        *_precedents(candidates, parts, known, listed),
        *(_meaning(candidates, parts) if use_encoder else []),
    ]
    blocks = [column.reshape(1, -1) if column.ndim == 1 else column.T for column in columns]
    return Features(np.concatenate(blocks, dtype=np.float32).T, listed, parts)


def neighbourhood(features: Features, logits: Array) -> Array:
    """What a first judgement of all candidates says of each (column 0), of its parts and of the phrases around it."""
    parts, size = features.parts, len(logits)
    scores = (1 / (1 + np.exp(-logits))).astype(np.float32)
    columns = [logits, features.listed, *parts.over_words(scores)]
    columns += [pick(scores, part) for part in (parts.head, parts.tail, parts.core, parts.rest)]
    columns += [_greatest(scores, part) for part in (parts.core, parts.rest)]
    longer = parts.sizes > 1
    for word in (parts.head, parts.tail):  # how good the other phrases with this word in this place are
        totals = np.bincount(word + 1, scores * longer, size + 1)[word + 1] - scores * longer
        columns.append((totals + 0.1) / (np.bincount(word + 1, longer, size + 1)[word + 1] - longer + 1))
        columns.append(np.log1p(np.maximum(totals, 0)))
    return np.array(columns, np.float32).T


def _parts(candidates: Candidates) -> Parts:
    words, phrases, table = candidates.text.words, candidates.phrases, candidates.table
    opens = is_open(words.kinds)[phrases]
    sizes, ranks = opens.sum(1), np.cumsum(opens, 1, dtype=np.int8)
    counted = (phrases > 0) & (words.kinds != Kind.ARTICLE)[phrases]
    beginning, ending = np.zeros((2, len(phrases)), np.uint64)
    for place in range(WIDTH):
        rows = np.flatnonzero(counted[:, place])
        tokens, rank = phrases[rows, place], ranks[rows, place]
        before_last = rank - opens[rows, place] < sizes[rows] - 1
        for hashes, inside in ((beginning, before_last), (ending, rank > 1)):
            hashes[rows[inside]] = hashes[rows[inside]] * words.shifts[tokens[inside]] + words.values[tokens[inside]]
    rows, places = np.nonzero(opens)
    order = ranks[rows, places] - 1 if words.grammar.head_first else sizes[rows] - ranks[rows, places]
    members = np.full((len(phrases), sizes.max(initial=1)), -1, np.int32)
    members[rows, order] = table.find(words.values)[phrases[rows, places]]
    core, rest = (beginning, ending) if words.grammar.head_first else (ending, beginning)
    return Parts(members, sizes, table.find(core), table.find(rest))


def _shape(candidates: Candidates, parts: Parts) -> list[Array]:
    text, size = candidates.text, len(candidates)
    kinds = np.ascontiguousarray(text.words.kinds[candidates.phrases].T)
    inside = [(kinds == kind).sum(0) for kind in (Kind.ARTICLE, Kind.OF, Kind.PREPOSITION, Kind.CONJUNCTION)]
    inside += [(kinds == kind).any(0) for kind in _OPEN_KINDS[1:]]
    constants = [text.language == language for language in LANGUAGES] + [np.log10(np.clip(text.size, 300, 1e7))]
    sizes = [parts.sizes == words for words in (1, 2, 3, 4)]
    surroundings = [candidates.left, candidates.right, candidates.marks]
    return [*inside, *sizes, *(np.full(size, constant, np.float32) for constant in constants), *surroundings]


def _counts(candidates: Candidates, parts: Parts) -> list[Array]:
    counts, size = candidates.counts.astype(np.float32), len(candidates)
    logs = np.log(counts)
    columns = [np.minimum(logs, 6), counts == 1]
    for part in (parts.core, parts.rest):
        columns.append(counts / np.maximum(pick(counts, part, np.inf), counts))  # how much of its part it explains
        columns.append(np.minimum(_greatest(counts, part) / counts, 1))  # how far one longer phrase explains it
        columns.append(np.log1p(np.bincount(part + 1, minlength=size + 1)[1:]).clip(0, 4))
    return columns + [logs - each for each in parts.over_words(logs)[:2]]


def _words(candidates: Candidates, parts: Parts) -> list[Array]:
    words, phrases = candidates.text.words, candidates.phrases
    first, last = phrases[:, 0], phrases[np.arange(len(phrases)), (phrases > 0).sum(1) - 1]
    ends = (first, last) if words.grammar.head_first else (last, first)
    used = np.flatnonzero(np.bincount(np.concatenate(ends), minlength=len(words)))
    described = words.describe(used)
    spelling = np.zeros((len(words), described.shape[1] + len(_OPEN_KINDS) + 1), np.float32)
    spelling[used] = np.column_stack([described, words.kinds[used, None] == _OPEN_KINDS, words.in_lower_case[used]])
    # The rest means something for candidates of one word, which is where it is looked up.
    general, verbal = spelling[first, 0], spelling[first, 4]
    keyness = (np.log10(candidates.counts * 1e9 / (candidates.text.size + 5000)) - general).astype(np.float32)
    left, right, marks = (
        candidates.left[:, _TELLING],
        candidates.right[:, _TELLING[:3]],
        candidates.marks[:, _TELLING_MARKS],
    )
    habits = np.column_stack([keyness, np.log(candidates.counts).clip(0, 6), left, right, marks]).astype(np.float32)
    return [
        *parts.over_words(verbal),
        *parts.over_words(candidates.marks[:, MARKS.index("whole_chunk")]),
        *(spelling[tokens] for tokens in ends),
        *(pick(habits, word) for word in (parts.head, parts.tail)),
        *parts.over_words(general),
        *parts.over_words(keyness),
    ]


def _precedents(candidates: Candidates, parts: Parts, known: KnownTerms, listed: Array) -> list[Array]:
    """How the known terms use a candidate's words, leaving the candidate itself out."""
    hashes, longer = candidates.hashes, parts.sizes > 1
    heads, modifiers = (known.uses(role, hashes).astype(np.float32) for role in ("head", "modifier"))
    uses = [
        pick(heads, parts.head) - listed,
        pick(modifiers, parts.head),
        pick(heads, parts.tail) - (listed & ~longer),
        pick(modifiers, parts.tail) - (listed & longer),
        *(each - listed for each in parts.over_words(heads + modifiers)),
    ]
    values = pick(hashes, parts.words)
    left, right = (values[:, :-1], values[:, 1:])[:: 1 if candidates.text.words.grammar.head_first else -1]
    real = parts.words[:, 1:] >= 0
    seen = np.zeros(real.shape, bool)
    seen[real] = known.uses("pair", left[real] * BASE + right[real]) > listed[np.nonzero(real)[0]]
    return [
        *(np.log1p(np.maximum(each, 0)) for each in uses),
        *(pick(listed, part) & longer for part in (parts.head, parts.tail, parts.core, parts.rest)),
        *(_greatest(listed.astype(np.float32), part) for part in (parts.core, parts.rest)),
        seen.sum(1) / np.maximum(real.sum(1), 1),
        seen.sum(1) > 0,
    ]


def _meaning(candidates: Candidates, parts: Parts) -> list[Array]:
    from finatlas.loader.terms.meaning import topicality

    measures = topicality(candidates, np.flatnonzero(parts.sizes == 1))
    overall = [each for column in measures.T for each in parts.over_words(column)[:2]]
    return [pick(measures, parts.head), pick(measures, parts.tail), *overall]


def _greatest(values: Array, part: Array) -> Array:
    """For each candidate, the greatest value among those of which it is that part."""
    greatest = np.zeros(len(values) + 1, np.float32)
    np.maximum.at(greatest, part, values)
    return greatest[:-1]
