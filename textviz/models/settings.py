"""What the user chooses about a topic model."""

from dataclasses import dataclass, replace
from numbers import Integral, Real

from textviz.errors import TextvizError

METHODS = ("lda", "plsa", "labeled_lda", "nmf", "hdp")
INFERENCES = ("fast", "gibbs", "gensim")
MOST_TOPICS = 1000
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
        _require_among("method", self.method, METHODS)
        own = {name: getattr(self, name) for name in _OPTIONS[self.method]}
        used = TopicSettings(self.method, seed=self.seed, **own)
        _require_among("inference", used.inference, INFERENCES)
        require_whole("n_topics", used.n_topics, 1, float("inf"))
        require_whole("seed", used.seed, 0, 2**32 - 1)
        _require_within("tempering", used.tempering, 0.5, 1)
        for name, prior in (("alpha", used.alpha), ("beta", used.beta)):
            if prior is not None:
                _require_within(name, prior, 0.000001, 1000)
        groups = (tuple(filter(None, map(str.strip, group))) for group in used.seed_words)
        return replace(used, seed_words=tuple(filter(None, groups)))


def _require_among(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise TextvizError("models.not_among", name=name, value=str(value), choices=", ".join(choices))


def _require_within(name: str, value: object, least: float, most: float) -> None:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        raise TextvizError("models.not_within", name=name, value=str(value), least=least, most=most)


def require_whole(name: str, value: object, least: int, most: float) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise TextvizError("models.not_whole", name=name, value=str(value), least=least)
    _require_within(name, value, least, most)
