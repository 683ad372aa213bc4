"""How a project's results were made, in words fit for a paper. Each sentence is read off the results."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from textviz.analysis.changes import changes
from textviz.analysis.look import data_notes
from textviz.analysis.overview import usual_span
from textviz.analysis.words.frequency import removed_totals
from textviz.exhibits.exhibit import Exhibit
from textviz.export.references import Citations
from textviz.han import HAN
from textviz.ingest.batches import fitted_size
from textviz.ingest.origin import column_title
from textviz.models.passages import LEARNED
from textviz.models.settings import first_settings
from textviz.models.topic_model import TopicModel
from textviz.project.project import Project, versions
from textviz.text.clean import mentions
from textviz.text.languages import in_force as languages_in_force
from textviz.text.languages import is_chinese_script, language
from textviz.text.negation import plain_word
from textviz.text.terms import Terms
from textviz.wording import listed, paragraph, say


def chosen(project: Project) -> str:
    """The filters and other changes that made the corpus of what was loaded."""
    return "; ".join(words for words, _, _ in changes(project.refinement))


def date_range(project: Project, *, strays: bool = True) -> dict[str, str]:
    """The first and last dates, or nothing."""
    days = project.corpus.dates[known := ~np.isnat(project.corpus.dates)].astype(float)
    if not len(days):
        return {}
    first, last = (days.min(), days.max()) if strays else usual_span(days)
    dates = project.corpus.stated_dates[known][(first <= days) & (days <= last)]
    return {"first": str(dates.min()), "last": str(dates.max())}


def about_corpus(project: Project) -> Iterator[str]:
    corpus = project.corpus
    yield say("methods.corpus", documents=len(corpus), length=round(np.median(corpus.lengths)))
    split = [file for file in corpus.origin.report if file.split != "none"]
    for unit, files in Counter(file.split for file in split).items():
        yield say("methods.split", files=files, unit=say(f"methods.split_{unit}"))
    columns = dict.fromkeys(name for layout in corpus.origin.layouts for name in layout.text)
    if set(columns) - {"text"}:
        yield say("methods.columns", columns=listed(map(column_title, columns)))
    if dates := date_range(project):
        yield say("methods.dates", **dates)
        if (usual := date_range(project, strays=False)) != dates:
            yield say("methods.dates_strays", **usual)
    if steps := chosen(project):
        yield say("methods.changes", loaded=len(project.loaded), changes=steps)
    yield from map(str, data_notes(corpus))
    if (fitted := fitted_size(corpus, project.fitted_batches)) < len(corpus):
        key = "methods.batches_coded" if project.model.is_of_mentions else "methods.batches"
        yield say(key, fitted=fitted, added=len(corpus) - fitted)


def _words(terms: Terms, cite: Citations) -> Iterator[str]:
    text, lists = terms.settings, terms.lists
    yield say("methods.cleaned")
    if not text.mentions and any(next(mentions(x), None) for x in terms.corpus.texts if "@" in x):
        yield say("methods.mentions")
    if any(map(HAN.match, terms.vocabulary)) and is_chinese_script(lists.languages):
        yield say(f"methods.unit_{text.unit}", cite=cite)
    counted = {"new_words": lists.new_words, "keywords": lists.keywords}
    for name, words in (counted | {"user_words": text.user_words, "synonyms": text.synonyms}).items():
        if words:
            yield say(f"methods.{name}", count=len(words))
    if text.negation and any(plain_word(word) != word for word in terms.vocabulary):
        yield say("methods.negation")
    if text.lemmas and set(lists.languages) != {"zh"}:
        yield say("methods.lemmas")
    if others := [language(code).name for code in lists.languages if code not in ("en", "zh")]:
        yield say("methods.languages", languages=listed(others))


def _removals(project: Project) -> Iterator[str]:
    """Each rule that was in force, and what it removed."""
    terms, text, removed = project.terms, project.terms.settings, project.terms.removed
    assert removed
    if text.default_stop_words:
        names = listed(x.name for x in languages_in_force(terms.lists.languages) if x.stop_words)
        yield say("methods.stop_list", count=len(terms.lists.stop_words), languages=names)
    if text.stop_words:
        yield say("methods.own_stop_words", count=len(text.stop_words), words=listed(text.stop_words))
    if not (text.default_stop_words or text.stop_words):
        yield say("methods.no_stop_list")
    totals = removed_totals(terms, project.result("removed_words")).set_index("reason")
    in_force = {"common": removed.max_share < 1, "rare": removed.min_docs > 1}
    classes = listed(say(f"preprocess.class_{x}") for x in text.word_classes)
    values = {"share": removed.max_share, "documents": removed.min_docs, "length": text.min_length}
    steps = []
    for reason in ("stopped", "boilerplate", "number", "short", "word_class", "common", "rare"):
        if reason in totals.index or in_force.get(reason):
            words, tokens = (int(totals[x].get(reason, 0)) for x in ("word_kinds", "count"))
            rule = say(f"methods.removed_{reason}", classes=classes, **values)
            steps.append(
                say(
                    "methods.removed" if tokens else "methods.removed_none",
                    rule=rule,
                    words=words,
                    tokens=tokens,
                )
            )
    if steps:
        yield say("methods.removals", steps=say("report.semicolon").join(steps))
    if text.min_docs is None and terms.doc_frequency.min() < removed.min_docs:
        yield say("methods.spared")
    if text.keep_words:
        yield say("methods.keep_words", words=listed(text.keep_words))


def _preprocessing(project: Project, cite: Citations) -> Iterator[str]:
    terms = project.terms
    yield from [*_words(terms, cite), *_removals(project)] if terms.removed else [say("methods.given_tokens")]
    yield say("methods.vocabulary", words=terms.n_words, tokens=int(terms.lengths.sum()))
    if empty := int((~terms.filled).sum()):
        yield say("methods.empty", documents=empty)


def _priors(fitted: TopicModel, cite: Citations) -> Iterator[str]:
    """A learned α differs between topics. With too little text to learn from, it stays as it began."""
    settings, low, high = fitted.settings, fitted.alpha.min(), fitted.alpha.max()
    is_learned = settings.method == "lda" and settings.alpha is None and low < high
    yield say("methods.alpha_learned" if is_learned else "methods.alpha_fixed", low=low, high=high)
    beta = settings.beta or fitted.beta
    if beta is None:
        yield say("methods.beta_unknown")
    elif settings.beta or settings.method != "lda":
        yield say("methods.beta_fixed", beta=beta)
    else:
        yield say("methods.beta_learned" if is_learned else "methods.beta_default", beta=beta)
    if is_learned and settings.inference != "gensim":
        yield say("methods.minka", cite=cite)


def _model(project: Project, cite: Citations) -> Iterator[str]:
    from textviz.models.engine import lda, nmf, online

    fitted = project.result("fitted")
    settings = fitted.settings.in_effect()
    way = f"lda_{settings.inference}" if settings.method == "lda" else settings.method
    # PLSA's history begins before its first pass, and some methods keep none.
    passes = {
        "lda_gibbs": lda.SWEEPS,
        "lda_gensim": online.GENSIM_PASSES,
        "plsa": len(fitted.history) - 1,
        "nmf": nmf.PASSES,
        "hdp": online.HDP_UPDATES,
    }.get(way, len(fitted.history))
    if way == "semantic":
        yield from _semantic(project, fitted, cite)
    elif way == "codebook":
        yield from _codebook(fitted, cite)
    elif way == "mentions":
        yield from _mentions(project, cite)
    else:
        yield say(f"methods.{way}", cite=cite, passes=passes)
    if settings.method in ("lda", "labeled_lda"):
        yield from _priors(fitted, cite)
    if settings.tempering != 1:
        yield say("methods.tempering", exponent=settings.tempering)
    for name in ("normalise", "label_start"):
        if getattr(settings, name):
            yield say(f"methods.{name}")
    if groups := settings.seed_words:
        words = say("report.semicolon").join(listed(group, 6) for group in groups[:20])
        yield say("methods.seed_words", count=len(groups), words=words)
    if settings.method not in ("labeled_lda", "mentions", "codebook"):
        yield say("methods.seed", seed=settings.seed)


def _mentions(project: Project, cite: Citations) -> Iterator[str]:
    yield say("methods.subjects")
    yield from (str(x) for x in project.result("fitted").notes if x.key == "models.scene")
    if project.encoded and project.encoded.name:
        yield say("methods.vectors_model", cite=cite, name=project.encoded.name)
    else:
        languages = project.terms.lists.languages
        yield from (say(f"methods.vectors_{x}", cite=cite) for x in languages if x in ("en", "zh"))


def _codebook(fitted: TopicModel, cite: Citations) -> Iterator[str]:
    vectors, is_english = fitted.fit.clause_vectors, fitted.terms.lists.languages[:1] == ["en"]
    yield say("methods.codebook")
    if not fitted.settings.learn:
        yield say("methods.codebook_rules_only")
        return
    yield say("methods.codebook_learned")
    if is_english or vectors is not None or any(code.examples for code in fitted.settings.codes):
        yield say("methods.codebook_alike")
    if vectors is not None:
        yield say("methods.codebook_model", name=vectors.name)
    elif is_english:
        yield say("methods.codebook_static", cite=cite)
    added = (fitted.passages.found_by == LEARNED).sum()
    yield say("methods.codebook_added", share=added / max(len(fitted.passages), 1))


def _semantic(project: Project, fitted: TopicModel, cite: Citations) -> Iterator[str]:
    languages, encoded = project.terms.lists.languages, project.encoded
    yield say("methods.semantic")
    if fitted.vectors is not None and encoded is not None and encoded.name:
        yield say("methods.sentence_model", cite=cite, name=encoded.name)
        if predicted := int(encoded.predicted.sum()):
            yield say("methods.predicted", n=predicted)
        if cut := int(encoded.cut.sum()):
            yield say("methods.cut", n=cut)
    elif fitted.vectors is not None:
        yield say("methods.sentence_vectors")
    if fitted.vectors is not None and len(languages) > 1:
        yield say("methods.mixed")
    else:
        yield say("methods.static" if languages[:1] == ["en"] else "methods.lsi", cite=cite)
    yield say("methods.grouping")


def _number_of_topics(project: Project, sweep: Exhibit | None, cite: Citations) -> Iterator[str]:
    """A project does not record why its number was set, so only a sweep that is made now can support it."""
    fitted = project.result("fitted")
    topics, settings = fitted.n_topics, fitted.settings
    if settings.method in ("labeled_lda", "hdp", "codebook"):
        yield say(f"methods.number_{settings.method}", topics=topics)
        return
    if topics < settings.n_topics:
        yield say("methods.number_capped", topics=topics, asked=settings.n_topics)
    else:
        is_default = topics == first_settings(project.loaded).n_topics
        yield say("methods.number_default" if is_default else "methods.number_set", topics=topics)
    yield from sweep.method(cite) if sweep else [say("methods.number_untested")]


def about_edits(project: Project) -> Iterator[str]:
    """What the analyst did to the fitted topics."""
    model, fitted = project.model, project.result("fitted")
    if [topic.parts for topic in model.topics] != [topic.parts for topic in fitted.topics]:
        yield say("methods.regrouped", topics=model.n_topics)
    if model.corrected:
        yield say("methods.corrected", documents=len(model.corrected))
    if model.hidden:
        yield say("methods.hidden", topics=len(model.hidden))
    if fitted.settings.method not in ("labeled_lda", "codebook"):
        named = sum(bool(model.topics[topic].name) for topic in model.shown)
        which = "all" if named == len(model.shown) else "some" if named else "none"
        yield say(f"methods.named_{which}", topics=named)


def about_counts(project: Project) -> Iterator[str]:
    model = project.model
    yield say("methods.mention_counts" if model.is_of_mentions else "topics.method_counts")
    if model.mentions is not None and not model.is_of_mentions:
        yield say("topics.method_sentences")
    if not model.answered.all():
        yield say("methods.answered")


def _analysis(project: Project, exhibits: Mapping[str, Exhibit], cite: Citations) -> str:
    """How documents were counted, and then each exhibit's method. One that several share is told once."""
    relevance = say("methods.relevance", cite=cite, relevance=project.tables.relevance)
    paragraphs, told = [paragraph([*about_edits(project), relevance, *about_counts(project)])], set()
    for name, exhibit in exhibits.items():
        sentences = [] if name == "sweep" else [x for x in exhibit.method(cite) if x not in told]
        told.update(sentences)
        paragraphs.append(paragraph(sentences))
    return "\n".join(filter(None, paragraphs))


def method_paragraphs(project: Project, exhibits: Mapping[str, Exhibit], cite: Citations) -> dict[str, str]:
    """The text of each step, a paragraph a line. It describes the report's `exhibits` too."""
    software = [f"{name} {number}" for name, number in (project.made_with or versions()).items()]
    is_coded = project.model.settings.method == "codebook"
    return {
        "corpus": paragraph(about_corpus(project)),
        "preprocessing": paragraph(_preprocessing(project, cite)),
        "codebook" if is_coded else "model": paragraph(_model(project, cite)),
        "number": paragraph(_number_of_topics(project, exhibits.get("sweep"), cite)),
        "analysis": _analysis(project, exhibits, cite),
        "software": say("methods.software", first=software[0], others=listed(software[1:])),
    }


def methods(project: Project, exhibits: Mapping[str, Exhibit]) -> str:
    """All of it as plain text, with its references."""
    cite = Citations()
    paragraphs = method_paragraphs(project, exhibits, cite).values()
    return "\n".join([*paragraphs, *(entry for entry, _ in cite.entries())])
