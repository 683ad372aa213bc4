"""Search some documents. Give one of the jobs below; the result is printed, or written as CSV with --out."""

import operator
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import textviz as tv
from textviz.checks import require_whole
from textviz.commands.source import add_source, finish, open_project, overriding, tell
from textviz.files import write_file

if TYPE_CHECKING:
    import pandas as pd

    from textviz.analysis.search import Index

# Repeated here so that --help need not import the rankings.
METHODS = "blend bm25 cosine lsi topics inner euclidean manhattan chebyshev binary tree poisson"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("jobs").add_mutually_exclusive_group(required=True).add_argument
    add("-q", "--query", metavar="TEXT", help='words, "phrases", AND, OR, NOT; or a question')
    add("--query-file", type=Path, metavar="FILE", help="rank them for a whole file")
    add("--like", metavar="ID", help="rank them for one of themselves")
    add("--concordance", metavar="WORD", help="each use of a word or phrase, in context")
    add("--collocates", metavar="WORD", help="the words that keep its company")
    add("--over-time", metavar="WORD", help="its use in each period")
    add("--compare", nargs="+", metavar="ID", help="the cosines among these documents")
    add("--duplicates", nargs="?", type=float, const=True, metavar="OVERLAP", help="by default 0.8")
    add("--evaluate", nargs="+", type=Path, metavar="FILE", help="queries and their judgements")
    add = parser.add_argument_group("ranking").add_argument
    meaning = f"one of: {METHODS} (default: blend); repeat it to compare several"
    add("--method", dest="rankings", action="append", choices=METHODS.split(), metavar="NAME", help=meaning)
    add("--top", type=int, metavar="N", help="default: 10 hits, 20 collocates, all lines")
    add("--expand", choices=["none", "lsi", "plsa"], help="add the query's nearest words")
    add("--dims", type=int, metavar="N", help="of the LSI space (default: 100)")
    add("--weighting", metavar="NAME", help="tfidf (default), log-entropy, count or binary")
    for name in ("relevant", "not-relevant"):
        add(f"--{name}", nargs="+", default=[], metavar="ID", help="feedback")
    add = parser.add_argument_group("filters on a ranking").add_argument
    add("--where", default="", metavar="FILTER", help='such as: tax AND NOT "income tax"')
    add("--label", action="append", default=[], metavar="NAME", help="may be repeated")
    add("--topic", action="append", default=[], type=int, metavar="N", help="from 1; likewise")
    add = parser.add_argument
    add("--sort", choices=["document", "left", "right"], default="document", help="a concordance")
    add("--forms", action="store_true", help="count a word's other forms in a concordance")
    add("--out", type=Path, metavar="FILE.csv", help="write the table here")
    add_source(parser)
    # After the shared options, so that it takes the place of their --by.
    add("--by", choices=["words", "meaning"], default="words", help="what --compare compares")


def run(args: Namespace) -> None:
    from textviz.export.tables import csv_bytes

    is_ranking = any(x is not None for x in (args.query, args.query_file, args.like))
    shaping = (args.where, args.label, args.topic, args.expand)
    if not is_ranking and any((*shaping, args.relevant, args.not_relevant)):
        raise tv.TextvizError("search.only_for_rankings")
    if args.top is not None:
        require_whole("--top", args.top, 1)
    if args.out and any(args.out.resolve() == x.resolve() for x in (*args.files, *(args.evaluate or ()))):
        raise tv.TextvizError("search.would_overwrite")
    overlap = None if args.duplicates is True else args.duplicates
    project = overriding(open_project(args), "search", expand=args.expand, overlap=overlap)
    project = overriding(project, "lsi", n_dims=args.dims, weighting=args.weighting)
    index = project.result("index", operator.call)  # the cache would first hash all the texts
    table = (_hits if is_ranking else _table)(project, index, args)
    if args.out:
        write_file(args.out, csv_bytes(table))
    else:
        for row in (table.columns, *table.itertuples(index=False)):
            cells = (f"{x:.3f}" if isinstance(x, float) else str(x) for x in row)
            # Control characters in the text would be commands to the terminal.
            print("\t".join("".join(x if x.isprintable() else " " for x in cell) for cell in cells))
    finish(project, args)


def _hits(project: "tv.Project", index: "Index", args: Namespace) -> "pd.DataFrame":
    import pandas as pd

    from textviz.analysis.search.query import row_of

    corpus, methods, tables = project.corpus, args.rankings or [project.search.method], []
    text = "\n".join(tv.read(args.query_file).texts) if args.query_file else args.query
    query = index.query(text if args.like is None else row_of(corpus, args.like))
    if query.is_empty:
        raise query.problem()
    expand = None if project.search.expand == "none" else project.search.expand
    options: dict[str, Any] = {"expand": expand, "where": args.where, "labels": args.label}
    options["topics"] = [number - 1 for number in args.topic]
    options |= {x: [row_of(corpus, name) for name in getattr(args, x)] for x in ("relevant", "not_relevant")}
    for method in methods:
        model = project.model if args.topic or method == "topics" else None
        ranking = index.rank(query, method, model=model, **options)
        tell(ranking.notes)
        tables.append(ranking.described(args.top or 10))
        if len(methods) > 1:
            tables[-1].insert(0, "ranking", method)
    return pd.concat(tables)


def _table(project: "tv.Project", index: "Index", args: Namespace) -> "pd.DataFrame":
    from textviz.analysis.search import concordance, duplicates, engine, evaluation, query

    if args.evaluate:
        judged = evaluation.read_judgements(project.corpus, [(x.name, x.read_bytes()) for x in args.evaluate])
        tell(judged.notes)
        methods = args.rankings or evaluation.RANKINGS
        return evaluation.evaluate(index, judged, methods, project.model if "topics" in methods else None)
    if args.compare:
        rows = list(dict.fromkeys(query.row_of(project.corpus, x) for x in args.compare))
        return engine.similarities(index, rows, args.by).add_prefix("#").reset_index(names="id")
    if args.duplicates is not None:
        return duplicates.copies_table(index.terms, project.result("near_duplicates"))
    word = next(x for x in (args.concordance, args.collocates, args.over_time) if x is not None)
    uses = concordance.concordance(index, word, args.sort, forms=args.forms)
    tell([uses.heading(), *uses.notes])
    if args.concordance:
        return uses.lines(args.top)
    if args.collocates:
        return uses.collocates(args.top or 20)
    if (table := uses.over_time()).empty:
        raise tv.TextvizError("search.no_dates")
    return table.assign(period=table.period.dt.date)
