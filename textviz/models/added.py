"""The same topics over more documents. No earlier weight, count or name moves."""

from dataclasses import replace

import numpy as np

from textviz.arrays import mixtures
from textviz.cache import cached
from textviz.models.codebook.counting import with_rule_notes
from textviz.models.edits import Edits
from textviz.models.learning import Texts
from textviz.models.passages import Mentions
from textviz.models.scoring import coded, scored
from textviz.models.sentences import sentence_mentions
from textviz.models.topic_model import TopicModel
from textviz.text.terms import Terms, count_matrix


def _with_new_rows(
    model: TopicModel, terms: Terms, edits: Edits, doc_topic: np.ndarray, mentions: Mentions | None
) -> tuple[np.ndarray, Mentions | None]:
    """`doc_topic` and `mentions`, followed by those of the further documents of `terms` under `edits`."""
    fit, size = model.fit, len(doc_topic)
    if mentions is not None and model.is_of_mentions:
        later = terms.take(np.arange(size, len(terms)))
        new = edits.applied_to_mentions(coded(fit, later), fit, later)
        weights = mixtures(new.by_document(len(later), doc_topic.shape[1]))
        mentions = Mentions.joined(mentions, replace(new, rows=new.rows + size))
    else:
        offsets = terms.offsets[size:]
        counts = count_matrix(terms.token_ids[offsets[0] :], offsets - offsets[0], len(terms.lexicon))
        texts = Texts(fit, terms, counts, terms.corpus.batches[size:])
        weights = edits.applied(scored(fit, counts, model.calibration), texts)
    return np.vstack([doc_topic, weights]), mentions


def extended(model: TopicModel, terms: Terms) -> TopicModel:
    """`model` for `terms`, which are its own documents and then any more, over the same vocabulary."""
    if len(model.terms) == len(terms):
        return model if model.terms is terms else replace(model, terms=terms)
    model, edits = model.named, model.edits
    if not (model.calibration or model.is_of_mentions):
        from textviz.models.calibration import calibrated  # loads numba

        model = replace(model, calibration=cached(calibrated, model.fit))
    doc_topic, mentions = _with_new_rows(model, terms, edits, model.doc_topic, model.mentions)
    if untaught := edits.untaught:
        earlier = replace(edits, steps=edits.steps[:-1])
        weights, passages = _with_new_rows(model, terms, earlier, untaught.doc_topic, untaught.mentions)
        edits = replace(edits, untaught=replace(untaught, doc_topic=weights, mentions=passages))
    grown = replace(model, terms=terms, doc_topic=doc_topic, mentions=mentions, edits=edits)
    if mentions is None or model.is_of_mentions:
        return with_rule_notes(grown)
    return replace(grown, mentions=Mentions.joined(mentions, sentence_mentions(grown, len(model.terms))))


def without_added(model: TopicModel, terms: Terms) -> TopicModel:
    """`model` for `terms`, which are the documents that it was fitted to."""
    mentions = model.mentions and model.mentions.take(model.mentions.rows < len(terms))
    edits = replace(model.edits, untaught=None)
    return replace(
        model, terms=terms, doc_topic=model.doc_topic[: len(terms)], mentions=mentions, edits=edits
    )
