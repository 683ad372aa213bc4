"""Networks of word pairs, and the sentences behind them."""

from pages.parts import controls, jobs, show
from pages.views.network import canvas, compare, coword, settings, topic
from textviz.analysis.network.keywords import usual_column

VIEWS = {"topic": topic, "compare": compare, "corpus": coword}

canvas.load_library()
of_keywords = jobs.run(usual_column, jobs.corpus())
with show.row(horizontal_alignment="distribute"):
    view = controls.view("network.view", VIEWS, "corpus" if of_keywords else None)
    chosen = settings.choose(by_label=view != "corpus")
with show.problems():
    VIEWS[view].draw(chosen)
show.how(f"network.how_{view}", *([] if view == "corpus" else ["network.how_pairs"]))
