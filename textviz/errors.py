"""The one error for all that a user can mend."""

from textviz.wording import note


class TextvizError(Exception):
    """Says the cause and the cure, in the wording that the catalogue holds under `key`."""

    def __init__(self, key: str, /, **values: str | int | float) -> None:
        super().__init__(key)
        self.note = note(key, **values)

    def __str__(self) -> str:
        return str(self.note)
