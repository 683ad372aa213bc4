"""From a codebook to a TopicModel, and back."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from textviz.arrays import largest
from textviz.cache import cached
from textviz.checks import require_memory, require_type
from textviz.errors import TextvizError
from textviz.models.codebook.code import Code, numbered, split_rules
from textviz.models.codebook.coder import Coder
from textviz.models.codebook.rules import finder_of
from textviz.models.encoder import SentenceVectors
from textviz.models.fitted import Fit
from textviz.models.passages import USER
from textviz.models.settings import TopicSettings, ignored_notes
from textviz.models.topic_edit import TopicEdit
from textviz.models.topic_model import TopicModel
from textviz.text.clauses import clauses_of
from textviz.text.terms import Terms
from textviz.wording import Note, note

_UNMATCHED = "codebook.unmatched"
_NAMED = 10  # the unmatched words that a note names
_MOST_WORDS = 15  # that stand for a topic which has no code
_LEAST_GAIN = 1.02  # a word that does less for the F1 is there by chance


def rule_notes(terms: Terms, codes: Sequence[Code]) -> list[Note]:
    """Names the rules that cannot be read, and the words that no document has: "lugage → luggage?"."""
    notes, unmatched = [], dict[str, None]()
    for place, code in enumerate(codes, 1):
        ruled = finder_of(terms).apply(code)
        unmatched |= dict.fromkeys(ruled.unmatched)
        for rule, why in ruled.faults.items():
            notes += [note("codebook.faulty", row=code.row or place, name=code.name, rule=rule[:80]), why]
    if unmatched:
        near = ((word, finder_of(terms).near_spellings(word)) for word in list(unmatched)[:_NAMED])
        words = [f"{word} → {' / '.join(others)}?" if others else word for word, others in near]
        notes.append(note(_UNMATCHED, words=", ".join(words + ["…"] * (len(unmatched) > _NAMED))))
    return notes


def with_rule_notes(model: TopicModel) -> TopicModel:
    """`model` once documents have been added, which may have a word that the fitted ones lack."""
    notes = tuple(x for x in model.notes if x.key != _UNMATCHED)
    if notes == model.notes:
        return model
    unmatched = (x for x in rule_notes(model.terms, model.fit.codes) if x.key == _UNMATCHED)
    return replace(model, notes=(*notes, *unmatched))


def _of_clauses(vectors: SentenceVectors, terms: Terms) -> SentenceVectors:
    return vectors.of(clauses_of(terms).terms.corpus.texts)


def coded_model(terms: Terms, settings: TopicSettings, vectors: SentenceVectors | None = None) -> TopicModel:
    """The model whose topics are the codes of `settings`. `vectors` are from the sentence model to use."""
    if not (codes := settings.codes):
        raise TextvizError("codebook.empty")
    require_memory((16 * len(terms) + 24 * terms.n_words) * len(codes), "models.too_large")
    if vectors is not None:
        vectors = cached(_of_clauses, vectors, terms) if settings.learn else None
    mentions = Coder(terms, codes, learn=settings.learn, vectors=vectors).mentions(terms)
    ignored = [x for x in settings.ignored if x != "n_topics"]  # a new project sets that by itself
    notes = *rule_notes(terms, codes), *ignored_notes(settings.method, ignored)
    return TopicModel.of(Fit.of_codes(terms, settings, codes, mentions, vectors), notes)


def _telling_words(model: TopicModel, topic: int) -> list[str]:
    """The words that together best find the topic's passages and no others, by F1. Each adds to the last."""
    terms, own = model.terms, model.passages.take(model.passages.topics == topic)
    every = clauses_of(terms).terms if model.is_of_mentions else terms
    inside = own.counts(terms)[:, : terms.n_words]
    columns = largest(inside.getnnz(0) / (len(own) + every.doc_frequency), 5 * _MOST_WORDS)
    inside, everywhere = (x[:, columns].toarray() > 0 for x in (inside, every.counts))
    words, best = list[str](), 0.0
    while len(words) < _MOST_WORDS:
        scores = inside.sum(0) / (len(own) + everywhere.sum(0) + 1)
        if scores[chosen := scores.argmax()] <= _LEAST_GAIN * best:
            break
        best = scores[chosen]
        words.append(terms.lexicon[columns[chosen]])
        inside, everywhere = inside | inside[:, [chosen]], everywhere | everywhere[:, [chosen]]
    return words


def codes_of(model: TopicModel, topics: Sequence[int] = ()) -> tuple[Code, ...]:
    """A code for each of `topics`, or for all that are shown, with the user's name, theme and passages."""
    fitted, codes = dict(zip(model.fit.topic_ids, model.fit.codes, strict=False)), []
    placed = model.passages.take((model.passages.found_by == USER) & model.is_of_mentions)
    for k in topics or model.shown:
        own, name = [fitted[x] for x in model.topics[k].parts if x in fitted], model.names[k]
        examples = (*model.codes[k].examples, *placed.take(placed.topics == k).texts(model.terms))
        by_name = len(own) == 1 and own[0].by_name and own[0].name == name
        words = own[0].words if by_name else model.codes[k].words if own else _telling_words(model, k)
        code_id = own[0].id if own and model.settings.method == "codebook" else -1
        codes.append(Code(name, tuple(words), model.topics[k].theme, examples, by_name, code_id))
    return numbered(codes)


def rejections(model: TopicModel, edits: Sequence[TopicEdit]) -> list[TopicEdit]:
    """The passages that `edits` took from the model's topics, as edits of its `codes_of`."""
    ids, found = dict(zip(model.shown, (code.topic_id for code in codes_of(model)), strict=True)), []
    for edit in edits:
        sources = [replace(x, id=ids[k]) for x in edit.taken_from if (k := model.number_of(x.id)) in ids]
        if sources:
            found.append(replace(edit, action="reject", name="", anchors=(), taken_from=tuple(sources)))
    return found


def listed(rules: Sequence[str]) -> str:
    """`rules` as one text, which `split_rules` reads back."""
    return ", ".join(rule if split_rules(f"{rule}, x") == [rule, "x"] else f'"{rule}"' for rule in rules)


def codebook(model: TopicModel) -> pd.DataFrame:
    """Any model's topics as a codebook that `code` takes: theme, name, words, examples and count_name.

    model  a TopicModel. Codes and found mentions keep their rules; other topics get their most telling words.
    """
    require_type("model", model, TopicModel)
    rows = [
        (x.theme, x.name, listed(x.words), "\n".join(x.examples), "yes" if x.by_name else "no")
        for x in codes_of(model)
    ]
    return pd.DataFrame(rows, columns=["theme", "name", "words", "examples", "count_name"])
