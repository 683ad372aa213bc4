import hashlib
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textviz as tv
from textviz.fingerprint import fingerprint
from textviz.project.autosave import Autosave
from textviz.project.file import project_bytes
from textviz.project.project import Pin


@pytest.fixture(scope="module")
def project():
    made = tv.Project(
        tv.sample("hotline"),
        text=tv.TextSettings(stop_words=("小区",), synonyms=(("暖气", "供暖"),)),
        topics=tv.TopicSettings(n_topics=4, seed=3),
        view={"search.query": "噪音", "map.dims": [2, 3]},
        pins=(Pin("passage", "<b>", '{"text": "x", "marks": []}', "=1+1"),),
    )
    assert made.model.n_topics == 4
    return made


@pytest.fixture(scope="module")
def content(project):
    return project_bytes(project)


def as_saved(project):
    return project.results | {name: project.results[name].named for name in ("fitted", "model")}


def rewritten(content, change):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    change(manifest, members)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return file.getvalue()


def test_everything_comes_back_without_computing(project, tmp_path):
    tv.save_project(project, tmp_path / "p.textviz")
    back = tv.open_project(tmp_path / "p.textviz")
    assert fingerprint(back) == fingerprint(project)
    assert fingerprint(back.results) == fingerprint(as_saved(project))
    assert back.model.terms is back.terms


def test_the_file_holds_only_json_and_plain_arrays(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert {name.rsplit(".")[-1] for name in archive.namelist()} == {"json", "jsonl", "npy"}


def test_a_change_drops_only_what_depends_on_it(project):
    assert set(project.change(topics=replace(project.topics, seed=4)).results) == {"corpus", "terms"}
    assert set(project.change(text=tv.TextSettings()).results) == {"corpus"}
    assert project.change(pins=(), topics=replace(project.topics)).results == project.results


def test_topic_names_outlast_a_change_in_how_topics_are_named(content):
    def rename(manifest, _):
        model = manifest["records"][manifest["project"]["results"]["model"]["record"]]
        for topic, name in zip(model["topics"], "abcd", strict=True):
            topic["found_name"] = name

    assert tv.open_project(rewritten(content, rename)).model.names == list("abcd")


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5))
def test_any_text_survives(texts):
    corpus = tv.Corpus.from_texts(texts, labels=texts)
    back = tv.open_project(project_bytes(tv.Project(corpus))).loaded
    assert (back.texts, back.labels) == (corpus.texts, corpus.labels)


@given(data=st.data())
def test_a_cut_or_damaged_file_is_refused_or_unharmed(project, content, data):
    at = data.draw(st.integers(0, len(content) - 1))
    with pytest.raises(tv.TextvizError, match="not a whole"):
        tv.open_project(content[:at])
    try:
        back = tv.open_project(content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :])
    except tv.TextvizError:
        return
    assert fingerprint(back.results) == fingerprint(as_saved(project))


def test_a_newer_or_oversized_file_says_so(content):
    with pytest.raises(tv.TextvizError, match="newer textviz"):
        tv.open_project(rewritten(content, lambda manifest, _: manifest.update(format=4)))
    with pytest.raises(tv.TextvizError, match="past the limit"):
        tv.open_project(content, limit=1000)


@pytest.mark.parametrize(
    "spoil", [lambda ids: ids + 10**6, lambda ids: ids[1:], lambda ids: ids.astype(object)]
)
def test_arrays_that_are_out_of_range_or_pickled_are_refused(project, content, spoil):
    def change(manifest, members):
        file = io.BytesIO()
        np.save(file, spoil(project.terms.token_ids))
        name = manifest["records"][manifest["project"]["results"]["terms"]["record"]]["token_ids"]
        members[name], manifest["members"][name] = (
            file.getvalue(),
            hashlib.sha256(file.getvalue()).hexdigest(),
        )

    with pytest.raises(tv.TextvizError, match="not a whole"):
        tv.open_project(rewritten(content, change))


def test_a_zeroed_block_in_any_autosaved_member_is_refused(project, tmp_path):
    autosave = Autosave(tmp_path)
    with autosave.claim("ab"):
        autosave.save("ab", project)
    members = [
        x for x in (tmp_path / "ab").glob("*.*") if x.name != "project.json" and x.stat().st_size > 300
    ]
    assert len(members) > 8
    for member in members:
        good = member.read_bytes()
        if any(good[200:264]):
            member.write_bytes(good[:200] + bytes(len(good[200:264])) + good[264:])
            with pytest.raises(tv.TextvizError, match="not a whole"):
                autosave.open("ab")
            member.write_bytes(good)
    assert autosave.open("ab").model.names == project.model.names


def test_lists_and_dicts_are_settings_that_reopen():
    made = tv.Project(
        tv.sample("hotline"),
        text=tv.TextSettings(stop_words=["小区"], synonyms={"暖气": "供暖"}),
        topics={"n_topics": np.int64(4), "seed_words": [["电梯"]]},
        lsi={"n_dims": 20},
    )
    names = made.model.names
    back = tv.open_project(project_bytes(made))
    assert (back.differences(made), back.model.names) == (["loaded"], names)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x.change(topics={"n_topics": "four"}),
        lambda x: x.change(pins=[Pin("table", None, "{}")]),
        lambda x: tv.Project(replace(x.loaded, texts=[1] * len(x.loaded)), topics=x.topics),
        lambda x: tv.Project(replace(x.loaded, ids=["1"])),
    ],
)
def test_what_could_not_be_reopened_is_never_written(project, spoil, tmp_path):
    tv.save_project(project, tmp_path / "p.textviz")
    with pytest.raises(tv.TextvizError):
        tv.save_project(spoil(project), tmp_path / "p.textviz")
    assert [path.name for path in tmp_path.iterdir()] == ["p.textviz"]
    assert tv.open_project(tmp_path / "p.textviz").model.names == project.model.names


def test_a_missing_key_takes_its_default_and_an_unknown_one_is_not_dropped(content):
    older = rewritten(content, lambda manifest, _: manifest["project"]["choices"].pop("lsi"))
    assert tv.open_project(older).lsi.n_dims == 100
    newer = rewritten(content, lambda manifest, _: manifest["project"]["choices"].update(corrections=[]))
    with pytest.raises(tv.TextvizError, match=r"corrections.*newer textviz"):
        tv.open_project(newer)


def test_highlights_come_from_the_file_and_not_from_cutting_again(project, content, monkeypatch):
    spans = [project.terms.spans(row) for row in range(20)]
    monkeypatch.setattr(tv.Terms, "analyser", None)
    terms = tv.open_project(content).terms
    assert [terms.spans(row) for row in range(20)] == spans


def test_undo_survives_saving(project):
    merged = project.change_undoably(edits=[tv.TopicEdit.of(project.model, "merge", [0, 1])])
    back = tv.open_project(project_bytes(merged.change_undoably(lsi={"n_dims": 7})))
    assert (back.lsi.n_dims, back.model.n_topics) == (7, 3)
    assert (back.undo().lsi.n_dims, back.undo().model.n_topics) == (100, 3)
    assert back.undo().undo().model.names == project.model.names
    assert not back.undo().undo().history


def test_history_is_bounded_and_stores_a_pin_once(project):
    long = project.change(pins=[Pin("passage", "long", "x" * 100_000)])
    for seed in range(120):
        long = long.change_undoably(topics={"seed": seed})
    assert [step.topics.seed for step in long.history] == list(range(19, 119))
    with zipfile.ZipFile(io.BytesIO(project_bytes(long))) as archive:
        assert archive.read("project.json").count(b"x" * 100_000) == 1


def test_settings_that_are_gone_never_stand_in_for_later_ones():
    corpus = tv.Corpus.from_texts(["cats purr", "dogs bark"])
    for word in map(str, range(30)):  # Python soon gives a new record the address of a freed one
        content = project_bytes(tv.Project(corpus, text={"stop_words": [word]}))
        assert tv.open_project(content).text.stop_words == (word,)
