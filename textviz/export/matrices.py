"""The tokens, the document-word matrix and the topic model as plain files for other programs."""

import io
import zipfile

import numpy as np
import pandas as pd
import scipy

from textviz.checks import require_type
from textviz.export.tables import csv_bytes
from textviz.models.topic_model import TopicModel
from textviz.models.weighting import weigh
from textviz.text.terms import Terms


def _documents(terms: Terms) -> pd.DataFrame:
    return terms.corpus.listing(opening=0)[["id", "labels"]]


def tokens_csv(terms: Terms) -> bytes:
    """Each document's vocabulary words in order, parted by spaces; a space within a word becomes `_`."""
    texts = [" ".join(word.replace(" ", "_") for word in terms.tokens(row)) for row in range(len(terms))]
    return csv_bytes(_documents(terms).assign(tokens=texts))


def matrix_zip(terms: Terms, weighting: str = "count") -> bytes:
    """matrix.mtx in Matrix Market format, with its rows in documents.csv and its columns in words.csv."""
    matrix, file = io.BytesIO(), io.BytesIO()
    scipy.io.mmwrite(
        matrix, terms.counts if weighting == "count" else weigh(terms.counts, weighting), symmetry="general"
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("matrix.mtx", matrix.getbuffer())
        archive.writestr("documents.csv", csv_bytes(_documents(terms)))
        archive.writestr("words.csv", csv_bytes(pd.DataFrame({"word": terms.vocabulary})))
    return file.getvalue()


LOADER = '''"""Loads a textviz export, from the folder that this file is in. Topics keep textviz's order."""

from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary, MmCorpus
from gensim.models import LdaModel

here = Path(__file__).parent
corpus = MmCorpus(str(here / "corpus.mm"))
dictionary = Dictionary.load_from_text(str(here / "dictionary.txt"))
saved = np.load(here / "model.npz")

lda = LdaModel(num_topics=len(saved["alpha"]), id2word=dictionary, alpha=saved["alpha"], eta=1e-9)
lda.state.sstats[:] = saved["topic_term"] * saved["topic_tokens"][:, None]
lda.sync_state()

# pyLDAvis.prepare(**for_pyldavis); it accepts no empty documents. Where pyLDAvis 3.4 complains of complex
# numbers, add mds=lambda x: pyLDAvis.js_PCoA(x).real.
used = saved["doc_lengths"] > 0
for_pyldavis = {
    "topic_term_dists": saved["topic_term"],
    "doc_topic_dists": saved["doc_topic"][used],
    "doc_lengths": saved["doc_lengths"][used],
    "vocab": [dictionary[i] for i in range(len(dictionary))],
    "term_frequency": saved["term_frequency"],
    "sort_topics": False,
}
'''


def gensim_bytes(model: TopicModel) -> bytes:
    """`model` for gensim and pyLDAvis: a ZIP of corpus.mm, dictionary.txt, model.npz and load.py."""
    require_type("model", model, TopicModel)
    counts, file = model.terms.counts, io.BytesIO()
    lengths, doc_frequency = model.terms.lengths, model.terms.doc_frequency
    entries = (f"{i}\t{word}\t{doc_frequency[i]}\n" for i, word in enumerate(model.terms.vocabulary))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("load.py", LOADER)
        archive.writestr("dictionary.txt", f"{len(lengths)}\n{''.join(entries)}")
        with archive.open("corpus.mm", "w", force_zip64=True) as member:
            scipy.io.mmwrite(member, counts.astype(float), symmetry="general")
        with archive.open("model.npz", "w", force_zip64=True) as member:
            np.savez(
                member,
                topic_term=model.topic_term,
                doc_topic=model.doc_topic,
                alpha=np.maximum(model.alpha, 1e-6),
                topic_tokens=model.shares * lengths.sum(),
                doc_lengths=lengths,
                term_frequency=model.terms.frequencies,
            )
    return file.getvalue()
