"""Times each feature as called from Python."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import textviz as tv
from benchmarks.measure import Timing, measuring
from textviz.cache import cache
from textviz.plots.network.picture import draw


def features(path: Path, n_topics: int, saved: Path) -> dict[str, Callable[[dict[str, Any]], Any]]:
    """Each takes the results so far, by name."""

    def project(x: dict[str, Any]) -> tv.Project:
        results = {"corpus": x["read"], "terms": x["preprocess"], "fitted": x["LDA"], "model": x["LDA"]}
        return tv.Project(x["read"], topics=x["LDA"].settings, results=results)

    def later(corpus: tv.Corpus) -> pd.DataFrame:
        rows = corpus.source_table()[::20]
        return rows.assign(text=rows["text"] + " .", date="2030-01-01")

    def report(preset: str, suffix: str, x: dict[str, Any]) -> None:
        tv.save_report(project(x), saved.with_suffix(suffix), preset=preset)

    return {
        "read": lambda x: tv.read(path),
        "preprocess": lambda x: tv.preprocess(x["read"]),
        "LDA": lambda x: tv.lda(x["preprocess"], n_topics=n_topics),
        "stop a word": lambda x: (
            tv.preprocess(x["read"], stop_words=x["preprocess"].vocabulary[:1]).counts.nnz
        ),
        "topic table": lambda x: tv.topic_table(x["LDA"]),
        "PLSA": lambda x: tv.plsa(x["preprocess"], n_topics=n_topics).n_topics,
        "Labeled LDA": lambda x: tv.labeled_lda(x["preprocess"]).n_topics,
        "NMF": lambda x: tv.nmf(x["preprocess"], n_topics=n_topics).n_topics,
        "semantic": lambda x: tv.semantic(x["preprocess"], n_topics=n_topics).n_topics,
        "mentions": lambda x: tv.mentions(x["preprocess"], n_topics=n_topics),
        "tone": lambda x: len(tv.tone_table(x["mentions"])),
        "codebook": lambda x: tv.code(x["preprocess"], tv.codebook(x["mentions"])).n_topics,
        "correct": lambda x: tv.correct(x["LDA"], range(n_topics), range(n_topics)).n_topics,
        "count by sentences": lambda x: tv.count_by_sentences(x["LDA"]).n_topics,
        "drivers": lambda x: tv.drivers(x["LDA"], "stars"),
        "effects": lambda x: tv.effects(x["LDA"], ["labels", "date", "stars"]),
        "add a twentieth": lambda x: project(x).add(later(x["read"])),
        "what is new": lambda x: len(tv.whats_new(x["add a twentieth"]).unfamiliar),
        "evolution": lambda x: len(tv.evolution(x["preprocess"], n_topics=n_topics).flows),
        "co-word": lambda x: len(tv.coword_network(x["preprocess"]).nodes),
        "topic quality": lambda x: tv.topic_quality(x["LDA"]),
        "sweep 2-20": lambda x: tv.choose_topics(x["preprocess"], range(2, 21)).best,
        "suggest phrases": lambda x: tv.suggest_phrases(x["preprocess"]),
        "LSI": lambda x: tv.lsi(x["preprocess"]),
        "index": lambda x: tv.index(x["preprocess"], x["LSI"]),
        "query": lambda x: x["index"].search(" ".join(x["LDA"].top_words(0, 3))),
        "concordance": lambda x: len(tv.concordance(x["index"], x["LDA"].top_words(0, 1)[0], "right")),
        "near duplicates": lambda x: len(tv.near_duplicates(x["preprocess"])),
        "neighbourhood map": lambda x: tv.neighbourhoods(x["LSI"]),
        "PL-LDA": lambda x: tv.pl_lda(x["preprocess"]),
        "draw a network": lambda x: draw(tv.topic_network(x["PL-LDA"], 0)),
        "PL-LDA by topic": lambda x: tv.pl_lda(x["preprocess"], model=x["LDA"]).n_pair_kinds,
        "window study": lambda x: tv.window_study(x["preprocess"]),
        "classify": lambda x: len(tv.classify(x["preprocess"]).predicted),
        "save": lambda x: tv.save_project(project(x), saved),
        "open": lambda x: len(tv.open_project(saved).loaded),
        "annotate": lambda x: len(tv.annotate(x["LDA"])),
        "a figure as PNG": lambda x: tv.plot.save(tv.plot.topics(x["LDA"]), saved.with_suffix(".png")),
        **{
            f"report, {preset} as {suffix}": partial(report, preset, suffix)
            for preset in ("findings", "paper")
            for suffix in (".html", ".docx", ".pptx")
        },
        "workbook": lambda x: len(tv.workbook(project(x))),
    }


def timings(path: Path, n_topics: int, folder: Path, only: str) -> Iterator[Timing]:
    needed = ("read", "preprocess", "LDA")
    results: dict[str, Any] = {}
    for name, work in features(path, n_topics, folder / "timed.textviz").items():
        if name in needed or not only or name in only.split(","):
            if name.startswith(("classify", "report", "workbook")):  # or they would reuse the fits above
                cache.clear()
            with measuring(name) as timing:
                try:
                    results[name] = work(results)
                except tv.TextvizError as error:
                    timing.remark = f"refused: {error}"
            yield timing
