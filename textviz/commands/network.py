"""Draws PL-LDA's network of word pairs for each label, or for each topic where there are no labels.

Writes networks.html (all the networks; it works offline), pairs.csv and words.csv, and an SVG picture
and a GraphML file for each network.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from textviz.commands.source import add_source, finish, open_project
from textviz.errors import TextvizError
from textviz.wording import say

_NUMBERS = {
    "window": ("--window", 5, "how far apart a pair's words may stand"),
    "n_words": ("--words", 20, "top words in each network"),
    "n_pairs": ("--pairs", 100, "top pairs in each network"),
    "min_label_size": ("--min-label-size", 1, "leave out labels with fewer documents"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    group = parser.add_argument_group("networks")
    group.add_argument("--by", choices=["labels", "topics"], help="default: labels, if there are two or more")
    group.add_argument(
        "--only", action="append", metavar="NAME", help="one label or topic number; repeatable"
    )
    for name, (option, default, meaning) in _NUMBERS.items():
        group.add_argument(option, dest=name, type=int, metavar="N", help=f"{meaning} (default: {default})")
    group.add_argument("--facets", action="store_true", default=None, help="colour words by community")


def run(args: Namespace) -> None:
    from textviz.analysis.network.topic import LIMITS, titles, topic_network
    from textviz.models.pairs import pl_lda
    from textviz.store.network_files import write_networks

    for name, (low, high) in LIMITS.items():
        if getattr(args, name) is not None and not low <= getattr(args, name) <= high:
            raise TextvizError("network.out_of_range", option=_NUMBERS[name][0], low=low, high=high)
    project = open_project(args)

    def number(name: str) -> int:
        """The option if given, or else what the project's Network page was set to."""
        saved, (_, default, _) = project.options.get(f"network.{name}"), _NUMBERS[name]
        low, high = LIMITS.get(name, (1, len(project.corpus)))
        given = getattr(args, name)
        return given if given is not None else min(high, max(low, saved if type(saved) is int else default))

    n_labels = len(project.corpus.label_rows)
    asks_for_topics = args.n_topics is not None or args.method is not None
    saved = project.options.get("network.source") if n_labels else None
    source = args.by or ("topics" if asks_for_topics else saved or ("labels" if n_labels > 1 else "topics"))
    model = project.model if source == "topics" else None
    least = 1 if model else number("min_label_size")
    pairs = pl_lda(project.terms, number("window"), model=model, min_label_size=least)
    names = titles(pairs, model)
    if args.only:
        known = {pairs.names[place]: place for place in names}
        if unknown := [name for name in args.only if name not in known]:
            raise TextvizError("network.unknown", name=unknown[0], known="; ".join(list(known)[:30]))
        names = {known[name]: names[known[name]] for name in args.only}
    sizes = {"n_words": number("n_words"), "n_pairs": number("n_pairs")}
    networks = {place: (name, topic_network(pairs, place, **sizes)) for place, name in names.items()}
    by_facet = bool(args.facets or project.options.get("network.facets"))
    write_networks(networks, args.out, title=project.corpus.name, by_facet=by_facet)
    finish(project, args)
    for note in pairs.notes:
        print(note)
    print(say("network.written", count=len(networks), folder=args.out))
