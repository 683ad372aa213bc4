"""What the user chooses about a topic model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TopicSettings:
    method: str = "lda"  # lda, plsa, labeled_lda, nmf or hdp
    n_topics: int = 10
    seed: int = 0
    inference: str = "fast"  # for LDA: fast, gibbs or gensim
    alpha: float | None = None  # None: learned
    beta: float | None = None
    seed_words: tuple[tuple[str, ...], ...] = ()  # one group of words for each seeded topic
    tempering: float = 1.0  # for PLSA: the exponent of tempered EM
    normalise: bool = False  # for PLSA: divide counts by document length and word frequency
    label_start: bool = False  # for PLSA: each document begins on its labels' topics
