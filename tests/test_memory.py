import psutil
import pytest

import textviz as tv
from textviz.cache import cache

WORK = {
    "preprocess": lambda x: tv.preprocess(x.terms.corpus, user_words=["not yet segmented"]),
    "lda": lambda x: tv.lda(x.terms),
    "labeled_lda": lambda x: tv.labeled_lda(x.terms),
    "nmf": lambda x: tv.nmf(x.terms),
    "lsi": lambda x: tv.lsi(x.terms),
    "index": lambda x: tv.index(x.terms, x),
    "pl_lda": lambda x: tv.pl_lda(x.terms),
    "corpus_network": lambda x: tv.corpus_network(x.terms),
    "classify": lambda x: tv.classify(x.terms),
    "doc2vec": lambda x: tv.classify(x.terms, "doc2vec"),
}


@pytest.mark.parametrize("name", WORK)
def test_work_that_cannot_fit_is_refused_with_what_to_change(name, monkeypatch):
    space = tv.lsi(tv.preprocess(tv.sample("hotline")))
    cache.clear()
    scarce = psutil.virtual_memory()._replace(available=1000)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: scarce)
    with pytest.raises(tv.TextvizError, match=r"GB of memory.* fewer"):
        WORK[name](space)
