"""What is new in the latest batch or period. A new subject or word can be made a topic."""

from contextlib import suppress

from pages.parts import controls, show, state
from pages.views.topics import codebook, edit, exhibit
from textviz.analysis.topics.mentions import clauses_with
from textviz.analysis.topics.trends import PERIODS, dated_rows, usual_period
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import Behind
from textviz.models.codebook.code import Code
from textviz.models.names import SEPARATOR
from textviz.models.settings import CODEBOOK
from textviz.models.topic_model import TopicModel
from textviz.wording import paragraph, say


def draw(model: TopicModel, bar: show.Container) -> None:
    corpus = model.terms.corpus
    if corpus.batches[-1] == corpus.batches[0]:
        with bar, suppress(TextvizError):  # with no dates, the message below says what to do
            usual = usual_period(corpus.dates[dated_rows(model)])
            controls.select("topics.period", PERIODS, usual, field="tables.period", width=110)
    subjects = exhibit.made("new_subjects")

    def make_topic(name: str, behind: Behind) -> None:
        words = tuple(name.split(SEPARATOR))  # like a found topic's, they count wherever they stand
        if model.settings.method == CODEBOOK:  # as a code, its words can be changed and used next month
            codebook.add(lambda: [Code(name, words, by_name=False)])
        elif model.is_of_mentions:
            edit.keep(model, "new", name=name, passages=clauses_with(model.terms, words))
        else:
            edit.keep(model, "new", name=name, rows=behind.rows)

    def offer(point: int) -> None:
        name, behind = subjects.table["name"][point], subjects.behind(state.project(), point)[0]
        if model.settings.method == CODEBOOK and any(code.name == name for code in model.fit.codes):
            show.text(say("news.coded"), "note")
        else:
            controls.button("news.make_topic", make_topic, name, behind, icon="add")
        exhibit.documents(behind, per_page=2)

    edit.outcome(model)
    with suppress(TextvizError):  # there is no rating
        show.text(paragraph(exhibit.made("rating").findings()))
    if len(subjects.table):
        exhibit.draw(subjects, offer)
    exhibit.draw(exhibit.made("news"))
