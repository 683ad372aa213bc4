"""The commonest of the authors' keywords."""

from typing import Self

import pandas as pd

from textviz.analysis.network.keywords import keyword_matrix, usual_column
from textviz.errors import TextvizError
from textviz.exhibits.tally import Tally
from textviz.project.project import Project


class Keywords(Tally):
    @classmethod
    def is_offered(cls, project: Project) -> bool:
        return bool(usual_column(project.corpus))

    @classmethod
    def of(cls, project: Project) -> Self:
        if not (name := usual_column(project.corpus)):
            raise TextvizError("report.no_data")
        keywords, listing, _ = keyword_matrix(project.corpus, name, project.text)
        return cls.commonest(pd.Series(listing.getnnz(0), keywords), int((listing.getnnz(1) > 0).sum()))
