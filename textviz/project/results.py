"""Every result of a project, declared once. Pages, exports and commands all ask the Project for these.

A row names a function of the package, and its inputs. An input is another result, a part of the project, or
an attribute of either, as in "lsi.n_dims". Functions are named in text so that none is imported before it
is needed.
"""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


class Result:
    def __init__(self, function: str, *inputs: str, only_if: str = "", **keywords: str) -> None:
        """Unless the input `only_if` holds, the result is None."""
        self._function, self.inputs, self.only_if, self.keywords = function, inputs, only_if, keywords

    @property
    def function(self) -> Callable[..., Any]:
        return resolve_name(f"textviz.{self._function}")


def _each(settings: str, names: str) -> dict[str, str]:
    """Keywords that take the settings of their own names."""
    return {name: f"{settings}.{name}" for name in names.split()}


# These are kept in the project file, so that later releases show the same words and topics.
STORED = ("corpus", "terms", "fitted", "model")

RESULTS = {
    # Documents and words
    "corpus": Result("ingest.refine:refine", "loaded", "refinement"),
    "overview": Result("analysis.overview:overview", "corpus"),
    # The vocabulary and the topics come from the fitted batches alone, and are then extended to the others.
    "fit_corpus": Result("ingest.batches:fitted_part", "corpus", "fitted_batches"),
    "segmented": Result("text.preprocess:segment_corpus", "fit_corpus.texts", "text.cutting"),
    "first_terms": Result("text.preprocess:make_terms", "fit_corpus", "segmented", "text"),
    "terms": Result("text.added:extended_terms", "first_terms", "corpus"),
    "frequencies": Result("analysis.words.frequency:frequency_table", "terms"),
    "removed_words": Result("analysis.words.frequency:removed_words", "terms"),
    "label_keywords": Result(
        "analysis.words.keywords:label_keywords", "terms", **_each("keywords", "method n")
    ),
    "vectors": Result("project.encoding:vectors_of", "corpus", "encoded"),
    # Topics
    "fit_terms": Result("text.added:fitted_terms", "terms", "fitted_batches"),
    "topics_in_use": Result("models.settings:resolved", "topics", "fit_terms.corpus"),
    "fit_vectors": Result(
        "project.encoding:for_topics", "fit_terms.corpus", "topics_in_use.method", "encoded"
    ),
    "first_fit": Result("models.fit:fit", "fit_terms", "topics", vectors="fit_vectors"),
    "fitted": Result("models.added:extended", "first_fit", "terms"),
    "model": Result("models.steering:steered", "fitted", "edits", "last_model"),
    "at_level": Result("project.settings:at_level", "model", "tables.level"),
    "counted": Result("analysis.topics.tone:with_tone", "at_level", "tables.tone"),
    "holds_opinion": Result("text.tone:holds_opinion", "terms"),
    "tone": Result("analysis.topics.tone:tone_table", "at_level"),
    "complaints": Result("analysis.topics.tone:complaints", "at_level"),
    "complaint_costs": Result("analysis.topics.tone:complaint_costs", "at_level", "chosen_columns"),
    "agreement": Result(
        "analysis.topics.checks:checked_counts", "at_level", "topic_checks", "tables.coded_column"
    ),
    "topic_table": Result("analysis.topics.tables:topic_table", "counted", relevance="tables.relevance"),
    "checks": Result("analysis.topics.checks:check_table", "at_level", "topic_checks"),
    "document_table": Result("analysis.topics.tables:document_table", "model"),
    "trends": Result("analysis.topics.trends:trends", "counted", "tables.period", "tables.every"),
    "news": Result("analysis.topics.news:news_if_any", "counted", "tables.period", "tables.every"),
    "movers": Result("analysis.topics.trends:movers", "counted", "tables.period", "tables.every"),
    "chosen_columns": Result(
        "analysis.topics.covariates:in_use", "corpus", "tables.columns", "tables.group_by"
    ),
    "drivers": Result("analysis.topics.drivers:chosen_drivers", "counted", "chosen_columns"),
    "effects": Result("analysis.topics.effects:chosen_effects", "counted", "chosen_columns"),
    "group_column": Result("analysis.topics.covariates:group_column", "corpus", "chosen_columns"),
    "groups": Result("analysis.topics.groups:group_shares", "counted", "group_column"),
    "complaint_groups": Result("analysis.topics.groups:group_shares", "complaints", "group_column"),
    "refits": Result("analysis.topics.quality:refits", "terms", "fitted.settings", "fitted.vectors"),
    "quality": Result("analysis.topics.quality:topic_quality", "model", "edits", "refits"),
    "topic_words": Result("analysis.topics.compare:topic_words", "model"),
    "swept": Result("project.settings:swept", "topics_in_use"),
    "topic_sweep": Result(
        "analysis.topics.sweep:choose_topics", "terms", "sweep.numbers", "swept", vectors="fitted.vectors"
    ),
    "evolution": Result(
        "analysis.topics.evolution:evolution",
        "terms",
        "tables.breaks",
        n_topics="topics.n_topics",
        settings="swept",
        vectors="fitted.vectors",
    ),
    # Search and maps
    "space": Result("models.lsi:lsi", "terms", "lsi.n_dims", "lsi.weighting"),
    "index": Result("analysis.search:index", "terms", "space", "vectors"),
    "map_space": Result("models.encoder.space:joined_space", "space", "vectors"),
    "map_index": Result("analysis.search:index", "terms", "map_space", "vectors"),
    "near_duplicates": Result("analysis.search.duplicates:near_duplicates", "terms", "search.overlap"),
    "neighbourhoods": Result("analysis.maps.layout:neighbourhoods", "map_space"),
    "clusters": Result("analysis.maps.clusters:clusters", "map_space", "map.n_clusters"),
    "cluster_table": Result("analysis.maps.clusters:cluster_table", "map_space", "clusters"),
    "synonyms": Result("analysis.maps.synonyms:synonym_groups", "space", "map.similarity"),
    # Networks
    "network_in_use": Result("project.settings:network_in_use", "corpus", "network"),
    "paired_topics": Result("models.pairs:unnamed", "model", only_if="network_in_use.by_topic"),
    "topic_titles": Result("analysis.network.topic:topic_titles", "model", only_if="network_in_use.by_topic"),
    "pairs": Result(
        "models.pairs:pl_lda",
        "terms",
        model="paired_topics",
        **_each("network_in_use", "window min_label_size"),
    ),
    "network_titles": Result("analysis.network.topic:titles", "pairs", "topic_titles"),
    "window_study": Result(
        "analysis.network.topic:window_study",
        "terms",
        model="paired_topics",
        **_each("network_in_use", "n_words n_pairs min_label_size"),
    ),
    "coword": Result(
        "analysis.network.coword:coword_network",
        "terms",
        "network_in_use.keywords",
        n_words="network.coword_words",
        n_pairs="network.coword_pairs",
        measure="network.measure",
        window="network.coword_window",
    ),
    # Classification
    "classify_in_use": Result("project.settings:classify_in_use", "corpus", "classify", "vectors"),
    "classification": Result(
        "analysis.classify:classify",
        "terms",
        vectors="vectors",
        **_each("classify_in_use", "features classifier test share learn_none n_topics n_dims seed"),
    ),
    "labeller": Result(
        "analysis.classify:train_labeller",
        "terms",
        vectors="vectors",
        **_each("classify_in_use", "features classifier learn_none n_topics n_dims seed"),
    ),
    "positive_seeds": Result("analysis.orientation:typed_seeds", "terms", "orientation.positive"),
    "negative_seeds": Result("analysis.orientation:typed_seeds", "terms", "orientation.negative"),
    "word_orientation": Result(
        "analysis.orientation:orientation",
        "terms",
        "positive_seeds",
        "negative_seeds",
        n_topics="orientation.n_topics",
        seed="topics.seed",
    ),
}


def sources(name: str) -> set[str]:
    """The parts of a project that an input depends on."""
    name = name.partition(".")[0]
    if name not in RESULTS:
        return {name}
    row = RESULTS[name]
    inputs = (*row.inputs, *row.keywords.values(), row.only_if)
    return {part for x in inputs if x for part in sources(x)}
