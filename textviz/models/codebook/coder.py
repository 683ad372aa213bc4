"""Codes documents: by the rules, by what the user has accepted and rejected, and by what those teach."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from textviz import progress
from textviz.cache import cached
from textviz.models.codebook.code import Code
from textviz.models.codebook.likeness import Meaning
from textviz.models.codebook.relatives import Relatives
from textviz.models.codebook.rules import Finder, Ruled, finder_of, name_words
from textviz.models.passages import LEARNED, RULE, USER, Mentions
from textviz.text.terms import Terms
from textviz.threads import one_blas_thread

if TYPE_CHECKING:
    from textviz.models.encoder import SentenceVectors

# What learning is sure enough of. Lower values find more, and more of it is wrong. They were chosen on
# grocery reviews, airline tweets, a Chinese car forum and Chinese reviews of cosmetics.
LIKE = 0.6  # a passage's likeness
NEAR_IN_ENGLISH, NEAR = 0.5, 0.4  # a word's nearness
VOUCHED = 0.3  # the same, where a list of common matters or a sentence model also speaks for it


@dataclass(frozen=True, eq=False, repr=False)
class Coder:
    """Learns from some documents, and then codes any document by itself. It is quick to make.

    terms     the Terms to learn from
    codes     a mention's topic is its code's place among these
    accepted  for each code, the texts of clauses that always count
    rejected  for each code, the texts of clauses that never count
    learn     whether to add clauses that say the same in other words
    vectors   from a sentence model, which then judges that
    """

    terms: Terms
    codes: Sequence[Code]
    accepted: Sequence[Sequence[str]] = ()
    rejected: Sequence[Sequence[str]] = ()
    learn: bool = True
    vectors: "SentenceVectors | None" = None

    def mentions(self, terms: Terms) -> Mentions:
        """Those in the documents of `terms`, whose lexicon begins with the fitted one."""
        finder, parts = finder_of(terms), [np.zeros((3, 0), int)]
        with one_blas_thread():
            for topic in range(len(self.codes)):
                progress.report(topic / len(self.codes))
                found_by = self._found_by(topic, finder)
                found = np.flatnonzero(found_by >= 0)
                parts.append(np.stack([found, np.full(len(found), topic), found_by[found]]))
        (found, topics, found_by), clauses = np.hstack(parts), finder.clauses
        return Mentions.of(clauses.rows[found], clauses.starts[found], clauses.ends[found], topics, found_by)

    def _found_by(self, topic: int, finder: Finder) -> np.ndarray:
        """(clauses,): RULE, LEARNED or USER; or -1."""
        code, found_by = self.codes[topic], np.full(len(finder.clauses), -1, np.int8)
        accepted, rejected = (x[topic] if len(x) else () for x in (self.accepted, self.rejected))
        ruled = finder.apply(code)
        if self.learn and len(found_by):
            taught = ruled if finder.terms is self.terms else finder_of(self.terms).apply(code)
            examples = [*code.examples, *accepted]
            found_by[self._learned(finder, code.name, taught, examples, rejected)] = LEARNED
            found_by[ruled.excepted] = -1
        for example in code.examples:
            found_by[finder.holding(example, exact=True)] = USER
        found_by[ruled.found] = RULE
        found_by[finder.written_as(accepted)] = USER
        found_by[finder.written_as(rejected)] = -1
        return found_by

    def _learned(
        self, finder: Finder, name: str, ruled: Ruled, examples: list[str], rejected: Sequence[str]
    ) -> np.ndarray:
        """A mask of the clauses of `finder` that are like those of `ruled`, or like the `examples`."""
        meaning, relatives = cached(Meaning, self.terms, self.vectors), cached(Relatives, self.terms)
        near = relatives.nearness(ruled)
        sure, likely = near >= (NEAR_IN_ENGLISH if meaning.is_english else NEAR), near >= VOUCHED
        matter = relatives.of_matter(set(ruled.words) & set(name_words(self.terms, name)))
        sure[matter] = likely[matter]
        found, likeness = finder.with_words(sure), np.zeros(len(finder.clauses), np.float32)
        if len(ruled.found) and (meaning.is_english or self.vectors is not None):
            likeness, around = meaning.like_clauses(ruled.found, finder.terms)
            # A clause is short, so a document about something else speaks against it.
            is_like = np.minimum(likeness, (likeness + around[finder.clauses.rows]) / 2) >= LIKE
            # The multilingual model is not sure enough alone.
            found |= is_like if meaning.is_english else is_like & finder.with_words(likely)
        if examples:
            by_examples = meaning.like_passages(examples, finder.terms)
            found, likeness = found | (by_examples >= LIKE), np.maximum(likeness, by_examples)
        if rejected:
            found &= meaning.like_passages(rejected, finder.terms) < np.maximum(likeness, LIKE)
        return found
