import pytest
from huggingface_hub import constants

import textviz as tv
from tests.encoder import tiny
from textviz.cache import cache
from textviz.models.encoder.bert import Bert
from textviz.models.encoder.hub import ENGLISH, PINNED


@pytest.fixture
def folder(tmp_path):
    return tiny.write_model(tmp_path / "tiny")


@pytest.fixture
def corpus():
    return tv.Corpus.from_texts(*tiny.documents())


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Stands in for the Hugging Face hub, with nothing downloaded yet."""
    with tiny.serving(folder) as served:
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "downloads"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "ENDPOINT", served.url)
        template = served.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        digest = Bert(folder, "tiny").digest
        monkeypatch.setitem(PINNED, ENGLISH, (tiny.REVISION, digest))
        yield served


@pytest.fixture
def encoded_texts(folder, corpus, monkeypatch):
    """The number of texts that the model has been given, call by call."""
    tv.sentence_vectors(corpus, folder)  # which loads it
    calls, encode = [], Bert.encode
    monkeypatch.setattr(Bert, "encode", lambda self, x: calls.append(len(x)) or encode(self, x))
    return calls


@pytest.fixture
def move_to_another_computer(tmp_path, monkeypatch):
    def move():
        monkeypatch.setenv("TEXTVIZ_HOME", str(tmp_path / "elsewhere"))
        cache.clear()

    return move
