"""The titles of the documents that show each topic best."""

from typing import Self

import pandas as pd

from textviz.analysis.topics.tables import leading_documents
from textviz.errors import TextvizError
from textviz.exhibits.exhibit import Exhibit
from textviz.exhibits.tally import column_like
from textviz.project.project import Project
from textviz.wording import note

_TITLE = "((article|document) )?title|headline|ti|(title-)?题名|标题|篇名"
_EACH = 3


class Titles(Exhibit):
    places = ("paper",)

    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return project.report.quotes and column_like(project, _TITLE) is not None

    @classmethod
    def of(cls, project: Project) -> Self:
        if (name := column_like(project, _TITLE)) is None:
            raise TextvizError("report.no_data")
        model, titles, rows = project.result("counted"), project.corpus.column(name), []
        for topic in model.shown:
            best = titles.iloc[
                leading_documents(model, topic, 10 * _EACH, rows=model.members[:, topic])["doc"]
            ]
            rows += [(topic, title) for title in best[best != ""].drop_duplicates().head(_EACH)]
        table = model.titled(pd.DataFrame(rows, columns=["topic", "heading"]))
        return cls(table=table, notes=(note("exhibits.titles_base", n=_EACH),))

    def printed(self) -> list[tuple[str, pd.DataFrame]]:
        names = self.table["topic_title"]
        return [(self.title, self.table.assign(topic_title=names.mask(names.duplicated(), "")))]
