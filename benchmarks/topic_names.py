"""How often a given name survives a refit, and where it lands: python -m benchmarks.topic_names FILE

Names are placed by words. They are judged here by documents: a name is misplaced unless its new topic is the
one whose weights correlate best with those of the topic that was named.
"""

import sys

import numpy as np

import textviz as tv
from textviz.analysis.topics.compare import correlations


def main(path: str) -> None:
    corpus = tv.read(path)
    terms = tv.preprocess(corpus)
    model = tv.lda(terms, n_topics=10)
    edits = [tv.TopicEdit.of(model, "rename", topic, str(topic)) for topic in range(model.n_topics)]
    stopped = tv.preprocess(corpus, stop_words=[model.top_words(k, 1)[0] for k in range(model.n_topics)])
    refits = {
        "another seed": tv.lda(terms, n_topics=10, seed=1),
        "top words stopped": tv.lda(stopped, n_topics=10),
        "PLSA": tv.plsa(terms, n_topics=10),
        **{f"{k} topics": tv.lda(terms, n_topics=k) for k in (5, 9, 11, 20)},
    }
    for change, refit in refits.items():
        similar = correlations(model, refit)
        placed = [(int(x.name), k) for k, x in enumerate(tv.steer(refit, edits).topics) if x.name]
        misplaced = sum(similar[old].argmax() != new for old, new in placed)
        weakest = min((similar[pair] for pair in placed), default=np.nan)
        print(
            f"{change:18} kept {len(placed):2} of 10, misplaced {misplaced}, lowest correlation {weakest:.2f}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
