"""The user's changes to a loaded corpus."""

from dataclasses import dataclass, replace

from textviz.ingest.corpus import Corpus


@dataclass(frozen=True)
class Refinement:
    only_ids: tuple[str, ...] = ()  # a sub-corpus, by document id; empty keeps all
    added_labels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # (label, the ids of its documents)


def refine(corpus: Corpus, refinement: Refinement) -> Corpus:
    for label, ids in refinement.added_labels:
        given = set(ids)
        pairs = zip(corpus.ids, corpus.labels, strict=True)
        corpus = replace(
            corpus, labels=[[*x, label] if i in given and label not in x else x for i, x in pairs]
        )
    if only := set(refinement.only_ids):
        corpus = corpus.take([i in only for i in corpus.ids])
    return corpus
