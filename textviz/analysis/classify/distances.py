"""One document as a topic model sees it, and as LDA + Doc2Vec does."""

import numpy as np
import pandas as pd

from textviz.models.embeddings import Embedding
from textviz.models.topic_model import TopicModel


def topic_distances(model: TopicModel, embedding: Embedding, row: int) -> pd.DataFrame:
    """topic, weight and distance, the weightiest first; the index holds the topics' numbers from 0.

    An empty document has no distances.
    """
    vector = embedding.doc_vectors[[row]]
    distances = embedding.topic_distances(model, vector)[0] if vector.any() else np.nan
    table = pd.DataFrame({"topic": model.titles, "weight": model.doc_topic[row], "distance": distances})
    return table.loc[model.shown].sort_values(["weight", "distance"], ascending=[False, True])
