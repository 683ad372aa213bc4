"""Lists every mention, or every document's weights."""

from typing import Any

from pages.parts import controls, jobs, reader, show, state
from textviz.analysis.topics.mentions import mention_table
from textviz.analysis.topics.tables import marked_words, topic_labels
from textviz.models.passages import FOUND_BY
from textviz.models.topic_model import TopicModel
from textviz.plots.theme import colour
from textviz.project.project import Project
from textviz.wording import say


def _to_labels(model: TopicModel) -> None:
    def labelled(project: Project) -> dict[str, Any]:
        return {"refinement": {"added_labels": dict(project.refinement.added_labels) | topic_labels(model)}}

    state.edit(labelled)
    show.announce("topics.labelled")


def draw(model: TopicModel, bar: show.Container) -> None:
    with bar:
        controls.button("topics.to_labels", _to_labels, model, icon="sell", help=say("topics.to_labels_hint"))
    row = _mentions(model) if model.is_of_mentions else _weights(model)
    words = marked_words(model, model.leading[row]) if model.leading[row] >= 0 else ()
    reader.document(row, words, model=model)


def _mentions(model: TopicModel) -> int:
    """Returns the row of the document whose mention was clicked."""
    found = jobs.run(mention_table, model)
    found = found[found["topic"].isin(model.shown)]
    ways = {way: say(f"topics.found_by_{way}") for way in FOUND_BY}
    table = found[["topic", "topic_title", "text"]].assign(found_by=found["found_by"].map(ways))
    table.insert(0, "id", [model.terms.corpus.ids[row] for row in found["doc"]])
    clicked = show.table(
        table, say("topics.mentions"), select=True, quotes=True, widths={"text": 700}, height=300
    )
    return int(found["doc"].iloc[clicked or 0]) if len(found) else 0


def _weights(model: TopicModel) -> int:
    """Returns the row that was clicked."""
    titles, whole = model.titles, jobs.result("document_table")
    bars = {titles[k]: show.bars(color=colour(k), width=112) for k in model.shown}
    table = whole.drop(columns=[titles[k] for k in model.hidden])
    if not model.terms.corpus.label_rows:
        table = table.drop(columns="labels")
    looks: dict[str, Any] = {
        "widths": {"opening": 260, "labels": 100, "date": 90},
        "column_config": bars,
        "height": 300,
    }
    clicked = show.table(
        table, say("tabs.answer_table"), select=True, quotes=True, whole=lambda: whole, **looks
    )
    reader.mixture(model, model.doc_topic[clicked or 0])
    return clicked or 0
