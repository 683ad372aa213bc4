"""Features and classifiers side by side, and F1 against the number of topics or dimensions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from textviz import progress
from textviz.analysis.classify.classifiers import CLASSIFIERS
from textviz.analysis.classify.evaluation import Classification, train_and_test
from textviz.analysis.classify.features import QUICK, FeatureSettings, make_features
from textviz.analysis.classify.labeller import require_labels
from textviz.analysis.classify.splits import Split, make_split
from textviz.cache import cached
from textviz.checks import require_among
from textviz.text.terms import Terms

# The sizes to try, and the features that depend on each.
SIZES = {"n_topics": (5, 10, 20, 50, 100, 200), "n_dims": (10, 25, 50, 100, 220, 300)}
VARIED = {
    "n_topics": ("lda", "plsa", "lda_word2vec", "lda_doc2vec"),
    "n_dims": ("lsi", "doc2vec", "lda_word2vec", "lda_doc2vec"),
}


def each_result(
    terms: Terms,
    kinds: Sequence[str],
    classifiers: Sequence[str],
    split: Split,
    settings: FeatureSettings,
    learn_none: bool,
) -> list[Classification]:
    """Reports the results so far as it goes."""
    results = []
    for done, kind in enumerate(kinds):
        with progress.part(done / len(kinds), (done + 0.8) / len(kinds)):
            features = cached(make_features, terms, kind, settings)
        for name in classifiers:
            with progress.part((done + 0.8) / len(kinds), (done + 0.8) / len(kinds)):
                results.append(cached(train_and_test, features, name, split, settings.seed, learn_none))
            progress.report((done + 0.8) / len(kinds), results.copy())
    return results


def _scores(result: Classification) -> dict[str, Any]:
    return {
        "features": result.labeller.features.kind,
        "classifier": result.labeller.classifier,
        "micro_f1": result.micro_f1,
        "macro_f1": result.macro_f1,
        "seconds": result.seconds,
    }


def comparison_table(results: Iterable[Classification]) -> pd.DataFrame:
    """The most accurate first. A row's seconds include its features', even where rows share them."""
    table = pd.DataFrame([{**_scores(result), "split": result.statement} for result in results])
    return table.sort_values("micro_f1", ascending=False, kind="stable", ignore_index=True)


def compare_classifiers(
    terms: Terms,
    features: Sequence[str] = QUICK,
    classifiers: Sequence[str] = tuple(CLASSIFIERS),
    *,
    test: str | ArrayLike = "random",
    share: float = 0.25,
    learn_none: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Each of `features` under each of `classifiers`, on one split. The options are those of `classify`."""
    require_labels(terms.corpus, learn_none)
    settings = FeatureSettings(**options)
    split = make_split(terms, test, share=share, seed=settings.seed, learn_none=learn_none)
    results = each_result(terms, features, classifiers, split, settings, learn_none)
    return comparison_table(results)


def sweep_sizes(
    terms: Terms,
    varied: str,
    kinds: Sequence[str],
    classifier: str,
    split: Split,
    settings: FeatureSettings,
    learn_none: bool = False,
) -> pd.DataFrame:
    """Scores for each size of `varied`, "n_topics" or "n_dims"; the table so far is reported as it grows."""
    require_among("size", varied, SIZES)
    most = min(len(terms), terms.n_words)
    sizes = [size for size in SIZES[varied] if size < most] or [max(2, most)]
    steps, rows = [(size, kind) for size in sizes for kind in kinds], []
    for done, (size, kind) in enumerate(steps):
        with progress.part(done / len(steps), (done + 0.8) / len(steps)):
            sized = replace(settings, **{varied: size})
            features = make_features(terms, kind, sized)
        with progress.part((done + 0.8) / len(steps), (done + 1) / len(steps)):
            rows.append(
                {varied: size, **_scores(train_and_test(features, classifier, split, sized.seed, learn_none))}
            )
        progress.report((done + 1) / len(steps), pd.DataFrame(rows))
    return pd.DataFrame(rows)
