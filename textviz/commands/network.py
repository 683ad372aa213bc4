"""Draws PL-LDA's network of word pairs for each label, or for each topic where there are no labels.

Writes networks.html (all the networks; it works offline), pairs.csv and words.csv, and an SVG picture
and a GraphML file for each network. With --coword, or where the labels are hundreds of rare keywords, it
draws one co-word network instead; words.csv then has the centralities, and the matrices are written too.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import textviz as tv
from textviz.checks import require_within
from textviz.commands.source import add_source, finish, open_project, overriding, tell
from textviz.errors import TextvizError
from textviz.project.settings import NetworkSettings
from textviz.wording import say

_NUMBERS = {
    "window": ("--window", "how far apart a pair's words may stand"),
    "n_words": ("--words", "top words in each network"),
    "n_pairs": ("--pairs", "top pairs in each network"),
    "min_label_size": ("--min-label-size", "leave out labels with fewer documents"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add = parser.add_argument_group("networks").add_argument
    add("--by", choices=["labels", "topics"], help="default: labels, if there are two or more")
    add("--coword", nargs="?", const="", metavar="COL", help="co-words of these keywords, or of the text")
    add("--measure", choices=["count", "strength", "association"], help="ranks co-word pairs")
    add("--only", action="append", metavar="NAME", help="one label or topic number; repeatable")
    for name, (option, meaning) in _NUMBERS.items():
        default = getattr(NetworkSettings, name)
        add(option, dest=name, type=int, metavar="N", help=f"{meaning} (default: {default})")
    add("--facets", action="store_true", default=None, help="colour words by community")


def run(args: Namespace) -> None:
    project = open_project(args)
    by_label = (args.by, args.only, args.min_label_size, args.n_topics, args.method)
    has_keywords = project.result("network_in_use").source == "keywords"
    if args.coword is not None or (has_keywords and not any(by_label)):
        _coword(project, args)
    else:
        _by_label(project, args)


def _coword(project: "tv.Project", args: Namespace) -> None:
    from textviz.analysis.network.keywords import label_column
    from textviz.export.networks import write_networks

    if args.coword and args.coword != label_column(project.corpus):
        project.corpus.column(args.coword)  # refuses one that is missing, which a project would pass over
    sizes = {"coword_words": args.n_words, "coword_pairs": args.n_pairs, "window": args.window}
    project = overriding(project, "network", keywords=args.coword, measure=args.measure, **sizes)
    network = project.result("coword")
    write_networks({0: (network.title, network)}, args.out, title=project.corpus.name)
    finish(project, args)
    print(network.scope, say("network.written_coword", folder=args.out), sep="\n")


def _by_label(project: "tv.Project", args: Namespace) -> None:
    from textviz.exhibits.networks import project_networks
    from textviz.export.networks import write_networks

    largest = max(map(len, project.corpus.label_rows.values()), default=0)
    if not largest and (args.by == "labels" or args.min_label_size is not None):
        raise TextvizError("models.no_labels")
    if args.min_label_size is not None:
        require_within("--min-label-size", args.min_label_size, 1, largest)
    asks_for_topics = args.n_topics is not None or args.method is not None
    given = {name: getattr(args, name) for name in (*_NUMBERS, "facets")}
    source = args.by or ("topics" if asks_for_topics else None)
    if source is None and project.result("network_in_use").source == "keywords":
        source = "labels"  # --only or --min-label-size has picked some of them
    project = overriding(project, "network", source=source, **given)
    pairs, networks = project.result("pairs"), project_networks(project)
    if not networks:
        raise TextvizError("network.all_hidden")
    if args.only:
        known = {pairs.names[place]: place for place in networks}
        if unknown := [name for name in args.only if name not in known]:
            raise TextvizError("network.unknown", name=unknown[0], known="; ".join(list(known)[:30]))
        networks = {known[name]: networks[known[name]] for name in args.only}
    write_networks(networks, args.out, title=project.corpus.name, by_facet=project.network.facets)
    finish(project, args)
    tell(pairs.notes)
    print(say("network.written", count=len(networks), folder=args.out))
