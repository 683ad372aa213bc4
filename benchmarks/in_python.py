"""Times each feature as called from Python."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import textviz as tv
from benchmarks.measure import Timing, measuring
from textviz.cache import cache
from textviz.plots.network.picture import draw


def features(path: Path, n_topics: int, saved: Path) -> dict[str, Callable[[dict[str, Any]], Any]]:
    """Each takes the results so far, by name."""

    def project(x: dict[str, Any]) -> tv.Project:
        results = {"corpus": x["read"], "terms": x["preprocess"], "fitted": x["LDA"], "model": x["LDA"]}
        return tv.Project(x["read"], topics=x["LDA"].settings, results=results)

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
        "report": lambda x: len(tv.report(project(x))),
        "workbook": lambda x: len(tv.workbook(project(x))),
    }


def timings(path: Path, n_topics: int, folder: Path, only: str) -> Iterator[Timing]:
    needed = ("read", "preprocess", "LDA")
    results: dict[str, Any] = {}
    for name, work in features(path, n_topics, folder / "timed.textviz").items():
        if name in needed or not only or name in only.split(","):
            if name in ("classify", "report", "workbook"):  # or they would reuse the fits and maps above
                cache.clear()
            with measuring(name) as timing:
                try:
                    results[name] = work(results)
                except tv.TextvizError as error:
                    timing.remark = f"refused: {error}"
            yield timing
