"""What leads from a topic, point or cell to its documents."""

from collections.abc import Sequence

import numpy as np

from pages.parts import reader, show, state
from textviz.analysis.passages import Passage, best_passage
from textviz.analysis.topics.covariates import written
from textviz.analysis.topics.mentions import in_context, mention_marks
from textviz.analysis.topics.tables import leading_documents, least_weight, marked_words
from textviz.arrays import largest
from textviz.fingerprint import fingerprint
from textviz.models.independence import documents_of
from textviz.models.topic_model import TopicModel
from textviz.wording import say


def chosen_topic(model: TopicModel) -> int:
    """The topic in hand, which all views share."""
    return next(iter(state.chosen_topics("topics.topic", model)), model.shown[0])


def choose(topic_id: str) -> None:
    for name, value in (("topic", [topic_id]), ("branch", None), ("with_word", ""), ("rest", None)):
        state.set_option(f"topics.{name}", value)


def n_documents(model: TopicModel, rows: np.ndarray) -> int:
    """The pieces of a split document count once."""
    return int(documents_of(model.terms.corpus).holding(rows).sum())


def documents(
    model: TopicModel,
    topics: int | Sequence[int],
    rows: np.ndarray | None = None,
    marked: Sequence[str] | None = None,
    per_page: int = 3,
    *,
    column: str = "",
) -> None:
    """The documents that one or several topics count among `rows`, the best first, with their `column`."""
    chosen = np.atleast_1d(topics)
    counted = np.flatnonzero(model.members[:, chosen].any(1))
    counted = counted if rows is None else np.intersect1d(counted, rows)
    if len(counted):
        best = leading_documents(model, topics, None, rows=counted)["doc"].to_numpy()
        docs = np.concatenate([best, np.setdiff1d(counted, best)])
        show.text(say("topics.counted", n=n_documents(model, docs)), "caption")
    elif model.is_of_mentions:
        return show.text(say("topics.none_mention"), "caption")
    else:
        docs = leading_documents(model, topics, None, rows=rows)["doc"].to_numpy()
        show.text(say("topics.none_counted", n=len(docs), least=least_weight(model, topics)), "caption")
    if len(docs):
        cards(model, topics, docs, marked, per_page, column=column)


def cards(
    model: TopicModel,
    topics: int | Sequence[int],
    docs: np.ndarray,
    marked: Sequence[str] | None = None,
    per_page: int = 3,
    *,
    column: str = "",
    width: int = 240,
) -> None:
    """`docs` in the order given, each with about `width` letters round its mention, or its topic's words."""
    cells, chosen = written(model.terms.corpus, column) if column else None, np.atleast_1d(topics).tolist()
    # Only the current model's topics have colours.
    coloured = len(chosen) == 1 and (
        model.mentions is not None or model is state.project().results.get("model")
    )
    words, colour = marked or marked_words(model, topics), chosen[0] if coloured else -1

    def caption(place: int) -> str:
        weight = model.doc_topic[docs[place], chosen].sum()
        facts = [] if model.is_of_mentions else [say("topics.weight", weight=weight)]
        return " · ".join(facts if cells is None else [*facts, f"{column}: {cells.iloc[docs[place]]}"])

    def passage(place: int) -> Passage:
        row = int(docs[place])
        if model.is_of_mentions and (marks := mention_marks(model.passages, row, chosen)):
            return in_context(model.terms.corpus.texts[row], marks, width)
        return best_passage(model.terms, row, words, colour, width)

    reader.documents(
        docs,
        words,
        key=f"{state.unique('leading')}-{fingerprint(docs)[:8]}",
        topic=colour,
        model=model if model.is_of_mentions else None,
        passage_of=passage,
        caption_of=caption,
        per_page=per_page,
    )


def torn_between(model: TopicModel, row: int) -> str:
    """A document's two largest topics, with their weights."""
    weights = model.doc_topic[row]
    return " / ".join(
        f"{model.titles[k]} {weights[k]:.0%}" for k in largest(weights, 2) if weights[k] >= 0.05
    )
