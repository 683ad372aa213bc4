"""Learn the documents' labels, test what was learned, and label the rest.

Prints the scores. With --out it also writes scores.csv, labels.csv, confusion.csv and tested.csv, and
labelled.csv: your own table, with a label for each row that has none, or the table given with --predict.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import textviz as tv
from textviz.commands.source import add_source, finish, open_project, overriding
from textviz.errors import TextvizError
from textviz.files import write_file


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="the folder to write to")
    group = "classifying (-k is the features' number of topics, by default 100)"
    several = "Repeat --features or --classifier to compare several; the best is then used."
    add = parser.add_argument_group(group, several).add_argument
    kinds = ["tfidf", "lsi", "plsa", "lda", "doc2vec", "lda_word2vec", "lda_doc2vec", "sentences"]
    add("--features", choices=kinds, action="append", help="default: tfidf, or sentences with --encoder")
    add("--classifier", choices=["svm", "rbf", "bayes", "knn"], action="append", help="default: svm")
    add("--test", metavar="HOW", help='random (default), date, or a column that reads "test"')
    add("--share", type=float, metavar="X", help="the share to test on (default: 0.25)")
    add("--dims", dest="n_dims", type=int, metavar="N", help="of LSI and the vectors (default: 220)")
    add("--learn-none", action="store_const", const=True, help="unlabelled documents truly have no label")
    add("--predict", type=Path, action="append", metavar="FILE", help="label this file's documents")
    add("--predict-text", metavar="COL", help="its text column (default: as in FILE)")


def _files(project: "tv.Project", new: Any, args: Namespace) -> dict[str, bytes]:
    from textviz.analysis.classify import evaluation, labeller
    from textviz.export.annotate import annotated_bytes
    from textviz.export.tables import csv_bytes

    corpus, chosen, tables = project.corpus, project.result("classify_in_use"), {}
    labelling = args.out and (new is not None or not (chosen.learn_none or all(corpus.labels)))
    labeller.require_labels(corpus, chosen.learn_none)
    trials = [
        overriding(project, "classify", features=kind, classifier=name)
        for kind in args.features or [None]
        for name in args.classifier or [None]
    ]
    best = trials[0]
    try:
        results = {trial: trial.result("classification") for trial in trials}
    except TextvizError as error:
        if not (labelling and error.note.key == "classify.nothing_to_test"):
            raise
        print(error)
    else:
        best = max(trials, key=lambda trial: results[trial].micro_f1)
        result, scores = results[best], evaluation.comparison_table(results.values())
        print(result.statement, *result.notes, sep="\n")
        print(scores.drop(columns="split").to_string(index=False, float_format="{:.3f}".format))
        tables = {
            "scores": scores,
            "labels": result.by_label,
            "confusion": result.confusion,
            "tested": result.predictions(),
        }
    files = {name: csv_bytes(table) for name, table in tables.items() if args.out}
    if labelling:
        files["labelled"] = annotated_bytes(best.result("labeller"), project.loaded, "csv", new)
    return files


def run(args: Namespace) -> None:
    from textviz.analysis.classify.labeller import in_learned_column
    from textviz.analysis.classify.splits import make_split

    if args.predict and not args.out:
        raise TextvizError("classify.predict_needs_out")
    if args.method:
        raise TextvizError("classify.model_unused")
    # -k and --seed are the features' here, so the project's own topic model stays as it is.
    project = open_project(Namespace(**{**vars(args), "n_topics": None, "seed": None}))
    project.result("terms")  # once, for all the trials and for --save
    names = ("test", "share", "learn_none", "n_topics", "n_dims", "seed")
    project = overriding(project, "classify", **{name: getattr(args, name) for name in names})
    if args.test and args.test != project.result("classify_in_use").test:
        make_split(project.terms, args.test)  # which says why the corpus cannot be tested that way
    new = tv.read(args.predict, text=args.predict_text) if args.predict else None
    if new is not None and not args.predict_text:
        new = in_learned_column(project.corpus, new)
        print(*new.notes, sep="\n")
    for name, content in _files(project, new, args).items():
        write_file(args.out / f"{name}.csv", content)
    finish(project, args)
