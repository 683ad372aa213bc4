"""Choosing and downloading a model, from a hub on loopback."""

import huggingface_hub
import pytest

import textviz as tv
from tests.encoder import tiny
from textviz import progress
from textviz.models.encoder.hub import ENGLISH, FILES, MULTILINGUAL, downloaded, suitable

IN_ENGLISH = "The flight was late again, and nobody told us why (café closed) 😡"


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        ([IN_ENGLISH] * 200 + ["物流太慢了", "", "123"], ENGLISH),
        ([IN_ENGLISH] * 95 + ["物流太慢了"] * 5, MULTILINGUAL),
        ([IN_ENGLISH, "无"] * 20, ENGLISH),
        (["物流太慢了"] * 20, MULTILINGUAL),
        (
            ["Der Flug hatte wieder Verspätung, und niemand hat uns gesagt, warum das so ist."] * 20,
            MULTILINGUAL,
        ),
    ],
)
def test_auto_follows_the_languages(texts, name):
    assert suitable(texts) == name


def test_a_model_is_downloaded_once_and_only_its_data(hub, folder, corpus):
    (folder / "modeling.py").write_text("raise SystemExit", encoding="utf-8")
    assert downloaded(ENGLISH) is None
    assert not hub.requests
    first = tv.sentence_vectors(corpus)
    assert {path for _, path, _ in hub.requests} == {
        f"/{ENGLISH}/resolve/{tiny.REVISION}/{file}" for file in FILES
    }
    assert not any(text in str(hub.requests) for text in corpus.texts)
    hub.requests.clear()
    assert (tv.sentence_vectors(corpus).values == first.values).all()
    assert (first.name, hub.requests) == (ENGLISH, [])
    assert (tv.sentence_vectors(corpus, folder).values == first.values).all()


def test_a_mirror_is_asked_instead_and_is_not_shown_the_token(hub, folder, corpus, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    with tiny.serving(folder) as mirror:
        tv.sentence_vectors(corpus, "some/model", mirror=f"{mirror.url}/")
    assert mirror.requests
    assert not hub.requests
    assert "made-up" not in str(mirror.requests)
    with pytest.raises(tv.TextvizError, match="begins with https"):
        tv.sentence_vectors(corpus, mirror="mirror")


def test_a_cut_download_says_so_and_can_be_tried_again(hub, corpus, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # between the client's own attempts
    hub.cut_at = 0
    with pytest.raises(tv.TextvizError, match="could not be downloaded from http://127"):
        tv.sentence_vectors(corpus)
    assert downloaded(ENGLISH) is None
    hub.cut_at = None
    assert tv.sentence_vectors(corpus).points.any(1).all()


def test_a_stalled_download_can_be_cancelled(hub, corpus):
    def cancel(fraction, _):
        if hub.reached.is_set():
            raise progress.Cancelled

    hub.flowing.clear()
    with pytest.raises(progress.Cancelled), progress.listening(cancel):
        tv.sentence_vectors(corpus)
    assert downloaded(ENGLISH) is None
    hub.flowing.set()
    fractions = []
    with progress.listening(lambda fraction, _: fractions.append(fraction)):
        tv.sentence_vectors(corpus)
    assert fractions == sorted(fractions)
    assert fractions[-1] > fractions[0]


def test_a_wrong_name_and_a_model_without_safe_weights_say_so(hub, folder, corpus):
    with pytest.raises(tv.TextvizError, match="has no model no/such"):
        tv.sentence_vectors(corpus, "no/such")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(tv.TextvizError, match=r"has no model\.safetensors"):
        tv.sentence_vectors(corpus, "some/model")


def test_the_token_goes_to_the_hub_and_not_to_an_endpoint_of_the_environment(hub, corpus, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    tv.sentence_vectors(corpus, "some/model")
    assert "made-up" not in str(hub.requests)
    monkeypatch.setattr("textviz.models.encoder.hub.HUB", hub.url)
    tv.sentence_vectors(corpus, "other/model")
    assert "made-up" in str(hub.requests)


def test_a_model_that_another_tool_fetched_in_part_is_completed(hub, corpus):
    for file in ("config.json", "tokenizer.json", "model.safetensors"):
        huggingface_hub.hf_hub_download("some/model", file)
    assert downloaded("some/model") is None
    tv.sentence_vectors(corpus, "some/model")
    assert (downloaded("some/model") / "1_Pooling" / "config.json").is_file()


def test_a_busy_hub_a_bare_404_and_a_line_that_drops(hub, folder, corpus, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setattr("textviz.models.encoder.hub._CHUNK", 1000)
    hub.busy, hub.names_errors, hub.cut_at = ["HEAD", "GET"], False, 9000
    assert (
        tv.sentence_vectors(corpus, "some/model").values == tv.sentence_vectors(corpus, folder).values
    ).all()
    assert downloaded("some/model") and not hub.busy


def test_damaged_weights_are_not_kept(hub, corpus, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    hub.damages = True
    with pytest.raises(tv.TextvizError, match="checksum"):
        tv.sentence_vectors(corpus, "some/model")
    hub.damages = False
    assert tv.sentence_vectors(corpus, "some/model").points.any(1).all()


def test_a_default_model_must_be_the_published_one(hub, folder, corpus):
    tiny.write_model(folder, seed=1)
    with pytest.raises(tv.TextvizError, match="not the published ones"):
        tv.sentence_vectors(corpus)
