"""The journals or newspapers that most of the documents come from."""

from typing import Self

from textviz.errors import TextvizError
from textviz.exhibits.tally import Tally, column_like, whole_documents
from textviz.project.project import Project

_SOURCE = "source( title)?|journal|publication title|so|(source-)?文献来源|来源|期刊|刊名"


class Sources(Tally):
    @classmethod
    def is_offered(cls, project: Project) -> bool:
        name = column_like(project, _SOURCE)
        return name is not None and project.corpus.column(name).nunique() > 2

    @classmethod
    def of(cls, project: Project) -> Self:
        if (name := column_like(project, _SOURCE)) is None:
            raise TextvizError("report.no_data")
        counts = whole_documents(project, project.corpus.categories(name))
        return cls.commonest(counts, int(counts.sum()))
