"""What the user chooses about preprocessing."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextSettings:
    user_words: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()  # added to the default lists
    synonyms: tuple[tuple[str, str], ...] = ()  # (word, the word that it becomes)
    min_docs: int = 2
