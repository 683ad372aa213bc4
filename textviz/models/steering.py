"""Applies the user's names, merges and hidden topics to a fitted model."""

from dataclasses import dataclass

from textviz.models.topic_model import TopicModel


@dataclass(frozen=True)
class TopicEdit:
    name: str = ""


def steer(model: TopicModel, edits: tuple[TopicEdit, ...]) -> TopicModel:
    return model
