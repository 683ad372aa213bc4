"""Learn the documents' labels, test what was learned, and label the rest.

Prints the scores. With --out it also writes scores.csv, labels.csv, confusion.csv and tested.csv, and
labelled.csv for the documents that have no label, or for those given with --predict.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textviz.commands.source import add_source, finish, open_project

if TYPE_CHECKING:
    import pandas as pd

    from textviz.text.terms import Terms


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to write to")
    add = parser.add_argument_group(
        "classifying (-k is the features' number of topics, by default 100)"
    ).add_argument
    kinds = ["tfidf", "lsi", "plsa", "lda", "doc2vec", "lda_word2vec", "lda_doc2vec"]
    several = "repeat it to compare several; the best is then used"
    add("--features", choices=kinds, action="append", help=f"default: tfidf; {several}")
    add(
        "--classifier",
        choices=["svm", "rbf", "bayes", "knn"],
        action="append",
        help=f"default: svm; {several}",
    )
    add(
        "--test",
        metavar="HOW",
        help='random (default), date, or a column that reads "test"',
    )
    add("--share", type=float, metavar="X", help="the share to test on (default: 0.25)")
    add("--dims", dest="n_dims", type=int, metavar="N", help="of LSI and the vectors (default: 220)")
    add(
        "--learn-none",
        action="store_true",
        default=None,
        help="unlabelled documents are examples of having no label",
    )
    add("--predict", type=Path, action="append", metavar="FILE", help="label this file's documents")
    add("--predict-text", metavar="COL", help="its text column (default: guessed)")


def _fill_in(args: Namespace, options: dict[str, Any]) -> None:
    """What is not given comes from a saved project's Classify page, or else from the defaults."""
    saved = {key.removeprefix("classify."): x for key, x in options.items() if key.startswith("classify.")}
    usual = {name: saved.get(name) for name in ("n_topics", "n_dims", "seed")} | {
        "features": [saved.get("features", "tfidf")],
        "classifier": [saved.get("classifier", "svm")],
        "test": saved.get("test", "random"),
        "share": saved.get("share", 25) / 100,
        "learn_none": saved.get("learn_none", False),
    }
    vars(args).update({name: x for name, x in usual.items() if getattr(args, name) is None})


def _tables(terms: "Terms", new: Any, args: Namespace) -> dict[str, "pd.DataFrame"]:
    from textviz.analysis.classify import comparison, features, labeller, splits
    from textviz.errors import TextvizError

    given = {name: x for name in ("n_topics", "n_dims", "seed") if (x := getattr(args, name)) is not None}
    settings, run, tables = features.FeatureSettings(**given), features.remembering(), {}
    kinds, classifiers = args.features, args.classifier
    kind, classifier = kinds[0], classifiers[0]
    labelling = args.out and (new is not None or not (args.learn_none or all(terms.corpus.labels)))
    labeller.require_labels(terms.corpus, args.learn_none)
    try:
        split = splits.make_split(
            terms, args.test, share=args.share, seed=settings.seed, learn_none=args.learn_none
        )
    except TextvizError as error:
        if not (labelling and error.note.key == "classify.nothing_to_test"):
            raise
        print(error)
    else:
        results = list(
            comparison.each_result(terms, kinds, classifiers, split, settings, args.learn_none, run)
        )
        best, scores = max(results, key=lambda result: result.micro_f1), comparison.comparison_table(results)
        kind, classifier = best.labeller.features.kind, best.labeller.classifier
        print(best.statement, *best.notes, sep="\n")
        print(scores.drop(columns="split").to_string(index=False, float_format="{:.3f}".format))
        tables = {
            "scores": scores,
            "labels": best.by_label,
            "confusion": best.confusion,
            "tested": best.predictions(),
        }
    if labelling:
        made = features.make_features(terms, kind, settings, run)
        trained = labeller.learn(made, classifier, settings.seed, args.learn_none)
        tables["labelled"] = trained.label_unlabelled() if new is None else trained.label(new)
    return tables


def run(args: Namespace) -> None:
    import textviz as tv
    from textviz.export.tables import csv_bytes

    if args.predict and not args.out:
        raise tv.TextvizError("classify.predict_needs_out")
    if args.method:
        raise tv.TextvizError("classify.model_unused")
    # -k and --seed are the features' here, so the project's own topic model stays as it is.
    project = open_project(Namespace(**{**vars(args), "n_topics": None, "seed": None}))
    _fill_in(args, project.options)
    new = tv.read(args.predict, text=args.predict_text) if args.predict else None
    tables = _tables(project.terms, new, args)
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)
        for name, table in tables.items():
            (args.out / f"{name}.csv").write_bytes(csv_bytes(table))
    finish(project, args)
