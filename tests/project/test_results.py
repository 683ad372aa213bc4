import inspect

import pandas as pd
import pytest

import textviz as tv
from textviz.project import settings
from textviz.project.project import CHOICES
from textviz.project.results import RESULTS, sources


@pytest.fixture(scope="module")
def project():
    corpus = tv.sample("hotline").take(range(0, 320, 2))
    seeds = {"positive": "感谢, 希望", "negative": "噪音, 垃圾"}
    return tv.Project(corpus, topics={"n_topics": 4}, sweep={"last": 3}, orientation=seeds)


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_can_be_made_from_the_projects_own_parts(project, name):
    assert sources(name) <= {*CHOICES, "last_model"}
    made = project.change(network={"source": "topics"}).result(name)
    # These need a chosen column or a sentence model.
    absent = "group_column", "drivers", "effects", "complaint_costs", "vectors", "fit_vectors"
    assert (made is None) == (name in absent)


def test_the_defaults_are_those_of_the_functions():
    def default(function, name):
        return inspect.signature(function).parameters[name].default

    for function, kind, names in (
        (tv.topic_table, settings.TableSettings, "relevance"),
        (tv.lsi, settings.LsiSettings, "n_dims weighting"),
        (tv.label_keywords, settings.KeywordSettings, "method n"),
        (tv.near_duplicates, settings.SearchSettings, "overlap"),
        (tv.coword_network, settings.NetworkSettings, "window measure"),
        (tv.classify, settings.ClassifySettings, "features classifier test share learn_none"),
        (tv.orientation, settings.OrientationSettings, "n_topics"),
    ):
        assert [default(function, x) for x in names.split()] == [getattr(kind(), x) for x in names.split()]


def test_only_what_a_change_touches_is_made_again(project):
    assert project.result("pairs") is project.result("pairs")
    by_topic = project.change(network={"source": "topics"})
    renamed = by_topic.change(edits=[tv.TopicEdit.of(project.model, "rename", 0, "Heat")])
    assert renamed.result("pairs") is by_topic.result("pairs")
    assert renamed.result("network_titles")[0] == "1. Heat"
    assert project.change(text={"stop_words": ["小区"]}).result("segmented") is project.result("segmented")
    assert project.change(lsi={"n_dims": 5}).result("space").n_dims == 5


def test_a_setting_whose_subject_is_filtered_away_waits_for_it(project):
    chosen = project.change(network={"source": "labels", "min_label_size": 5}, classify={"test": "gone"})
    bare = chosen.change(refinement={"dropped_labels": list(project.corpus.label_rows)})
    assert bare.result("pairs").from_topics
    assert not bare.change(refinement=tv.Refinement()).result("pairs").from_topics
    assert chosen.result("classify_in_use").test == "random"


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"lsi": {"n_dims": 0}}, "from 2 to 500"),
        ({"lsi": {"dims": 5}}, "n_dims, weighting"),
        ({"lsa": {}}, "lsi"),
        ({"text": ["a"]}, "TextSettings"),
        ({"loaded": pd.DataFrame()}, "tv.read"),
    ],
)
def test_a_wrong_choice_says_what_was_expected(project, choices, message):
    with pytest.raises(tv.TextvizError, match=message):
        project.change(**choices)


def test_changing_a_table_does_not_change_the_projects(project):
    table = project.result("topic_table")
    table.loc[0, "name"] = "mine"
    assert project.result("topic_table")["name"].tolist() == project.model.names
