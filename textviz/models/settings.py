"""What the user chooses about a topic model."""

from dataclasses import dataclass, replace

from textviz.checks import require_among, require_whole, require_within

METHODS = ("lda", "plsa", "labeled_lda", "nmf", "hdp")
INFERENCES = ("fast", "gibbs", "gensim")
MOST_TOPICS, LAST_SEED = 1000, 2**32 - 1
WINDOW, N_WORDS, N_PAIRS = 5, 20, 100  # PL-LDA's window and the size of its networks, as in its paper
_OPTIONS = {
    "lda": ("n_topics", "inference", "alpha", "beta", "seed_words"),
    "plsa": ("n_topics", "tempering", "normalise", "label_start"),
    "labeled_lda": ("alpha", "beta"),
    "nmf": ("n_topics",),
    "hdp": (),
}


@dataclass(frozen=True)
class TopicSettings:
    method: str = "lda"  # one of METHODS
    n_topics: int = 10
    seed: int = 0
    inference: str = "fast"  # for LDA: one of INFERENCES
    alpha: float | None = None  # None: learned
    beta: float | None = None
    seed_words: tuple[tuple[str, ...], ...] = ()  # one group of words for each seeded topic
    tempering: float = 1.0  # for PLSA: the exponent of tempered EM
    normalise: bool = False  # for PLSA: divide counts by document length and word frequency
    label_start: bool = False  # for PLSA: each document begins on its labels' topics

    def __post_init__(self) -> None:
        """Takes seed words as lists too, and a lone word for a group of one."""
        groups = [self.seed_words] if isinstance(self.seed_words, str) else self.seed_words or ()
        object.__setattr__(
            self, "seed_words", tuple((x,) if isinstance(x, str) else tuple(x) for x in groups)
        )

    def in_effect(self) -> "TopicSettings":
        """These settings, with the options of other methods at their defaults. Refuses impossible ones."""
        require_among("method", self.method, METHODS)
        own = {name: getattr(self, name) for name in _OPTIONS[self.method]}
        used = TopicSettings(self.method, seed=self.seed, **own)
        require_among("inference", used.inference, INFERENCES)
        require_whole("n_topics", used.n_topics, 1)
        require_whole("seed", used.seed, 0, LAST_SEED)
        require_within("tempering", used.tempering, 0.5, 1)
        for name, prior in (("alpha", used.alpha), ("beta", used.beta)):
            if prior is not None:
                require_within(name, prior, 0.000001, 1000)
        groups = (tuple(filter(None, map(str.strip, group))) for group in used.seed_words)
        return replace(used, seed_words=tuple(filter(None, groups)))
