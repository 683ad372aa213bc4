"""Finds the column that says whose words each row holds, as rows of one source are not independent."""

import re

import numpy as np
import pandas as pd

from textviz.ingest.cells import is_non_answer
from textviz.ingest.columns import LETTER, Columns, hint, name_words

_SPEAKER = re.compile(r"(speaker|interviewee)( name| id)?|[发發说說讲講][言话話]人|受[访訪][者人]")
_PERSON = re.compile(
    r"(participant|respondent|customer|client|user|author|reviewer|patient|guest|member|sender|screen|speech"
    r"|interview|conversation|thread)( ?(id|name|number|no|code))?|nickname|from"
    r"|(用[户戶]|[会會][员員]|[客顾顧][户戶客]|[买買]家|作者|[评評][论論][者人])(id|名|名称|[昵暱][称稱]|[编編][号號])?"
    r"|[昵暱][称稱]"
)
_NOBODY = re.compile(
    r"(?i)anon(ymous)?( user)?|unknown|guest|null|\[?(deleted|removed)\]?"
    r"|(an? )?(\w+ )?(user|customer)|.*匿名.*|0|-1"
)
_FEWEST = 5  # with fewer values, a column named "customer" holds kinds of customer


def _is_record(name: str, table: pd.DataFrame) -> bool:
    """Whether each value of the column fills one run of rows, and settles all the other columns."""
    runs = (table[name] != table[name].shift()).sum()
    return bool(runs == table[name].nunique() == len(table.drop_duplicates()) <= len(table) / _FEWEST)


def guess_source(columns: Columns) -> str:
    """The one of `columns` that names a person, or the speech or article that the rows were cut from."""
    for name, cells in columns.items():
        words = " ".join(name_words(name))
        if _SPEAKER.fullmatch(words) or (_PERSON.fullmatch(words) and len(set(cells)) >= _FEWEST):
            return name if any(cells) else ""
    marks = [name for name in columns if hint(name, "date") or name.lower() in ("title", "url", "标题")]
    described = [x for x in columns if x not in marks and len({*filter(LETTER.search, columns[x][::7])}) > 1]
    if not marks or not described or len(columns) < 3:
        return ""
    table = pd.DataFrame({name: cells[:5000] for name, cells in columns.items()})
    return next((x for x in marks if table[x].nunique() >= _FEWEST and _is_record(x, table)), "")


def shared(own: np.ndarray, names: pd.Series) -> np.ndarray:
    """A number for each row: one for all that have the same of `names`, and else by its `own` number."""
    places, distinct = pd.factorize(names.str.strip())
    nameless = np.array([is_non_answer(x) or bool(_NOBODY.fullmatch(x)) for x in distinct], bool)
    return pd.factorize(np.where(nameless[places], pd.factorize(own)[0], -1 - places))[0].astype(np.int64)
