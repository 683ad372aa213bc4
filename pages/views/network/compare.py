"""Two labels or topics: the pairs that they share, and each one's own."""

import streamlit as st

from pages.parts import controls, show
from pages.views.network import canvas, evidence, settings
from textviz.analysis.network.topic import SIDES, compare_networks
from textviz.errors import TextvizError
from textviz.project.settings import NetworkSettings
from textviz.wording import say


def draw(chosen: NetworkSettings) -> None:
    pairs, names = settings.fit()
    if len(names) < 2:
        raise TextvizError("network.needs_two")
    left, right = st.columns([2.15, 1])
    with left, show.bar():
        first = settings.pick(pairs, names)
        others = {place: name for place, name in names.items() if place != first}
        key = "network.other_topic" if pairs.from_topics else "network.other"
        second = settings.pick(pairs, others, key, next(iter(others)))
        n_pairs = controls.number("network.n_compared", 5, 150, 40, step=5, width=140)
    network = compare_networks(pairs, first, second, n_pairs=n_pairs)
    pick = evidence.pick_in(pairs.terms, chosen, names[first], names[second])
    title, edges = f"{names[first]} | {names[second]}", network.edges
    named = {"count_first": names[first], "count_second": names[second]}
    sizes = {side: int((edges["side"] == side).sum()) for side in SIDES}
    with right:
        side = controls.segmented(
            "network.side",
            SIDES,
            "both" if sizes["both"] else "first",
            names=lambda side: f"{say(f'network.side_{side}')} ({sizes[side]})",
            label_visibility="collapsed",
        )
        listed = edges[edges["side"] == side][["word_a", "word_b", *named]]
        headings = {x: say("network.in_label", name=name) for x, name in named.items()}
        pick.table(listed.rename(columns=headings), f"{title} ({say(f'network.side_{side}')})", 148)
    with left:
        canvas.draw(network, title, pick, "compare", sides=(names[first], names[second]))
    with right:
        picked = pick.words or evidence.strongest(listed) or evidence.strongest(edges)
        uses = edges[edges[["word_a", "word_b"]].isin(picked).sum(axis=1) == len(picked)][list(named)].sum()
        label = controls.select(
            "network.read",
            [second, first] if uses["count_second"] > uses["count_first"] else [first, second],
            names=lambda x: say("network.read_in", name=names[x]),
            label_visibility="collapsed",
        )
        evidence.sentences(picked, pairs.window, pairs.documents(label), 270)
