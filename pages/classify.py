"""Learn the labels, test what was learned, and label new text."""

from pages.parts import controls, jobs, show
from pages.views.classify import choices, label, results
from pages.views.topics import encoder

VIEWS = {"results": results.draw, "label": label.draw}

terms = jobs.terms()
encoder.wait(for_topics=False)
if choices.can_learn(terms.corpus):
    view = controls.view("classify.view", VIEWS)
    with show.problems():
        VIEWS[view](terms)
show.how("classify.how_classes")
