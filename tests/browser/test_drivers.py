import numpy as np
import pandas as pd
from playwright.sync_api import expect

import textviz as tv
from benchmarks.browser import (
    click_on,
    press,
)
from tests.browser.parts import pick
from textviz.exhibits.drivers import Drivers
from textviz.paths import DATA
from textviz.wording import say


def test_a_rating_opens_on_its_drivers_and_columns_give_effects(page, open_project):
    rows = pd.read_csv(DATA / "samples" / "hotline.csv")
    rows["stars"] = np.where(rows["label"] == rows["label"][0], "1 star", "4 stars")
    rows["district"] = np.resize(["north", "south", "south"], len(rows))
    project = open_project(tv.read(rows, text="text", labels="label"), "topics")
    press(page, say("tabs.topics_groups"))
    expect(page.get_by_text(Drivers.of(project).findings()[0])).to_be_visible()
    expect(page.locator(".xtitle")).to_be_in_viewport(ratio=1)

    pick(page, say("topics.by"), "district", "stars")
    table = tv.effects(project.model, ["district", "stars"])
    first = table[table["term"] == "stars"].nlargest(1, "estimate").iloc[0]
    click_on(page, page.locator(".scatterlayer .trace").nth(1).locator(".point").first)
    expect(page.get_by_label(say("exhibits.point"), exact=True).last).to_have_value(
        f"{first['topic_title']} (stars)"
    )
    expect(page.get_by_label(say("exhibits.side"), exact=True).last).to_have_value("Higher stars")
