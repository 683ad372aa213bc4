"""A paragraph, fit for a paper, on how a project's results were made."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import pandas as pd

from textviz.analysis.changes import changes
from textviz.han import HAN
from textviz.project.project import SETTINGS, Project, versions
from textviz.text.languages import is_chinese_script, language
from textviz.text.negation import plain_word
from textviz.text.terms import Terms
from textviz.wording import say

_LONG = 100  # a longer list is given by its length


def changed(settings: Any) -> dict[str, Any]:
    """The settings that differ from their defaults."""
    return {x.name: value for x in fields(settings) if (value := getattr(settings, x.name)) != x.default}


def _written(value: Any, depth: int = 0) -> str:
    if is_dataclass(value):
        return ", ".join(f"{name}: {_written(x, 1)}" for name, x in changed(value).items())
    if not isinstance(value, tuple):
        return str(value)
    if len(value) > _LONG:
        return say("report.entries", n=len(value))
    return (", " if depth else "; ").join(_written(item, depth + 1) for item in value)


def changed_settings(project: Project) -> dict[str, Any]:
    """All of a project's settings that differ from their defaults, as in "lsi.n_dims"."""
    groups = {name: getattr(project, name) for name in SETTINGS}
    return {
        f"{group}.{name}": x for group, settings in groups.items() for name, x in changed(settings).items()
    }


def settings_table(project: Project) -> pd.DataFrame:
    rows = [(name, _written(value)) for name, value in changed_settings(project).items()]
    return pd.DataFrame(rows, columns=["setting", "set_to"])


def chosen(project: Project) -> str:
    """The filters and other changes that made the corpus of what was loaded."""
    return "; ".join(words for words, _, _ in changes(project.refinement))


def _preprocessing(terms: Terms) -> Iterator[str]:
    text, lists = terms.settings, terms.lists
    yield say("report.m_cleaned")
    if not text.mentions and any("@" in x for x in terms.corpus.texts):
        yield say("report.m_mentions")
    if any(map(HAN.match, terms.vocabulary)) and is_chinese_script(lists.languages):
        yield say(f"report.m_unit_{text.unit}")
    for name in ("new_words", "keywords"):
        if count := len(getattr(lists, name)):
            yield say(f"report.m_{name}", count=count)
    if text.negation and any(plain_word(word) != word for word in terms.vocabulary):
        yield say("report.m_negation")
    for name in ("lemmas", "default_stop_words"):
        if getattr(text, name):
            yield say(f"report.m_{name}")
    if others := [language(code).name for code in lists.languages if code not in ("en", "zh")]:
        yield say("report.m_languages", languages=", ".join(others))
    if terms.removed and len(terms.removed.token_ids):
        yield say("report.m_drop_boilerplate")


def methods(project: Project) -> str:
    terms, model, fitted = project.terms, project.model, project.result("fitted")
    topics, changed = fitted.settings, chosen(project)
    priors = topics.method in ("lda", "labeled_lda")
    way = f"lda_{topics.inference}" if topics.method == "lda" else topics.method
    sentences = [
        say("report.m_corpus", documents=len(terms), loaded=len(project.loaded)),
        say("report.m_changes", changes=changed) if changed else "",
        *_preprocessing(terms),
        say(
            "report.m_vocabulary",
            words=terms.n_words,
            tokens=int(terms.lengths.sum()),
            most=terms.doc_frequency.max() / len(terms),
            empty=int((model.leading < 0).sum()),
        ),
        say("report.m_fit", method=say(f"report.m_{way}"), topics=fitted.n_topics, seed=topics.seed),
        say("report.m_alpha", low=fitted.alpha.min(), high=fitted.alpha.max()) if priors else "",
        say("report.m_edits", topics=len(model.shown)) if project.edits else "",
        say(
            "report.m_software", versions=", ".join(map(" ".join, (project.made_with or versions()).items()))
        ),
    ]
    return " ".join(filter(None, sentences))
