import pytest

import textviz as tv
from textviz.text.clauses import clauses_of

CASES = [
    ["The room was clean, quiet.", "Dr. Lee paid $1,200.50 for it", "but the bed was hard!"],
    ["房间很干净", "早餐一般", "连 wifi 都慢。", "价格3.5折！"],
    ["Great view", "the lift was\nbroken", "No parking"],
]
TEXTS = [
    "The room was clean, quiet. Dr. Lee paid $1,200.50 for it, but the bed was hard!",
    "房间很干净，早餐一般 连 wifi 都慢。价格3.5折！",
    "  Great view - the lift was\nbroken \nNo parking ",
]


def clauses(texts):
    terms = tv.preprocess(tv.Corpus.from_texts(texts), min_docs=1)
    return terms, clauses_of(terms)


@pytest.mark.parametrize(("text", "expected"), list(zip(TEXTS, CASES, strict=True)))
def test_where_clauses_end(text, expected):
    assert clauses([text])[1].terms.corpus.texts == expected


def test_clauses_keep_their_places_and_all_the_words():
    terms, found = clauses(["", TEXTS[0], "N/A", *TEXTS[1:], "..."])
    assert found.rows.tolist() == [1] * 3 + [3] * 4 + [4] * 3
    assert found.terms.token_ids.tolist() == terms.token_ids.tolist()
    for i, (row, start, end) in enumerate(zip(found.rows, found.starts, found.ends, strict=True)):
        assert terms.corpus.texts[row][start:end] == found.terms.corpus.texts[i]
        inside = [
            (x.word, x.start - start, x.end - start) for x in terms.spans(row) if start <= x.start < end
        ]
        assert found.terms.spans(i) == inside
