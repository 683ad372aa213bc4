"""Praise and complaint, for each topic."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from textviz.analysis.topics.drivers import chosen_drivers
from textviz.checks import require_type
from textviz.errors import TextvizError
from textviz.models.independence import documents_of
from textviz.models.topic_model import TopicModel
from textviz.text.languages import language
from textviz.text.tone import NEUTRAL, holds_opinion, unread_language
from textviz.wording import say, speaking

_MOST_COSTS = 60  # topics; with more, the regression would hold up the whole exhibit


def sides(model: TopicModel) -> dict[str, np.ndarray]:
    """Masks of the model's `passages`: those that praise, complain, or do neither."""
    if code := unread_language(model.terms):
        raise TextvizError("tone.other_language", language=language(code).name)
    tones = model.tones
    return {"negative": tones <= -NEUTRAL, "positive": tones >= NEUTRAL, "neutral": abs(tones) < NEUTRAL}


def with_tone(model: TopicModel, tone: str) -> TopicModel:
    """`model`, counting only its "negative" or "positive" passages. Text without opinion keeps "all".

    The names say so, in the documents' language as names are. Then so does every title, legend and finding.
    """
    if tone == "all" or not holds_opinion(model.terms):
        return model
    with speaking(next(iter(model.terms.lists.languages), "en")):
        names = [say(f"tone.name_{tone}", name=name) for name in model.names]
    kept = model.keeping(sides(model)[tone])
    return replace(
        kept, topics=tuple(replace(x, name=name) for x, name in zip(kept.topics, names, strict=True))
    )


def tone_table(model: TopicModel) -> pd.DataFrame:
    """How many of each shown topic's documents praise it, and how many complain.

    model  a TopicModel of English or Chinese documents. Without mentions, it goes by each whole document.

    The columns are topic, topic_title and documents; and of those, positive (praise only), negative
    (complaint only), mixed (both) and neutral (neither).
    """
    require_type("model", model, TopicModel)
    documents, of_side = documents_of(model.terms.corpus), sides(model)
    praises, complains = (documents.sums(model.keeping(of_side[x]).members) for x in ("positive", "negative"))
    table = pd.DataFrame(
        {
            "topic": np.arange(model.n_topics),
            "documents": model.sizes,
            "positive": (praises & ~complains).sum(0),
            "negative": (complains & ~praises).sum(0),
            "mixed": (praises & complains).sum(0),
            "neutral": model.sizes - (praises | complains).sum(0),
        }
    )
    return model.titled(table.iloc[model.shown].reset_index(drop=True))


def complaints(model: TopicModel) -> TopicModel:
    """`model`, counting only the passages that complain."""
    return model.keeping(sides(model)["negative"])


def complaint_costs(model: TopicModel, chosen: Sequence[str]) -> pd.DataFrame | None:
    """The `drivers` of the rating when only complaints count; None where there is no rating.

    Without mentions it is None too: that an angry document has a low rating says nothing of its topic.
    """
    if model.mentions is None or model.n_topics > _MOST_COSTS:
        return None
    return chosen_drivers(complaints(model), chosen)
