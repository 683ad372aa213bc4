"""Word orientation from seed words (after Turney and Littman 2003), in the space of a PLSA model.

A word is the vector p(topic | word). Its score is its mean cosine with the positive seeds less that with the
negative ones. A document's score is the mean over its words, and a topic's their mean by probability.
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from textviz.cache import cached
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.fit import fit
from textviz.models.settings import TopicSettings
from textviz.models.topic_model import TopicModel
from textviz.paths import DATA
from textviz.summary import Summarised
from textviz.text.negation import plain_word
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread
from textviz.wording import Note, note, say

SIDES = ("positive", "negative")
N_TOPICS = 50


@cache
def _seed_lists() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((DATA / "words" / "orientation_seeds.toml").read_text(encoding="utf-8"))


def default_seeds(terms: Terms, side: str) -> list[str]:
    """The defaults for "positive" or "negative" in this corpus, unless it hardly uses their language."""
    languages = list(_seed_lists().values())
    columns = {x: terms.column(x) for lists in languages for name in SIDES for x in lists[name]}
    doc_frequency = {
        seed: terms.doc_frequency[column] for seed, column in columns.items() if column is not None
    }
    use = [sum(doc_frequency.get(seed, 0) for name in SIDES for seed in lists[name]) for lists in languages]
    kept = [lists for lists, n in zip(languages, use, strict=True) if n >= 0.1 * max(use)]
    return [seed for lists in kept for seed in lists[side] if seed in doc_frequency]


def typed_seeds(terms: Terms, text: str | None) -> list[str] | None:
    """Seeds are parted by commas, or by spaces where the whole is no word of the corpus."""
    if text is None:
        return None
    entries = [entry.strip() for entry in re.split(r"[,，、;；\n]", text)]
    return [seed for x in entries for seed in ([x] if x.lower() in terms.word_ids else x.split())]


@dataclass(frozen=True, eq=False, repr=False)
class Orientation(Summarised):
    """Scores from -1 (negative) to 1 (positive), from `orientation`. See `words`, `documents` and `topics`.

    terms        the Terms that were scored
    word_scores  (vocabulary,)
    notes        such as the seed words that the corpus lacks
    """

    terms: Terms
    word_scores: np.ndarray
    notes: tuple[Note, ...] = ()

    def summary(self) -> tuple[str, pd.DataFrame]:
        table = self.words()
        return say("classify.oriented", n=len(table)), pd.concat([table.head(5), table.tail(5)])

    @cached_property
    def doc_scores(self) -> np.ndarray:
        """(documents,); NaN for an empty document."""
        return self.terms.counts @ self.word_scores / np.where(self.terms.filled, self.terms.lengths, np.nan)

    def words(self, min_docs: int = 1) -> pd.DataFrame:
        """word, score and documents, for the words in at least `min_docs`; the most positive first."""
        columns = {
            "word": self.terms.vocabulary,
            "score": self.word_scores,
            "documents": self.terms.doc_frequency,
        }
        table = pd.DataFrame(columns).query("documents >= @min_docs")
        return table.sort_values(["score", "documents"], ascending=False, kind="stable", ignore_index=True)

    def documents(self) -> pd.DataFrame:
        """id, labels, score and text, in the corpus's order."""
        return self.terms.corpus.listing().assign(score=self.doc_scores)[["id", "labels", "score", "text"]]

    def topics(self, model: TopicModel) -> pd.DataFrame:
        """topic, topic_title and score, for `model`, any TopicModel of the same terms; indexed by topic."""
        require_type("model", model, TopicModel)
        if model.terms.vocabulary != self.terms.vocabulary:
            raise TextvizError("classify.other_words")
        table = pd.DataFrame({"topic": range(model.n_topics), "score": model.topic_term @ self.word_scores})
        return model.titled(table).loc[model.shown].sort_values("score", ascending=False, kind="stable")


def seed_columns(
    terms: Terms, positive: Iterable[str], negative: Iterable[str]
) -> tuple[list[list[int]], list[str]]:
    """Each side's columns in the vocabulary, and the seeds that it lacks."""
    found = [{seed: terms.column(seed) for seed in seeds} for seeds in (positive, negative)]
    sides = [sorted({x for x in columns.values() if x is not None}) for columns in found]
    for side, columns in zip(SIDES, sides, strict=True):
        if not columns:
            raise TextvizError(f"classify.no_{side}_seed")
    if both := sorted(set(sides[0]) & set(sides[1])):
        raise TextvizError("classify.seed_on_both_sides", words=", ".join(terms.lexicon[i] for i in both))
    return sides, [seed for columns in found for seed, column in columns.items() if column is None]


def _set_negations_apart(terms: Terms, scores: np.ndarray, seeds: set[int]) -> None:
    """A negated word shares its subject, and so its topics, with its plain word, and would score like it.

    Negated praise is blame at least as strong. Any other negated word keeps what sets it apart from its plain
    word, so "not bad" is no blame, while "not work" still is.
    """
    own = scores.copy()
    for column, word in enumerate(terms.vocabulary):
        plain = terms.word_ids.get(plain_word(word), terms.n_words)
        if plain != column and plain < terms.n_words and column not in seeds:
            scores[column] = min(own[column], -own[plain]) if own[plain] > 0 else own[column] - own[plain]
    scores.clip(-1, 1, out=scores)


@one_blas_thread()
def orient(space: TopicModel, positive: Iterable[str], negative: Iterable[str]) -> Orientation:
    (good, bad), missing = seed_columns(space.terms, positive, negative)
    directions = space.word_directions
    scores = directions @ (directions[good].mean(0) - directions[bad].mean(0))
    _set_negations_apart(space.terms, scores, {*good, *bad})
    notes: tuple[Note, ...] = (note("classify.seeds_missing", words=", ".join(missing)),) if missing else ()
    if min(len(good), len(bad)) < 3:
        notes += (note("classify.few_seeds"),)
    return Orientation(space.terms, scores, notes)


def orientation(
    terms: Terms,
    positive: Iterable[str] | str | None = None,
    negative: Iterable[str] | str | None = None,
    *,
    n_topics: int = N_TOPICS,
    seed: int = 0,
) -> Orientation:
    """Scores words, documents and topics between two lists of seed words.

    terms               the Terms of the documents
    positive, negative  the seed words; by default, general words of praise and of blame
    n_topics, seed      of the PLSA model in whose space words are compared
    """
    require_type("terms", terms, Terms)
    sides = [
        default_seeds(terms, side) if seeds is None else [seeds] if isinstance(seeds, str) else list(seeds)
        for side, seeds in zip(SIDES, (positive, negative), strict=True)
    ]
    seed_columns(terms, *sides)  # refuses before the fit
    return orient(cached(fit, terms, TopicSettings("plsa", n_topics, seed)), *sides)
