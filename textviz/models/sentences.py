"""Counts a document under the further topics that its clauses raise, where a model gives it only one."""

from dataclasses import replace

import numpy as np

from textviz.models.fitted import is_clear
from textviz.models.passages import LEARNED, Mentions
from textviz.models.topic_model import RELEVANCE, TopicModel
from textviz.models.weighting import body_counts
from textviz.text.clauses import clauses_of

_LEAST_WORDS, _LEAST_PART = 2, 0.15  # a topic needs a clause with so many of its words, and so much text
_TOP_WORDS = 15


def sentence_mentions(model: TopicModel, first: int = 0) -> Mentions:
    """From the row `first` on: each clause that clearly has a topic, and each document's main subject."""
    terms, clauses = model.terms, clauses_of(model.terms)
    rows, sizes = clauses.rows, clauses.terms.lengths
    # A clause that is the whole document says nothing new, and the user's word on a document is final.
    is_part = (sizes >= _LEAST_WORDS) & (sizes < terms.lengths[rows])
    used = np.flatnonzero(is_part & (rows >= first) & ~np.isin(rows, [x.row for x in model.edits.placed]))
    counts = body_counts(clauses.terms)[used]
    weights = model.fold_in(counts, batches=terms.corpus.batches[rows[used]])
    # Any clause has a nearest topic, even "Thanks for nothing". It must also use that topic's words.
    is_top = np.zeros((model.n_topics, len(terms.lexicon)), bool)
    for topic in range(model.n_topics):
        top_words = model.top_words(topic, _TOP_WORDS, relevance=RELEVANCE)
        is_top[topic, [terms.word_ids[word] for word in top_words]] = True
    topics, cells = weights.argmax(1), counts.tocoo()
    n_top_words = np.bincount(cells.row, is_top[topics[cells.row], cells.col], len(topics))
    clear = is_clear(weights) & (n_top_words >= _LEAST_WORDS)
    used, topics = used[clear], topics[clear]
    pairs = np.unique(rows[used] * model.n_topics + topics, return_inverse=True)[1]
    enough = np.bincount(pairs, sizes[used])[pairs] >= _LEAST_PART * terms.lengths[rows[used]]
    used, topics = used[enough], topics[enough]
    raised = Mentions.of(rows[used], clauses.starts[used], clauses.ends[used], topics, LEARNED)
    whole = replace(model, mentions=None).passages
    return Mentions.joined(raised, whole.take((whole.rows >= first) & ~whole.among(raised)))
