import gzip
import json

import pytest

import textviz as tv


@pytest.fixture
def prepare():
    return lambda *texts, labels=None, **options: tv.preprocess(
        tv.Corpus.from_texts(texts, labels), **options
    )


@pytest.fixture
def words(prepare):
    """The words of one text that the models would see, if it were the whole corpus."""
    return lambda text, **options: prepare(text, **options).tokens(0)


@pytest.fixture(scope="session")
def real(shared):
    def load(name):
        with gzip.open(shared / "corpora" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            return tv.Corpus.from_texts(json.loads(line)["text"] for line in lines)

    return load
