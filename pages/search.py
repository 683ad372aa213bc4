"""Search: rankings, the concordance, similar documents, and evaluation."""

from pages.parts import controls, jobs, show
from pages.views.search import concordance, evaluation, results, similar
from textviz.analysis.search import index
from textviz.models.lsi import lsi

VIEWS = {"results": results, "concordance": concordance, "similar": similar, "evaluation": evaluation}

view = controls.view("search.view", VIEWS)
with show.problems():
    terms = jobs.terms()
    VIEWS[view].draw(jobs.run(index, terms, jobs.run(lsi, terms)))
show.how(f"search.how_{view}")
