"""The row of preprocessing settings."""

from pages.parts import controls, jobs, show, state
from textviz.han import HAN
from textviz.ingest.corpus import Corpus
from textviz.text.languages import detect, language, named_languages
from textviz.text.settings import NOUNS_AND_VERBS, UNITS, WORD_CLASSES
from textviz.wording import say

MIN_DOCS = (1, 2, 3, 5, 10, 20, 50, 100)
MAX_SHARES = (1.0, 0.9, 0.8, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05)


def _languages(corpus: Corpus) -> list[str]:
    return detect(corpus.texts)


def is_chinese() -> bool:
    texts = jobs.corpus().texts
    return any(HAN.search(text, 0, 2000) for text in texts[:: len(texts) // 300 + 1])


def _threshold(name: str, choices: tuple[float, ...], style: str) -> None:
    current, automatic = getattr(state.project().text, name), say("preprocess.automatic")
    controls.select(
        f"preprocess.{name}",
        [None, *sorted({*choices, current or choices[0]})],
        names=lambda x: automatic if x is None else format(x, style),
        field=f"text.{name}",
        placeholder=automatic,
        width=150,
    )


def _language() -> None:
    """Left automatic, it names the languages that were found."""
    found = ""
    if state.project().text.language == "auto":
        found = ", ".join(language(code).name for code in jobs.run(_languages, jobs.corpus()))
    automatic = say("preprocess.language_found", found=found) if found else say("preprocess.automatic")
    controls.select(
        "preprocess.language",
        ["auto", *sorted(named_languages(), key=lambda code: (code not in ("en", "zh"), code))],
        names=lambda code: automatic if code == "auto" else language(code).name,
        field="text.language",
        width=185,
    )


def _word_classes() -> None:
    controls.several(
        "preprocess.word_classes",
        WORD_CLASSES,
        names=lambda x: say(f"preprocess.class_{x}"),
        field="text.word_classes",
        placeholder=say("preprocess.all_classes"),
    )
    controls.button("preprocess.nouns_and_verbs", lambda: state.adjust("text", word_classes=NOUNS_AND_VERBS))


def draw() -> None:
    chinese, settings = is_chinese(), state.project().text
    with show.bar(key="preprocess-settings"):
        _language()
        units = UNITS if chinese or settings.unit != "words" else ("words", "segmented")
        controls.select("preprocess.unit", units, field="text.unit", width=170)
        controls.number("preprocess.min_length", 1, 20, field="text.min_length", width=150)
        _threshold("min_docs", MIN_DOCS, ",")
        _threshold("max_share", MAX_SHARES, ".0%")
        if chinese or settings.word_classes:
            with controls.menu("preprocess.word_classes", icon="sell"):
                _word_classes()
        with controls.menu("preprocess.more", icon="tune"):
            for name in (
                "default_stop_words",
                "lemmas",
                "negation",
                "new_words",
                "drop_boilerplate",
                "numbers",
                "mentions",
            ):
                controls.toggle(f"preprocess.{name}", field=f"text.{name}")
