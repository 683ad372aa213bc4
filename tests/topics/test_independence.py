import numpy as np
import pandas as pd
import pytest

import textviz as tv
from textviz.models.independence import independent

LONG = [f"The kettle with the number {n} came late and was already broken." for n in range(30)]


def n_independent(texts):
    return len(set(independent(tv.Corpus.from_texts(texts))))


def test_copies_are_one_but_two_people_who_write_good_are_two():
    assert n_independent([*LONG, LONG[0], "good", "good"]) == 32
    assert n_independent(["good"] * 50 + ["bad"] * 50) == 100


@pytest.mark.parametrize("texts", [LONG, [f"word{n}" for n in range(30)]])
def test_a_file_that_is_there_twice_says_no_more(texts):
    assert n_independent([*texts, "good", "good", "good"] * 2) == 33


def test_splitting_changes_no_mean_and_no_base():
    rng = np.random.default_rng(0)
    stars = rng.integers(1, 6, 120)
    sentences = ["The kettle broke and leaked.", "Delivery was slow and late.", "The price was fair."]
    texts = [" ".join(rng.choice(sentences, n)) + f" Order {row}." for row, n in enumerate(stars)]
    frame = pd.DataFrame({"text": texts, "stars": stars, "shop": np.resize(["a", "b"], 120)})
    model = tv.lda(tv.preprocess(tv.read(frame, text="text", split="sentence")), n_topics=3)
    found = tv.drivers(model).iloc[0]
    assert (found["all_rated"], found["overall_mean"]) == (120, pytest.approx(stars.mean()))
    raising = np.unique(model.terms.corpus.whole_rows[model.members[:, found["topic"]]])
    assert (found["documents"], found["mean"]) == (len(raising), pytest.approx(stars[raising].mean()))
    assert set(tv.group_shares(model, "shop")["documents"]) == {60}
