"""A codebook on the pages: from a file and a search, to changed words and counts."""

from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import enter, go, press
from tests.browser.parts import downloaded, drop, shows, topic_row


def test_a_code_is_dropped_changed_and_joined_by_a_search(open_sample, page):
    terms = open_sample("reviews", "topics").terms
    press(page, "Your codebook")
    drop(page, "codes.csv", b"Code;Keywords\n<b>Bed</b>;pillow, matress")
    shows(page, "matress → mattress?")
    enter(page, "Words and rules", "pillow, mattress")
    press(page, "Suggested words")
    press(page, "Add")
    go(page, "Search")
    enter(page, "Query", "shuttle AND late")
    press(page, "Save as a code")
    go(page, "Topics")
    model = tv.code(terms, downloaded(page, "Codebook"))
    assert [len(code.words) for code in model.fit.codes] == [3, 1]
    for topic, name in enumerate(["<b>Bed</b>", "shuttle AND late"]):
        expect(topic_row(page, topic)).to_contain_text(name)
        expect(topic_row(page, topic)).to_contain_text(f"{model.document_shares[topic]:.1%}")
