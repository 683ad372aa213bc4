"""The words behind a prediction."""

import pandas as pd

from pages.parts import show
from textviz.plots.classify import label_name
from textviz.wording import say


def strongest(effects: pd.DataFrame, n: int = 5, side: int = 1) -> list[str]:
    """The words that speak most for the label, or with `side=-1` against it; slight effects are left out."""
    pull = side * effects["effect"]
    return effects["word"][pull[pull > 0.1 * pull.abs().max()].nlargest(n).index].tolist()


def line(effects: pd.DataFrame, label: str) -> None:
    parts = [
        say(key, label=label_name(label), words=" · ".join(words))
        for key, words in (
            ("classify.for", strongest(effects)),
            ("classify.against", strongest(effects, 3, -1)),
        )
        if words
    ]
    show.text("  ".join(parts) or say("classify.no_deciding_word"), "caption")
