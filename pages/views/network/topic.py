"""One label's or topic's network, beside its pairs and their sentences."""

import streamlit as st

from pages.parts import controls, show
from pages.views.network import canvas, evidence, settings
from textviz.analysis.network.topic import neighbourhood, topic_network
from textviz.project.settings import NetworkSettings
from textviz.wording import say

FINDABLE = 300  # words offered beyond those in the picture


def find(pick: evidence.Pick, choices: list[str], word: str | None) -> None:
    key = f"network-find-{pick.name}"
    st.session_state[key] = word
    st.selectbox(
        say("network.find"),
        list(dict.fromkeys([*choices, *filter(None, [word])])),
        index=None,
        key=key,
        on_change=lambda: pick.set(tuple(filter(None, [st.session_state[key]]))),
        placeholder=say("app.choose"),
        help=say("network.find_help"),
        width=170,
    )


def draw(chosen: NetworkSettings) -> None:
    pairs, names = settings.fit()
    left, right = st.columns([2.15, 1])
    with left, show.bar():
        label = settings.pick(pairs, names)
        pick = evidence.pick_in("topic", pairs.terms, chosen, names[label])
        network = topic_network(pairs, label, n_words=chosen.n_words, n_pairs=chosen.n_pairs)
        slot = st.container(width=170)
        focus = controls.toggle("network.focus")
        by_facet = controls.toggle("network.facets", field="network.facets")
    if st.session_state.get("network-focused") and not focus:
        pick.set(())  # or the last word would keep its own network, or dim the others
    st.session_state["network-focused"] = focus
    word = pick.word
    if focus and not word and network.words:
        word = network.words[0]
    focused = bool(word) and (focus or word not in network.words)
    choices = [*network.words, *pairs.top_words(label, FINDABLE)["word"]]
    if word and focused:
        network = neighbourhood(pairs, label, word, n_words=chosen.n_words)
        pick.words = pick.words or (word,)
    with right:
        pick.table(network.edges, say("network.pair_table", name=names[label]), 176)
    with slot:
        find(pick, choices, word if focused or len(pick.words) == 1 else None)
    with left:
        title = f"{names[label]}: {word}" if focused else names[label]
        canvas.draw(network, title, pick, "topic", index=label, by_facet=by_facet)
    with right:
        if not pairs.from_topics and len(pairs.names) == 1:
            show.text(say("network.one_label"), "note")
        if len(rows := pairs.documents(label)) == 1:
            show.text(say("network.one_document"), "note")
        evidence.sentences(pick.words or evidence.strongest(network.edges), pairs.window, rows, 335)
    show.notes(pairs.notes)
    if not pairs.terms.corpus.label_rows:
        show.text(say("network.no_labels"), "caption")
