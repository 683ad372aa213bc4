"""The methods section is true of what was done, and cites it correctly."""

import re
from dataclasses import replace

import numpy as np
import pytest

import textviz as tv
from textviz import wording
from textviz.exhibits.sweep import Sweep
from textviz.export.contents import made
from textviz.export.methods import method_paragraphs, methods
from textviz.export.references import Citations, works
from textviz.wording import catalogue


def paragraphs(project, *sections):
    return method_paragraphs(project, made(project, sections)[0], Citations())


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"method": "lda"}, "Asuncion et al., 2009", "Gibbs"),
        ({"inference": "gibbs", "alpha": 0.5, "beta": 0.02}, "500 sweeps.+at 0.5.+fixed at 0.02", "learned"),
        ({"method": "plsa", "tempering": 0.8}, "Hofmann, 1999.+exponent of 0.8", "α"),
        ({"method": "nmf"}, "Lee & Seung, 1999", "α"),
        ({"method": "labeled_lda"}, "Ramage et al., 2009.+at 0.1.+at 0.01", "seed"),
        ({"method": "semantic"}, "static vectors.+k-means", "Dirichlet"),
    ],
)
def test_it_describes_the_method_that_was_used(project, settings, said, unsaid):
    text = paragraphs(project.change(topics=settings))["model"]
    assert re.search(said, text) and unsaid not in text


@pytest.mark.parametrize(("sample", "word"), [("reviews", "room"), ("hotline", "暖气")])
def test_only_english_codes_are_said_to_learn_from_word_vectors(sample, word):
    codebook = {"method": "codebook", "codes": [tv.Code(word, (word,))]}
    text = paragraphs(tv.Project(tv.sample(sample).take(np.arange(60)), topics=codebook))["codebook"]
    assert ("discriminant" in text) == ("Miller, 2024" in text) == (sample == "reviews")


def test_it_gives_the_passes_and_the_priors_that_were_learned(project):
    model, text = project.model, paragraphs(project)["model"]
    assert f"ran for {len(model.history)} passes" in text
    assert f"from {model.alpha.min():.3g} to {model.alpha.max():.3g}" in text
    assert f"came to {model.beta:.3g}" in text
    assert "did not record" in methods(tv.Project.of(replace(model, fit=replace(model.fit, beta=None))), {})


def test_it_counts_what_each_threshold_removed():
    texts = [f"the apple pear{'s' * (i % 2)} kiwi{i} {'fig' if i % 2 else 'plum'} 17" for i in range(30)]
    settings = {"min_docs": 2, "max_share": 0.9, "stop_words": ["plum"], "drop_boilerplate": False}
    text = paragraphs(tv.Project(tv.Corpus.from_texts(texts), text=settings))["preprocessing"]
    for expected in (
        "added stop words (n = 1): plum",
        "stop words (types: 2, tokens: 45)",
        "numbers (types: 1, tokens: 30)",
        "more than 90% of the documents (types: 2, tokens: 60)",
        "fewer than 2 documents (types: 30, tokens: 30)",
        ", and 15 tokens",
        "no word left (n = 15)",
    ):
        assert expected in text


def test_it_claims_no_choice_of_the_number_that_was_not_made(project):
    assert re.search("set by the analyst, at K = 3.+does not compare", paragraphs(project)["number"])
    assert "default" in paragraphs(project.change(topics={"n_topics": 10}))["number"]
    swept = project.change(sweep={"last": 5})
    assert "4 numbers from 2 to 5" in paragraphs(swept, "sweep")["number"]
    assert "K = 3, the number used here" in Sweep.of(swept).findings()[0]
    other = swept.change(topics={"n_topics": 5})
    assert re.search("K = 3.+K = 5", Sweep.of(other).findings()[0])


def test_it_tells_of_checks_corrections_and_batches_only_if_there_were_any(project):
    assert not re.search("analyst (read|assigned)|added later", str(paragraphs(project, "checks")))
    model = project.model
    moved = project.change(
        edits=[tv.TopicEdit.of(model, "move", 0, rows=np.flatnonzero(model.leading == 1)[:2])]
    )
    later = moved.add(tv.Corpus.from_texts(["a lost suitcase"]))
    later = later.change(topic_checks=[tv.TopicCheck.of(later.model, 0, [True])])
    assert re.search(r"first 600 documents.+topics \(n = 2\).+analyst read", str(paragraphs(later, "checks")))


def test_references_follow_apa_and_gbt():
    cite = Citations()
    assert [cite["roder2015"], cite["lee1999"]] == [" (Röder et al., 2015)", " (Lee & Seung, 1999)"]
    assert cite.entries()[0] == (
        "Lee, D. D., & Seung, H. S. (1999). Learning the parts of objects by non-negative matrix "
        "factorization. Nature, 401(6755), 788–791. https://doi.org/10.1038/44565",
        "Nature, 401",
    )
    with wording.speaking("zh"):
        cite = Citations()
        assert [cite[x] for x in ("blei2003", "asuncion2009", "blei2003")] == ["[1]", "[2]", "[1]"]
        first, second = (entry for entry, _ in cite.entries())
    assert first == (
        "[1] Blei D M, Ng A Y, Jordan M I. Latent Dirichlet allocation[J]. "
        "Journal of Machine Learning Research, 2003, 3: 993-1022."
    )
    assert second.startswith(
        "[2] Asuncion A, Welling M, Smyth P, et al. On smoothing and inference for topic"
    )
    assert re.search(r"models\[C\]//Proceedings.+\. Arlington: AUAI Press, 2009: 27-34\.$", second)


def test_the_works_are_those_that_the_wording_cites():
    cited = {name for x in catalogue().values() for name in re.findall(r"\{cite\[(\w+)\]\}", x["en"])}
    assert cited == set(works())


def test_it_claims_no_day_and_no_mention_that_the_file_lacks():
    texts = [f"Fe3O4@SiO2 particles {'grew' if n % 2 else 'shrank'} slowly" for n in range(20)]
    for dates, span in ((["2012", "2023"], "2012 to 2023."), (["2012-03", "2023-01"], "2012-03 to 2023-01.")):
        said = paragraphs(tv.Project(tv.Corpus.from_texts(texts, dates=dates * 10)))
        assert span in said["corpus"] and "@names" not in said["preprocessing"]


def test_it_says_that_files_were_cut_and_that_the_number_was_not_among_those_tried(tmp_path):
    texts = tv.sample("hotline").texts
    for name, part in (("a.txt", texts[:40]), ("b.txt", texts[40:80])):
        (tmp_path / name).write_text("\n\n".join(part), encoding="utf-8")
    corpus = tv.read([tmp_path / "a.txt", tmp_path / "b.txt"], split="paragraph")
    said = paragraphs(tv.Project(corpus, topics={"n_topics": 5}, sweep={"last": 3}), "sweep")
    assert "2 files was cut into paragraphs" in said["corpus"]
    assert "K = 5 itself lies outside that range" in said["number"]
