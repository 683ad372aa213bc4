"""Merges topics, and splits one in two."""

from dataclasses import replace

import numpy as np

from textviz.arrays import largest, unit_rows
from textviz.cache import cached
from textviz.errors import TextvizError
from textviz.models.edits import Split, passage_texts
from textviz.models.fitted import size_order
from textviz.models.learning import Texts, reweighted_words
from textviz.models.passages import Mentions
from textviz.models.topic_model import Topic, TopicModel
from textviz.models.weighting import body_counts
from textviz.threads import one_blas_thread

_EXAMPLES = 50  # of each half, by which a split is remembered
_STARTS, _ROUNDS, _MOST_CLUSTERED = 4, 12, 2000


def document_texts(model: TopicModel) -> Texts:
    return Texts(model.fit, model.terms, cached(body_counts, model.terms), model.terms.corpus.batches)


def _joined(topics: list[Topic], found_name: str) -> Topic:
    if len(topics) == 1:
        return topics[0]
    return Topic(
        parts=tuple(part for topic in topics for part in topic.parts),
        name=" + ".join(dict.fromkeys(topic.name for topic in topics if topic.name)),
        found_name=found_name,
        theme=next((topic.theme for topic in topics if topic.theme), ""),
        hidden=all(topic.hidden for topic in topics),
        seed=min((topic.seed for topic in topics if topic.seed is not None), default=None),
    )


def merged(model: TopicModel, topics: list[int], name: str = "") -> TopicModel:
    """`model` with `topics` added together, and all numbered again by their fitted documents.

    `name` is the merge's automatic name, if it has one already. Codes keep their order.
    """
    model, size = model.named, len(model.fit.terms)
    groups = [sorted(topics), *([k] for k in range(model.n_topics) if k not in topics)]
    if model.settings.method == "codebook":
        order = np.argsort([group[0] for group in groups])
    elif model.is_of_mentions:
        order = np.argsort([-model.members[:size, group].any(1).sum() for group in groups], kind="stable")
    else:
        weights = np.column_stack([model.doc_topic[:size, group].sum(1) for group in groups])
        order = size_order(model.fit.terms, weights)
    if model.is_of_mentions:
        name = " + ".join(model.topics[k].found_name for k in groups[0])
    groups = [groups[place] for place in order]
    return model.grouped(groups, (_joined([model.topics[k] for k in group], name) for group in groups))


def _own_passages(model: TopicModel) -> Mentions:
    """What a topic is split by: its mentions, or else its clear documents."""
    return model.passages if model.is_of_mentions else replace(model, mentions=None).passages


def halves(model: TopicModel, topic: int) -> list[Mentions]:
    """Typical passages of the two groups into which a `topic` of `model` falls best; the larger first."""
    passages = _own_passages(model)
    own = np.flatnonzero(passages.topics == topic)
    passages = passages.take(own[:: len(own) // _MOST_CLUSTERED + 1])
    if len(passages) < 2:
        raise TextvizError("topics.cannot_split")
    texts = passage_texts(model.fit, model.terms, passages)
    with one_blas_thread():
        similarity = (texts.words @ texts.words.T).toarray() + texts.points @ texts.points.T
        similarity -= similarity.mean(0)
        similarity -= similarity.mean(1, keepdims=True)
        np.fill_diagonal(similarity, 0)  # or each text would hold itself where it began
        rng = np.random.default_rng(0)
        sides = [_two_means(similarity, rng) for _ in range(_STARTS)]
        lean = similarity @ max(sides, key=lambda side: side @ similarity @ side)
    if lean.min() > -1e-4 or lean.max() < 1e-4:
        raise TextvizError("topics.cannot_split")
    if np.mean(lean > 0) < 0.5:
        lean = -lean
    return [passages.take(np.sort(largest(x, min(_EXAMPLES, int((x > 0).sum()))))) for x in (lean, -lean)]


def _two_means(similarity: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """+1 or -1 for each text. It starts from a few steps towards the first principal component."""
    side = rng.normal(size=len(similarity)).astype(np.float32)
    for _ in range(_ROUNDS):
        side = unit_rows(similarity @ side)
    for _ in range(_ROUNDS):
        side = np.sign(similarity @ side)
    return side


def _centre(model: TopicModel, passages: Mentions) -> np.ndarray:
    texts = passage_texts(model.fit, model.terms, passages)
    return unit_rows(np.append(np.asarray(texts.words.mean(0)), texts.points.mean(0)))


def split(
    model: TopicModel, topic: int, staying: Mentions, leaving: Mentions, new_id: str, end: int
) -> TopicModel:
    """`model` with `topic` in two. Texts more like those `leaving` than those `staying` go to the last.

    The halves' words are those of the documents before the row `end`.
    """
    model, lexicon, k = model.named, model.terms.lexicon, model.n_topics
    of_words, of_points = np.split(_centre(model, leaving) - _centre(model, staying), [len(lexicon)])
    texts = document_texts(model)
    step = Split(topic, k, *texts.by_word(of_words, of_points))
    old, words = model.topics[topic], model.topic_term[[topic, topic]]
    topics = (*model.with_topics([topic], found_name="").topics, Topic((new_id,), theme=old.theme))
    halved = replace(model, topics=topics, edits=model.edits.with_step(step))
    if model.is_of_mentions:
        mentions = step.applied_to_mentions(model.passages, model.fit, model.terms)
        halved = halved.with_mentions(mentions)
        words = mentions.take(mentions.rows < end).topic_words(model.terms, k + 1)[[topic, k]]
    else:
        halved = replace(halved, doc_topic=step.applied(model.doc_topic, texts))
        before, after = model.doc_topic[:end, [topic, topic]], halved.doc_topic[:end, [topic, k]]
        words = reweighted_words(model.terms, words, before, after)
    topic_term = np.vstack([model.topic_term, words[1]])
    topic_term[topic] = words[0]
    return replace(halved, topic_term=topic_term)
