"""Each ranking's MAP on test collections: python -m benchmarks.retrieval FOLDER...

A folder holds docs.jsonl.gz (id, title, text), queries.jsonl.gz (id, text) and qrels.jsonl.gz (query_id,
doc_id, relevance). The first 1,000 judged queries are used, and default settings throughout.
"""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

import textviz as tv
from textviz.analysis.search.evaluation import RANKINGS, Judgements, evaluate, judgements


def mean_average_precisions(folder: Path, rankings: tuple[str, ...] = RANKINGS) -> pd.Series:
    docs, queries, verdicts = (
        pd.read_json(folder / f"{name}.jsonl.gz", lines=True, dtype=False)
        for name in ("docs", "queries", "qrels")
    )
    corpus = replace(tv.Corpus.from_texts(docs.title + " " + docs.text), ids=list(docs.id))
    judged = judgements(corpus, queries, verdicts)
    first = Judgements(judged.queries[:1000], judged.grades[:1000])
    return evaluate(tv.index(tv.preprocess(corpus)), first, rankings).set_index("ranking")["map"]


if __name__ == "__main__":
    table = pd.DataFrame({Path(x).name: mean_average_precisions(Path(x)) for x in sys.argv[1:]})
    print(table.round(3).to_string())
