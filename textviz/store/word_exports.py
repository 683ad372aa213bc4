"""The tokens and the document-word matrix, for other programs."""

import io
import zipfile

import pandas as pd

from textviz.models.weighting import weigh
from textviz.store.sheets import csv_bytes
from textviz.text.terms import Terms


def _documents(terms: Terms) -> pd.DataFrame:
    return pd.DataFrame({"id": terms.corpus.ids, "labels": ["; ".join(x) for x in terms.corpus.labels]})


def tokens_csv(terms: Terms) -> bytes:
    """Each document's vocabulary words in order, parted by spaces; a space within a word becomes `_`."""
    texts = [" ".join(word.replace(" ", "_") for word in terms.tokens(row)) for row in range(len(terms))]
    return csv_bytes(_documents(terms).assign(tokens=texts))


def matrix_zip(terms: Terms, weighting: str = "count") -> bytes:
    """matrix.mtx in Matrix Market format, with its rows in documents.csv and its columns in words.csv."""
    from scipy.io import mmwrite

    matrix, file = io.BytesIO(), io.BytesIO()
    mmwrite(
        matrix, terms.counts if weighting == "count" else weigh(terms.counts, weighting), symmetry="general"
    )
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("matrix.mtx", matrix.getbuffer())
        archive.writestr("documents.csv", csv_bytes(_documents(terms)))
        archive.writestr("words.csv", csv_bytes(pd.DataFrame({"word": terms.vocabulary})))
    return file.getvalue()
