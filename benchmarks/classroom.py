"""Simulates a class on loopback: each visitor changes a setting about every ten seconds."""

import argparse
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.browser import serving
from benchmarks.visitor import visiting
from textviz.paths import DATA


def student(url: str, number: int, end: float, pause: float) -> list[float]:
    """The seconds that each answer took. Fails if another's query or number of topics shows."""
    chance, seconds, query = random.Random(number), [], ""
    time.sleep(chance.uniform(0, pause))
    with visiting(url) as visitor:

        def turn(page: str, *widgets: WidgetState) -> str:
            start = time.perf_counter()
            visitor.ask(page, *widgets)
            visitor.hear()
            seconds.append(time.perf_counter() - start)
            return b"".join(x.SerializeToString() for x in visitor.elements).decode("latin-1")

        n_topics = 10
        while time.monotonic() < end:
            page = chance.choice(["topics", "topics", "topics", "search", "preprocess", "network"])
            shown = turn(page)
            assert set(re.findall(r"student(\d+)x", shown)) <= {str(number)}
            if page == "topics":
                box = next(x.number_input for x in visitor.elements if "n_topics" in x.number_input.id)
                assert box.default == n_topics
                n_topics = chance.randint(3, 20)
                turn(page, WidgetState(id=box.id, double_value=n_topics))
            elif page == "search":
                assert query in shown
                query = f"{chance.choice(['jobs', 'tax', 'war', 'school'])} student{number}x"
                turn(page, WidgetState(id=visitor.widget("search.query"), string_value=query))
            elif page == "preprocess":
                turn(
                    page,
                    WidgetState(
                        id=visitor.widget("preprocess.min_length"), double_value=chance.randint(2, 4)
                    ),
                )
            else:
                window = {"data": [chance.randint(2, 8)]}
                turn(page, WidgetState(id=visitor.widget("network.window"), double_array_value=window))
            time.sleep(pause * chance.uniform(0.5, 1.5))
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--minutes", type=int, default=5)
    parser.add_argument("--pause", type=float, default=10, help="a visitor's seconds between changes")
    args = parser.parse_args()
    sample = DATA / "samples" / "sotu.csv.gz", "--labels", "party"
    with serving(*sample, "--host", "127.0.0.1") as server, ThreadPoolExecutor(args.visitors) as pool:
        time.sleep(10)  # the teacher starts the server before the class arrives
        end = time.monotonic() + 60 * args.minutes
        students = [
            pool.submit(student, server.url, number, end, args.pause) for number in range(args.visitors)
        ]
        for half in range(2 * args.minutes):
            time.sleep(30)
            memory = psutil.Process(server.process.pid).memory_info().rss
            print(f"{(half + 1) / 2:.1f} min: {memory / 1e6:.0f} MB")
        seconds = np.concatenate([x.result() for x in students])
    middle, most = np.percentile(seconds, [50, 95])
    print(f"{len(seconds)} answers: median {middle:.2f} s, 95% {most:.2f} s, slowest {seconds.max():.2f} s")


if __name__ == "__main__":
    main()
