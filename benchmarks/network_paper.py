"""Repeats Zhang and Huo's (2017) findings on aviation safety reports, labelled by anomaly.

python -m benchmarks.network_paper REPORTS
"""

import sys

import textviz as tv
from textviz.analysis.network.topic import by_window, topic_network, window_study

LEAST_DOCUMENTS = 101
EXAMPLES = {
    "Equipment Problem Critical": ("landing gear", "left engine", "right engine"),
    "Smoke / Fire / Fumes / Odor": ("smell smoke", "smoke fumes", "smell burning"),
    "Wake Vortex Encounter": (),
}


def main(path: str) -> None:
    terms = tv.preprocess(tv.read(path))
    pairs = tv.pl_lda(terms, min_label_size=LEAST_DOCUMENTS)
    print(f"{len(terms):,} reports; {len(pairs.names)} labels of at least {LEAST_DOCUMENTS}")
    every_label = tv.pl_lda(terms)
    for example, theirs in EXAMPLES.items():
        model = pairs if any(example in name for name in pairs.names) else every_label
        label = next(place for place, name in enumerate(model.names) if example in name)
        print(
            f"\n{model.names[label]}: {len(model.documents(label))} reports; {len(model.names)} labels fitted"
        )
        top = topic_network(model, label, n_pairs=8).edges
        print("  leading:", ", ".join(top["word_a"] + "-" + top["word_b"]))
        ranked = model.top_pairs(label, 100_000)
        ranks = {
            frozenset(x): i for i, x in enumerate(zip(ranked["word_a"], ranked["word_b"], strict=True), 1)
        }
        for phrase in theirs:
            words = frozenset(span.word for span in terms.analyse(phrase))
            print(f"  {phrase} ({', '.join(sorted(words))}): rank {ranks.get(words)}")
    print(
        "\n", by_window(window_study(terms, min_label_size=LEAST_DOCUMENTS)).round(3).to_string(index=False)
    )


if __name__ == "__main__":
    main(sys.argv[1])
