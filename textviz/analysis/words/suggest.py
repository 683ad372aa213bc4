"""Phrases and stop words that a corpus suggests, and the words that it had kept whole.

A phrase is two or three tokens that stand together far more often than chance would have it, by normalised
pointwise mutual information (Bouma 2009). A likely stop word is widespread, says little about which
other words a document holds, and is a word that writing on any subject uses. The last condition spares the
corpus's subject, which is as widespread and says as little.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import rel_entr

from textviz import progress
from textviz.arrays import largest
from textviz.cache import cached
from textviz.checks import require_type
from textviz.han import HAN
from textviz.text.languages import unmarked
from textviz.text.preprocess import segment_corpus
from textviz.text.rules import Applier
from textviz.text.terms import Terms
from textviz.text.wordlists import packaged

_SAMPLE_TOKENS = 3_000_000  # a larger corpus is judged on evenly spaced parts
_SAMPLE_CELLS = 600_000
_LEAST_COHESION = 0.45


def _sample(terms: Terms) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The forms, and each token's form and word; its word is -1 if it can be no part of a new phrase."""
    cut = cached(segment_corpus, terms.corpus.texts, terms.settings.cutting)
    words, _ = cut.words(terms.settings)
    chosen = slice(None, None, sum(map(len, cut.stream.batches)) // _SAMPLE_TOKENS + 1)
    forms = np.concatenate(cut.stream.batches[chosen])
    applier = Applier(words, terms.analyser.rules, [forms])
    usable = np.append((applier.outcome[: len(words.names)] >= 0) & ~words.is_number, False)
    tokens = applier.tokens(0)
    free = tokens == words.of_form[forms]
    for step in (1, 2, 3):  # 太差太差太差 is emphasis, and no phrase
        free[step:] &= tokens[step:] != tokens[:-step]
    if terms.settings.drop_boilerplate:
        free &= ~np.concatenate(cut.repeated[1][chosen])
    return (
        [unmarked(form)[0].lower() for form in cut.stream.forms],
        forms,
        np.where(free & usable[words.of_form[forms]], tokens, -1),
    )


def _spelled(pieces: list[str]) -> str:
    return "".join(pieces) if any(map(HAN.search, pieces)) else " ".join(pieces)


def suggest_phrases(terms: Terms, n: int = 100) -> pd.DataFrame:
    """Candidates for `user_words`: `word`, its `pieces` as now cut, `count` and `cohesion`; the `n` best."""
    require_type("terms", terms, Terms)
    columns = ["word", "pieces", "count", "cohesion"]
    if not terms.removed or terms.settings.unit not in ("words", "segmented"):
        return pd.DataFrame(columns=columns)
    spellings, forms, words = _sample(terms)
    progress.report(0.3)
    total = int((words >= 0).sum())
    least = 3 if total < 100_000 else 5
    singles = np.bincount(words[words >= 0], minlength=1)

    def grams(left: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Extends `left` by a word: the result's number at each place, and each one's count and place."""
        at = np.flatnonzero((left[: 1 - length] >= 0) & (words[length - 1 :] >= 0))
        numbers, keys = pd.factorize(left[at].astype(np.int64) * len(singles) + words[at + length - 1])
        found, place = np.full(len(words), -1), np.zeros(len(keys), int)
        found[at], place[numbers] = numbers, at
        return found, np.bincount(numbers), place

    def cohesion(together: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.log(together / left * total / right) / -np.log(together / (total + 1))

    pair_at, pairs, pair_place = grams(words, 2)
    triple_at, triples, place = grams(pair_at, 3)
    progress.report(0.8)
    head, tail = pair_at[place], pair_at[place + 1]
    triple_fit = np.minimum(
        cohesion(triples, pairs[head], singles[words[place + 2]]),
        cohesion(triples, singles[words[place]], pairs[tail]),
    )
    pair_fit = cohesion(pairs, singles[words[pair_place]], singles[words[pair_place + 1]])
    # A triple must account for most of one of its pairs, and such a pair is then only a fragment.
    whole = (triples >= least) & (triple_fit >= _LEAST_COHESION)
    for part in (head, tail):
        pair_fit[part[whole & (triples >= 0.8 * pairs[part])]] = 0
    triple_fit[triples < 0.8 * np.minimum(pairs[head], pairs[tail])] = 0

    found = []
    for length, gram_at, counts, fit in ((2, pair_at, pairs, pair_fit), (3, triple_at, triples, triple_fit)):
        score = np.where((counts >= least) & (fit >= _LEAST_COHESION), fit * np.log(counts), 0)
        best = [gram for gram in largest(score, n) if score[gram] > 0] if len(score) else []
        at = np.flatnonzero(np.isin(gram_at, best, kind="table")) if best else np.zeros(0, int)
        for gram in best:
            written, times = np.unique(
                forms[at[gram_at[at] == gram][:200, None] + np.arange(length)], axis=0, return_counts=True
            )
            pieces = [spellings[form] for form in written[times.argmax()]]
            found.append((score[gram], _spelled(pieces), " + ".join(pieces), counts[gram], fit[gram]))
    table = pd.DataFrame([row[1:] for row in sorted(found, reverse=True)], columns=columns)
    return table.drop_duplicates("word", ignore_index=True).head(n)


def _general_words(terms: Terms) -> set[str]:
    """The listed words as this corpus spells them, less any label or author's keyword."""
    general = {span.word for span in terms.analyse("\n".join(packaged("general_words")))}
    return general - {name.lower() for name in (*terms.corpus.label_rows, *terms.corpus.keywords)}


def suggest_stop_words(terms: Terms, n: int = 40) -> pd.DataFrame:
    """Candidates for `stop_words`: `word`, its `share` of the documents, and `information`, least first.

    At most `n` words of `terms` are given, and never one that could be the corpus's subject.
    `information` is the divergence, in bits, of the words in its documents from the words in all documents.
    """
    require_type("terms", terms, Terms)
    common = largest(terms.doc_frequency, 1000)
    words = [terms.lexicon[i] for i in common]
    present = terms.counts[:: terms.counts.nnz // _SAMPLE_CELLS + 1][:, common].sign().astype(np.float32)
    shares = terms.doc_frequency[common] / len(terms)
    general = _general_words(terms)
    is_general = np.array([word in general for word in words], bool)
    asked = np.flatnonzero((shares >= 0.03) & (terms.doc_frequency[common] >= 5) & is_general)
    rows = sp.diags(1 / np.maximum(present.getnnz(1), 1)) @ present  # so that long documents do not decide
    company = (present[:, asked].T @ rows).toarray()
    usual = np.tile(np.asarray(rows.sum(0)), (len(asked), 1))
    company[np.arange(len(asked)), asked] = usual[np.arange(len(asked)), asked] = 0
    company, usual = (x / np.maximum(x.sum(1, keepdims=True), 1e-12) for x in (company, usual))
    table = pd.DataFrame(
        {
            "word": pd.array([words[i] for i in asked], "str"),
            "share": shares[asked],
            "information": rel_entr(company, usual).sum(1) / np.log(2),
        }
    )
    return table.sort_values("information", kind="stable", ignore_index=True).head(n)


def new_words(terms: Terms) -> pd.DataFrame:
    """What `terms` keeps whole unasked: each `word`, its `count`, and its `origin`, "corpus" or "authors".

    Any of them can be given in `refused_words`.
    """
    require_type("terms", terms, Terms)
    rules, uses = terms.analyser.rules, np.bincount(terms.token_ids, minlength=len(terms.lexicon))
    origins = dict.fromkeys(terms.lists.new_words, "corpus")
    origins |= {rules.typed[keyword]: "authors" for keyword in terms.lists.keywords}
    rows = [
        (word, uses[terms.word_ids[word]] if word in terms.word_ids else 0, origin)
        for word, origin in origins.items()
    ]
    table = pd.DataFrame(rows, columns=["word", "count", "origin"])
    return table.sort_values("count", ascending=False, kind="stable", ignore_index=True)
