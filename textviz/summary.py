"""How a record shows itself at a prompt and in a notebook."""

from html import escape

import pandas as pd


class Summarised:
    def summary(self) -> tuple[str, pd.DataFrame]:
        """One line about the record, and a few rows of it."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary()[0]}>"

    def _repr_html_(self) -> str:
        line, rows = self.summary()
        return f"<p><b>{type(self).__name__}</b>: {escape(line)}</p>{rows.to_html(index=False, border=0)}"
