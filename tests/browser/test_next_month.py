import pandas as pd
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    go,
    press,
)
from tests.browser.parts import downloaded, drop, shows
from tests.topics.test_news import WORDS, texts


def drop_table(page, frame):
    drop(page, "june.csv", frame.to_csv(index=False).encode())


def test_a_file_is_added_its_new_subject_made_a_topic_and_all_taken_back(open_project, page):
    old, main = texts([100] * 4, 0), page.get_by_test_id("stMain")
    open_project(tv.read(pd.DataFrame({"text": old})), "")
    drop_table(page, pd.DataFrame({"remark": old[-7:] + texts([25] * 5, 1)}))
    expect(page.get_by_role("button", name="Add to this project")).to_be_disabled()
    expect(page.get_by_role("button", name="See the topics")).to_have_count(0)  # they are not this file's
    page.locator(".st-key-question input").click()
    page.get_by_role("option", name="remark").click()
    expect(main).to_contain_text("already has them: 7")
    press(page, "Add to this project")
    expect(main).to_contain_text("525 documents")
    go(page, "Topics", "What changes?")
    expect(main).to_contain_text("is a new subject")
    press(page, "Make it a topic")
    expect(main).not_to_contain_text("is a new subject")
    press(page, "Fit again on all")
    expect(main).not_to_contain_text("come from the first 400")
    press(page, "Undo")
    expect(main).to_contain_text("come from the first 400")
    go(page, "Corpus")
    press(page, "Take out")
    expect(main).to_contain_text("400 documents")
    drop_table(page, pd.DataFrame({"text": texts([25] * 5, 1)}))
    press(page, "New project with these settings")
    expect(main).to_contain_text("125 documents")


def test_with_a_codebook_a_new_subject_becomes_a_code(open_project, page):
    open_project(tv.read(pd.DataFrame({"text": texts([100] * 4, 0)})), "topics")
    press(page, "Your codebook")
    drop(page, "codes.csv", f"name,words\nFirst,{WORDS[0][0]}".encode())
    go(page, "Corpus")
    drop_table(page, pd.DataFrame({"text": texts([25] * 5, 1)}))
    press(page, "Add to this project")
    go(page, "Topics", "What changes?")
    press(page, "Make it a topic")
    shows(page, "This is in your codebook")
    press(page, "What is it about?")
    press(page, "Your codebook")
    expect(page.get_by_label("Words and rules", exact=True).last).not_to_have_value("")
    new = pd.read_csv(downloaded(page, "Codebook")).iloc[1]
    assert new["words"] == new["name"].replace(" · ", ", ")
    assert set(new["words"].split(", ")) <= set(WORDS[4])
