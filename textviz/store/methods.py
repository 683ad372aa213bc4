"""A paragraph, fit for a paper, on how a project's results were made."""

from dataclasses import fields
from typing import Any

from textviz.store.project import Project
from textviz.store.versions import versions
from textviz.wording import say

_LONG = 12  # a longer list is given by its length


def changed(settings: Any) -> dict[str, Any]:
    """The settings that differ from their defaults."""
    return {x.name: value for x in fields(settings) if (value := getattr(settings, x.name)) != x.default}


def _listed(settings: Any) -> str:
    def short(value: Any) -> str:
        if not isinstance(value, tuple):
            return str(value)
        return (
            f"[{say('report.entries', n=len(value)) if len(value) > _LONG else ', '.join(map(short, value))}]"
        )

    given = [f"{name} = {short(value)}" for name, value in changed(settings).items()]
    return say("report.settings", settings="; ".join(given)) if given else ""


def methods(project: Project) -> str:
    terms, model, fitted = project.terms, project.model, project.result("fitted")
    text, topics = terms.settings, fitted.settings
    spread = terms.counts.getnnz(0)
    priors = topics.method in ("lda", "labeled_lda")
    way = f"lda_{topics.inference}" if topics.method == "lda" else topics.method
    steps = [name for name in ("lemmas", "default_stop_words", "drop_boilerplate") if getattr(text, name)]
    sentences = [
        say("report.m_corpus", documents=len(terms), loaded=len(project.loaded)),
        _listed(project.refinement),
        say(f"report.m_unit_{text.unit}"),
        *(say(f"report.m_{step}") for step in steps),
        say(
            "report.m_vocabulary",
            words=terms.n_words,
            tokens=int(terms.counts.sum()),
            fewest=spread.min(),
            most=spread.max() / len(terms),
            empty=int((model.leading < 0).sum()),
        ),
        _listed(text),
        say("report.m_fit", method=say(f"report.m_{way}"), topics=fitted.n_topics, seed=topics.seed),
        say("report.m_alpha", low=fitted.alpha.min(), high=fitted.alpha.max()) if priors else "",
        _listed(topics),
        say("report.m_edits", topics=len(model.shown)) if project.edits else "",
        say(
            "report.m_software", versions=", ".join(map(" ".join, (project.made_with or versions()).items()))
        ),
    ]
    return " ".join(filter(None, sentences))
