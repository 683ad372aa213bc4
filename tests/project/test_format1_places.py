"""Words that were stored without their places get them back."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import textviz as tv
from textviz.project.format1_places import with_places

FOLDER = Path(__file__).with_name("format1")


def forgetting(terms):
    nothing = {"starts": np.zeros(0, np.uint8), "widths": np.zeros(0, np.uint8)}
    return replace(terms, **nothing, removed=terms.removed and replace(terms.removed, **nothing))


@pytest.mark.parametrize("name", ["english", "chinese"])
def test_the_places_are_those_that_the_first_release_showed(name):
    shown = json.loads((FOLDER / "as_shown.json").read_text(encoding="utf-8"))[name]["spans"]
    stored = tv.open_project(FOLDER / f"{name}.textviz").terms
    terms = with_places(forgetting(stored))
    assert terms.lexicon == stored.lexicon and (terms.token_ids == stored.token_ids).all()
    for row, spans in enumerate(shown):
        assert list(map(list, terms.spans(row, boilerplate=True))) == spans
        text = terms.corpus.texts[row]
        if "著急" not in text:  # the first release did not read this as 着急
            assert [x.word for x in terms.analyse(text)] == [word for word, _, _ in spans]


@pytest.mark.parametrize("unit", ["words", "characters", "bigrams", "segmented"])
def test_synonyms_phrases_and_boilerplate_are_found(unit):
    texts = [f"From: desk{i}\nDesk cars flew by New\nYork, 蘋果不太新鲜 caf&eacute; n{i}a" for i in range(30)]
    options = {"synonyms": {"car": "auto"}, "user_words": ["new york"], "unit": unit}
    terms = tv.preprocess(tv.Corpus.from_texts(texts), **options)
    assert with_places(forgetting(terms)).spans(7, boilerplate=True) == terms.spans(7, boilerplate=True)


def test_a_word_that_is_not_found_has_an_empty_place():
    terms = tv.preprocess(tv.Corpus.from_texts(["red apple green pear ripe plum " + "fig " * 40 + "apple"]))
    other = tv.Corpus.from_texts([terms.corpus.texts[0].replace("apple", "#####", 1)])
    spans = with_places(forgetting(replace(terms, corpus=other))).spans(0)
    assert spans[1] == ("apple", 0, 0)
    assert spans[:1] + spans[2:] == terms.spans(0)[:1] + terms.spans(0)[2:]


def test_given_tokens():
    terms = tv.Terms.from_tokens([["new york", "的"], [], ["The"]])
    assert with_places(forgetting(terms)).spans(0) == [("new york", 0, 8), ("的", 9, 10)]


def test_words_that_are_now_cut_otherwise_are_found_between_their_neighbours():
    terms = tv.preprocess(tv.Corpus.from_texts(["苹果 不新鲜 维生素 不烂 " * 400]))
    joined = tv.Corpus.from_texts(["苹果 不新鲜 维生素B 没有烂 " * 400])
    spans = with_places(forgetting(replace(terms, corpus=joined))).spans(0)
    assert [joined.texts[0][a:b] for _, a, b in spans] == ["苹果", "不新鲜", "维生素", "没有烂"] * 400
