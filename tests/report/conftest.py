import numpy as np
import pandas as pd
import pytest

import textviz as tv

SUBJECTS = {
    "luggage": "suitcase luggage lost baggage carousel missing claim tag",
    "food": "meal tasty coffee snack dinner wine dessert fresh",
    "delay": "delay late waiting gate hours cancelled runway storm",
}


@pytest.fixture(scope="session")
def reviews():
    """Makes reviews of three subjects. With `planted`, luggage lowers the rating, and delays rise."""

    def make(planted, n=600, unanswered=0):
        rng, rows = np.random.default_rng(1), []
        for row in range(n):
            late = row / n if planted else 0.5
            subject = rng.choice(list(SUBJECTS), p=[0.5, 0.45 - 0.4 * late, 0.05 + 0.4 * late])
            words = " ".join(rng.choice(SUBJECTS[subject].split(), 9))
            shift = {"luggage": -1.5, "food": 1.0, "delay": 0.0}[subject] if planted else 0
            rating = int(np.clip(round(3.4 + shift + rng.normal(0, 0.6)), 1, 5))
            day = np.datetime64("2023-01-01") + row
            rows.append((f"We thought of the {words} on trip{row}.", str(day), rating, "ab"[row % 2]))
        rows += [("N/A", *row[1:]) for row in rows[:unanswered]]
        frame = pd.DataFrame(rows, columns=["text", "date", "rating", "cabin"])
        return tv.Project(tv.read(frame, text="text", labels="cabin"), topics=tv.TopicSettings(n_topics=3))

    return make


@pytest.fixture(scope="session")
def project(reviews):
    return reviews(planted=True)
