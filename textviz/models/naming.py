"""Names each topic from its distinctive words, joined into phrases where its documents join them.

Words are ranked by relevance (Sievert and Shirley 2014). Two of them make a phrase when they stand side by
side for a good part of their uses (the Dice coefficient) in the topic's leading documents.
"""

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from textviz import han

if TYPE_CHECKING:
    from textviz.models.topic_model import TopicModel

SEPARATOR = " · "
RELEVANCE = 0.6
_CANDIDATES, _PARTS, _WIDTH = 12, 3, 34
_DOCUMENTS, _TOKENS, _CHARACTERS = 150, 400, 4000  # how much is read for each topic
_DICE, _USES = 0.35, 4


def name_topics(model: "TopicModel") -> list[str]:
    """A name for each topic: the given one, or else a short automatic one that no other topic has."""
    names = list(model.given_names or ("",) * model.n_topics)
    taken = {frozenset(name.split(SEPARATOR)) for name in names}
    for topic in [topic for topic, name in enumerate(names) if not name]:
        parts = _parts(model, topic)
        size = min(_PARTS, len(parts))
        while size > 1 and han.width(SEPARATOR.join(parts[:size])) > _WIDTH:
            size -= 1
        choices = [[*parts[: size - 1], last] for last in parts[size - 1 :]]
        chosen = next((x for x in choices if frozenset(x) not in taken), [*parts[:size], str(topic + 1)])
        taken.add(frozenset(chosen))
        names[topic] = SEPARATOR.join(chosen)
    return names


def _parts(model: "TopicModel", topic: int) -> list[str]:
    """The topic's best words and phrases, without those that repeat an earlier one."""
    words = model.top_words(topic, _CANDIDATES, relevance=RELEVANCE)
    phrases = _phrases(model, topic, words)
    parts: list[str] = []
    used: set[str] = set()
    for word in words:
        if not any(_repeats(word, other) for other in used):
            pair = next((x for x in phrases if word in x and used.isdisjoint(x)), None)
            parts.append(phrases[pair] if pair else word)
            used.update(pair or [word])
    return parts


def _repeats(word: str, other: str) -> bool:
    """As 学校 and 学校教育, or "america" and "american"; but not "art" and "party"."""
    short, long = sorted((word, other), key=len)
    return short == long or (len(short) > 3 and long.startswith(short) if short.isascii() else short in long)


def _phrases(model: "TopicModel", topic: int, words: list[str]) -> dict[tuple[str, str], str]:
    """Pairs of `words` and how they are written, the closest pair first."""
    terms = model.terms
    rows = np.flatnonzero(model.leading == topic)
    rows = rows[:: len(rows) // _DOCUMENTS + 1]
    if not len(rows):
        return {}
    other = len(words)
    place = np.full(len(terms.lexicon), other)
    place[[terms.word_ids[word] for word in words]] = range(other)
    openings = [terms.ids(row)[:_TOKENS] for row in rows.tolist()]
    tokens = np.concatenate([np.append(place[opening], other) for opening in openings])
    together = np.zeros((other + 1, other + 1))
    np.add.at(together, (tokens[:-1], tokens[1:]), 1)
    uses = np.maximum(together.sum(1), 1)
    dice = np.where(together >= _USES, 2 * together / np.add.outer(uses, uses), 0)[:other, :other]
    np.fill_diagonal(dice, 0)
    close = sorted(zip(*np.nonzero(dice >= _DICE), strict=True), key=lambda pair: -dice[pair])
    text = "\n\n".join(terms.corpus.texts[row][:_CHARACTERS] for row in rows) if close else ""
    written = {(words[a], words[b]): _as_written(words[a], words[b], text) for a, b in close if min(a, b) < 6}
    return {pair: phrase for pair, phrase in written.items() if phrase}


def _as_written(first: str, second: str, text: str) -> str:
    """The commonest spelling of two words in a row, or "" if stop words or punctuation stand between them."""
    ending = "[a-z]{0,3}"
    pattern = f"{re.escape(first)}{ending}[ -]?{re.escape(second)}{ending}"
    found = Counter(re.findall(pattern, text, re.IGNORECASE))
    return found.most_common(1)[0][0] if found.total() >= _USES else ""
