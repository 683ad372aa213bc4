"""The words behind a prediction."""

import pandas as pd

from pages.parts import show
from textviz.plots.classify import label_name
from textviz.plots.lettering import shortened
from textviz.wording import say


def strongest(effects: pd.DataFrame, n: int = 5, side: int = 1) -> list[str]:
    """The words that speak most for the label, or with `side=-1` against it; slight effects are left out."""
    pull = side * effects["effect"]
    return effects["word"][pull[pull > 0.1 * pull.abs().max()].nlargest(n).index].tolist()


def line(effects: pd.DataFrame, label: str, labels: list[str]) -> None:
    supporting, opposing = strongest(effects), strongest(effects, side=-1)
    if supporting:
        name = shortened([label_name(label), *labels], 36)[0]
        show.text(say("classify.for", label=name, words=" · ".join(supporting)), "caption")
    if opposing:
        show.text(say("classify.against", words=" · ".join(opposing)), "caption")
    if not supporting and not opposing:
        show.text(say("classify.no_deciding_word"), "caption")
