"""The controls that the views share."""

from pages.parts import controls, jobs, show
from textviz.analysis.classify.evaluation import Classification
from textviz.analysis.classify.features import SENTENCES, kinds_with, sizes_of, usual_topics
from textviz.analysis.classify.labeller import require_labels
from textviz.analysis.classify.splits import ways_to_test
from textviz.errors import TextvizError
from textviz.ingest.corpus import Corpus
from textviz.project.settings import ClassifySettings
from textviz.wording import say

WIDTH = 220


def _partly_labelled(corpus: Corpus) -> bool:
    return bool(corpus.label_rows) and not all(corpus.labels)


def in_use() -> ClassifySettings:
    return jobs.result("classify_in_use")


def can_learn(corpus: Corpus) -> bool:
    """If not, says what is needed, and what can still be done."""
    try:
        require_labels(corpus, in_use().learn_none)
    except TextvizError as error:
        show.text(f"{error}\n{say('classify.still')}", "note")
        if _partly_labelled(corpus):
            controls.toggle("classify.learn_none", field="classify.learn_none")
        return False
    return True


def kind_name(kind: str) -> str:
    return say(f"classify.features_{kind}")


def classifier_name(name: str) -> str:
    return say(f"classify.classifier_{name}")


def statement(*results: Classification) -> str:
    """How they were tested, and on how many topics."""
    n_topics = max(result.labeller.features.n_topics for result in results)
    return f"{results[0].statement} {say('classify.topics_used', n=n_topics) if n_topics else ''}".strip()


def _test_name(way: str) -> str:
    return say(f"classify.test_{way}") if way in ("random", "date") else say("classify.test_column", name=way)


def draw(corpus: Corpus, *, tests: bool = True, of_one: bool = True) -> None:
    """The split, and the folded settings. A method that loses is offered only while it is in use."""
    test, chosen = "", in_use()
    if tests:
        ways = jobs.run(ways_to_test, corpus)
        test = controls.select("classify.test", ways, names=_test_name, field="classify.test", width=WIDTH)
    with controls.menu("classify.more", icon="tune"):
        if test in ("random", "date"):
            controls.slider("classify.share", 0.05, 0.9, field="classify.share", step=0.05, format="percent")
        if of_one:
            kinds = [
                x for x in kinds_with(jobs.result("vectors")) if x in (SENTENCES, "tfidf", chosen.features)
            ]
            if len(kinds) > 1:
                controls.select("classify.features", kinds, chosen.features, field="classify.features")
            if chosen.classifier != "svm":
                controls.select(
                    "classify.classifier", ("svm", chosen.classifier), field="classify.classifier"
                )
        for name in sizes_of(chosen.features or "tfidf") if of_one else ("n_topics", "n_dims"):
            controls.number(
                f"classify.{name}", default=usual_topics(jobs.terms()), field=f"classify.{name}", step=10
            )
        controls.number("classify.seed", field="classify.seed")
        if _partly_labelled(corpus):
            controls.toggle("classify.learn_none", field="classify.learn_none")
