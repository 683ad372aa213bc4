import textviz as tv


def names(texts, **options):
    return tv.lda(tv.preprocess(tv.Corpus.from_texts(texts), **options), n_topics=2).names


def test_a_phrase_is_named_as_written_and_only_where_its_words_touch():
    fillers = ["apple", "river", "stone", "cloud", "tiger", "piano", "lemon", "glass"]
    found = names(
        [f"The United Nations met, {word}" for word in fillers] + ["bread and butter, then tea"] * 8,
        min_docs=1,
    )
    assert any("United Nations" in name.split(" · ") for name in found)
    assert any(set(name.split(" · ")) == {"bread", "butter", "tea"} for name in found)


def test_a_name_does_not_repeat_a_word_within_another():
    words = ["学校", "学校教育", "national", "nation", "art", "party"]
    terms = tv.Terms.from_tokens([[word] * (6 - place) for place, word in enumerate(words)])
    assert tv.lda(terms, 1).names == ["学校 · national · art"]


def test_many_names_are_short_and_distinct():
    found = tv.lda(tv.preprocess(tv.sample("sotu")), n_topics=60).names
    assert len(set(found)) == 60
    assert max(map(len, found)) <= 40
