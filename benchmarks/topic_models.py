"""The topic models' quality side by side: python -m benchmarks.topic_models FILE N_TOPICS [MODEL...]

Each model is fitted from two seeds on nine tenths of the documents, shuffled anew for each seed.
"tomotopy" is that library's LDA after 1,000 Gibbs sweeps, and runs only when named: pip install tomotopy
"""

import sys
import time

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

import textviz as tv
from textviz.analysis.topics.quality import Coherence, found_again, top_columns
from textviz.analysis.topics.sweep import _dealt_tokens, _surprise
from textviz.models.fitted import Fit

MODELS = {
    "lda": {},
    "semantic": {"method": "semantic"},
    "gibbs": {"inference": "gibbs"},
    "gensim": {"inference": "gensim"},
    "plsa": {"method": "plsa"},
    "nmf": {"method": "nmf"},
    "hdp": {"method": "hdp"},
}


def tomotopy_lda(terms: tv.Terms, settings: tv.TopicSettings, rows: np.ndarray) -> tv.TopicModel:
    import tomotopy

    peer = tomotopy.LDAModel(k=settings.n_topics, seed=settings.seed)
    for row in rows:
        peer.add_doc(terms.tokens(row))
    peer.train(1000)
    topic_term, doc_topic = np.zeros((peer.k, terms.n_words)), np.zeros((len(terms), peer.k))
    columns = [terms.word_ids[word] for word in peer.used_vocabs]
    topic_term[:, columns] = [peer.get_topic_word_dist(k) for k in range(peer.k)]
    doc_topic[rows] = [doc.get_topic_dist() for doc in peer.docs]
    return tv.TopicModel.of(Fit(terms, settings, topic_term, doc_topic, np.array(peer.alpha)))


def main(path: str, n_topics: str, *names: str) -> None:
    terms, rng = tv.preprocess(tv.read(path)), np.random.default_rng(0)
    filled = rng.permutation(np.flatnonzero(terms.counts.getnnz(1)))
    unseen, seen = np.split(filled, [len(filled) // 10])
    halves = _dealt_tokens(terms.counts[unseen], terms.counts[seen].getnnz(0) > 0, rng)
    labels, coherence = [" ".join(terms.corpus.labels[row]) for row in seen], Coherence(terms)
    tv.lda(terms, int(n_topics))  # compiles the kernels
    for name in names or MODELS:
        fit, options = (tomotopy_lda, {}) if name == "tomotopy" else (tv.fit, MODELS[name])
        models, began = [], time.perf_counter()
        for seed in (1, 2):
            settings = tv.TopicSettings(n_topics=int(n_topics), seed=seed, **options)
            models.append(fit(terms, settings, np.random.default_rng(seed).permutation(seen)))
        seconds, tops = (time.perf_counter() - began) / 2, [top_columns(x.topic_term) for x in models]
        match = np.mean([normalized_mutual_info_score(labels, x.leading[seen]) for x in models])
        print(
            f"{name:8} {seconds:6.2f} s  {models[0].n_topics} topics"
            f"  perplexity {np.exp(np.mean([_surprise(x, *halves) for x in models])):.0f}"
            f"  NPMI {coherence.of(np.vstack(tops)).mean():.3f}  NMI {match:.2f}"
            f"  stability {found_again(*tops).mean():.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
