"""The passages behind the counts."""

import numpy as np
import pandas as pd

from textviz.checks import require_type
from textviz.models.passages import FOUND_BY
from textviz.models.topic_model import TopicModel


def mention_table(model: TopicModel) -> pd.DataFrame:
    """A row for each passage that is counted under a topic, in reading order.

    model  a TopicModel. Where documents count under their main subject, the passage is the whole document.

    The columns are doc (row number), topic, topic_title, start, end, text (as written), tone (from -1 to 1)
    and found_by ("rule", "learning" or "user").
    """
    require_type("model", model, TopicModel)
    own = model.passages
    columns = {
        "doc": own.rows,
        "topic": own.topics.astype(int),
        "start": own.starts,
        "end": own.ends,
        "text": pd.array(own.texts(model.terms), "str"),
        "tone": model.tones,
        "found_by": pd.array(np.array(FOUND_BY, object)[own.found_by], "str"),
    }
    return model.titled(pd.DataFrame(columns))
