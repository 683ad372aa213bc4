"""Topics fitted by period, as a Sankey diagram whose nodes lead to their documents."""

from streamlit.delta_generator import DeltaGenerator

from pages.parts import controls, show
from pages.views.topics import exhibit
from textviz.models.topic_model import TopicModel
from textviz.wording import paragraph, say


def draw(model: TopicModel, bar: DeltaGenerator) -> None:
    with bar:
        controls.text(
            "evolution.breaks", field="tables.breaks", placeholder=say("evolution.usual"), width=240
        )
    evolution = exhibit.made("evolution")

    def story(point: int) -> None:
        origin, fate = evolution.table.loc[point, ["origin", "fate"]]
        show.text(paragraph([say(f"evolution.origin_{origin}"), say(f"evolution.fate_{fate}")]), "caption")

    exhibit.draw(evolution, story)
