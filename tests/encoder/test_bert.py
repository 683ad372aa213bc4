"""The vectors are the model's own, and a folder or array that cannot give any says why."""

import json
import os

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file, save_file

import textviz as tv
from tests.encoder import tiny
from textviz.arrays import unit_rows
from textviz.models.encoder import hub, predict


def vectors(texts, encoder, **options):
    return tv.sentence_vectors(tv.Corpus.from_texts(texts), encoder, **options)


def refusal(*args):
    with pytest.raises(tv.TextvizError) as caught:
        tv.sentence_vectors(*args)
    assert str(caught.value)
    return caught.value.note.key.removeprefix("encoder.")


@pytest.mark.parametrize(
    ("kind", "pooling", "first"), [("bert", "mean_tokens", 0), ("xlm-roberta", "cls_token", 2)]
)
def test_vectors_agree_with_a_slow_reference(tmp_path, corpus, kind, pooling, first):
    folder = tiny.write_model(tmp_path, pooling=pooling, model_type=kind)
    layers = [tiny.reference(folder, text, first) for text in corpus.texts]
    expected = unit_rows(np.array([x[0] if pooling == "cls_token" else x.mean(0) for x in layers]))
    assert np.abs(tv.sentence_vectors(corpus, folder).points - expected).max() < 0.02
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_mpnet_adds_a_bias_for_the_distance_between_tokens(tmp_path):
    folder, text = tiny.write_model(tmp_path, model_type="mpnet"), " ".join(tiny.VOCABULARY[4:22])
    weights, table = load_file(folder / hub.WEIGHTS), np.random.default_rng(0).normal(0, 3, (32, tiny.HEADS))
    rows = [*range(8), 8, 8, 8, 8, 9, 9, 9, 9, 10, 10, 10, 10]  # for the distances from 0 to 19
    bias = np.array([[table[rows[abs(j - i)] + (16 if j > i else 0)] for j in range(20)] for i in range(20)])
    expected = unit_rows(tiny.reference(folder, text, 2, bias.transpose(2, 0, 1)).mean(0))
    weights = {key.replace("self.query", "attn.q"): x for key, x in weights.items()}
    save_file(weights | {"encoder.relative_attention_bias.weight": table}, folder / hub.WEIGHTS)
    assert np.abs(vectors([text], folder).points[0] - expected).max() < 0.01


def test_a_vector_does_not_depend_on_the_other_texts(folder, corpus):
    alone = [vectors([text], folder).points[0] for text in corpus.texts[:8]]
    np.testing.assert_allclose(alone, tv.sentence_vectors(corpus, folder).points[:8], atol=1e-3)


def test_copies_are_encoded_once(folder, encoded_texts):
    found = vectors(["soup", "card", "soup", "soup"], folder)
    assert encoded_texts == [2]
    assert (found.values[[0, 0]] == found.values[2:]).all()


def test_markup_links_and_names_are_left_out_and_blank_texts_lie_nowhere(folder):
    texts = ["flight delayed", "@united <b>flight</b> delayed https://example.org/a\ud800", "", " @united"]
    points = vectors(texts, folder).points
    assert (points[0] == points[1]).all()
    assert np.linalg.norm(points, axis=1) == pytest.approx([1, 1, 0, 0])


def test_a_text_that_is_read_in_part_is_counted(folder):
    found = vectors(["soup " * 100, "soup " * 100 + "card", "soup " * (tiny.LONGEST - 2)], folder)
    assert (found.values == found.values[0]).all()
    assert "2 of 3" in str(found.notes[0])


def test_a_large_corpus_has_a_sample_encoded_and_the_rest_predicted(folder, encoded_texts, monkeypatch):
    monkeypatch.setattr(predict, "MOST_WORK", 0)
    monkeypatch.setattr(predict, "_FEWEST_TEXTS", 200)
    texts = [*dict.fromkeys(tiny.documents(600)[0]), ""]
    some = vectors(texts, folder)
    whole = vectors(texts, folder, sample=False, known=some)
    assert encoded_texts == [201, len(texts) - 201]
    assert f"{len(texts) - 201} of {len(texts)}" in str(some.notes[0])
    assert not whole.notes
    assert (some.points * whole.points).sum(1)[some.predicted].mean() > 0.95
    assert not some.points[-1].any()


def test_weights_may_have_older_names_and_half_precision(folder, tmp_path, corpus):
    other = tiny.write_model(tmp_path / "other")
    weights = load_file(other / hub.WEIGHTS)
    renamed = {
        f"bert.{key}".replace("Norm.weight", "Norm.gamma"): x.astype("f2") for key, x in weights.items()
    }
    save_file(renamed, other / hub.WEIGHTS)
    first, second = (tv.sentence_vectors(corpus, x).points for x in (folder, other))
    np.testing.assert_allclose(first, second, atol=0.02)


@pytest.mark.parametrize(
    ("file", "content", "key"),
    [
        (hub.WEIGHTS, None, "lacks_file"),
        (hub.WEIGHTS, "cut short", "damaged"),
        (hub.TOKENIZER, "{}", "damaged"),
        (hub.CONFIG, "[", "damaged"),
        (hub.CONFIG, '{"model_type": "t5"}', "unsupported"),
        (hub.POOLING, '{"pooling_mode_max_tokens": true}', "unsupported"),
        (hub.PROMPTS, '{"prompts": {"query": "ask: ", "document": "tell: "}}', "unsupported"),
        (hub.MODULES, json.dumps([{"type": "sentence_transformers.models.Dense"}]), "unsupported"),
    ],
)
def test_a_folder_that_will_not_do_says_why(folder, corpus, file, content, key):
    if content is None:
        (folder / file).unlink()
    else:
        (folder / file).write_text(content, encoding="utf-8")
    assert refusal(corpus, folder) == key


def test_own_vectors_are_read_as_people_save_them(corpus, tmp_path):
    own = np.random.default_rng(0).normal(size=(len(corpus), 5))
    table = pd.DataFrame(own)
    np.save(tmp_path / "a.npy", own)
    np.savetxt(tmp_path / "b.txt", own)
    table.to_csv(tmp_path / "c.csv")
    table.to_csv(tmp_path / "d.csv", index=False)
    table.add_prefix("V").set_axis([f"doc{i}" for i in table.index]).to_csv(tmp_path / "e.tsv", sep="\t")
    table.to_csv(tmp_path / "f.csv", sep=";", decimal=",", index=False, header=False, encoding="utf-8-sig")
    (tmp_path / "g.csv").write_text((table.to_csv(index=False) + ",,\n").replace("\n", ",\n"))
    for given in (own, own.tolist(), table, *tmp_path.iterdir()):
        np.testing.assert_allclose(tv.sentence_vectors(corpus, given).points, unit_rows(own), atol=1e-3)


@pytest.mark.parametrize(
    ("given", "key"),
    [
        (np.ones((89, 4)), "wrong_rows"),
        (np.ones(90), "wrong_shape"),
        (np.full((90, 4), np.nan), "not_finite"),
        ([["a", "b"]] * 90, "not_vectors"),
        (b"", "not_vectors"),
        (b"\x89PNG\xff\xfe", "not_vectors"),
        (3, "wrong_type"),
        ("", "not_found"),
        ("../no/such/folder", "not_found"),
    ],
)
def test_what_is_no_encoder_says_why(corpus, given, key):
    assert refusal(corpus, given) == key


def test_the_usual_model_gives_its_makers_vectors():
    texts = ["My suitcase never arrived.", "The airline lost my luggage.", "The soup was too salty."]
    if not hub.downloaded(hub.ENGLISH):
        pytest.skip(f"needs {hub.ENGLISH}, already downloaded")
    points = vectors(texts, "auto").points
    # The cosines that sentence-transformers gives.
    assert (points @ points.T)[np.triu_indices(3, 1)] == pytest.approx([0.550, 0.198, 0.219], abs=0.02)


def test_a_newer_model_states_its_length_as_its_tokenizers(folder):
    (folder / hub.LENGTH).write_text("{}", encoding="utf-8")
    (folder / hub.TOKENIZER_CONFIG).write_text('{"model_max_length": 10}', encoding="utf-8")
    assert vectors(["soup " * 8, "soup " * 9], folder).cut.tolist() == [False, True]


def test_a_prompt_stands_before_each_text(folder, tmp_path):
    prompted, e5 = tiny.write_model(tmp_path / "prompted"), tiny.write_model(tmp_path / "e5-small")
    declared = {"prompts": {"plain": "menu "}, "default_prompt_name": "plain"}
    (prompted / hub.PROMPTS).write_text(json.dumps(declared), encoding="utf-8")
    for model, prompt in ((prompted, "menu "), (e5, "query: ")):
        found, expected = vectors(["card", ""], model), vectors([f"{prompt}card", ""], folder)
        assert (found.values == expected.values).all() and found.digest != expected.digest
