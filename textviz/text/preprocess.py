"""A Corpus to Terms."""

from collections import Counter
from typing import Any

import numpy as np

from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.text.settings import TextSettings
from textviz.text.terms import Terms, analyse


def preprocess(corpus: Corpus, **options: Any) -> Terms:
    return make_terms(corpus, TextSettings(**{k: tuple(x) if isinstance(x, list) else x for k, x in options.items()}))


def make_terms(corpus: Corpus, settings: TextSettings) -> Terms:
    docs = [[span.word for span in analyse(text, settings)] for text in corpus.texts]
    spread = Counter(word for doc in docs for word in set(doc))
    low, high = (settings.min_docs, len(docs) / 2) if len(docs) > 20 else (1 + (len(docs) > 5), len(docs))
    kept = sorted(word for word, n in spread.items() if low <= n <= high and len(word) > 1)
    if not kept:
        raise TextvizError("text.no_words")
    lexicon = kept + sorted(set(spread) - set(kept))
    place = {word: i for i, word in enumerate(lexicon)}
    ids = np.array([place[word] for doc in docs for word in doc], np.int32)
    return Terms(corpus, settings, lexicon, len(kept), ids, np.cumsum([0, *map(len, docs)]))
