"""The window study."""

import streamlit as st

from pages.parts import jobs, show
from pages.views.network import settings
from textviz.analysis.network.windows import by_window, window_study
from textviz.plots.network.windows import window_chart
from textviz.wording import say


def draw(chosen: settings.Settings) -> None:
    pairs, names = chosen.fit()
    label = settings.pick(pairs, names, width=520)
    sizes = {"n_words": chosen.n_words, "n_pairs": chosen.n_pairs}
    study = jobs.run(window_study, pairs.terms, **sizes, **chosen.fit_options())
    study = study[study["label"].isin(list(names))]
    title = say("network.view_windows")
    show.figure(window_chart(study, label, names[label], chosen.window), title)
    show.text(say("network.study_reading"), "caption")
    formats = {"pair_overlap": "percent", "word_coverage": "percent", "pair_kinds": "localized"}
    config = {name: st.column_config.NumberColumn(format=x) for name, x in formats.items()}
    show.table(by_window(study).round(3), title, column_config=config, placeholder="–")
