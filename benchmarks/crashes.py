"""Kills the server at random moments while it saves, and checks what reopens."""

import argparse
import random
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.browser import serving
from benchmarks.visitor import Visitor, visiting
from textviz.project.autosave import Autosave


def _set_topics(visitor: Visitor, n_topics: int) -> None:
    visitor.ask("topics", WidgetState(id=visitor.widget("topics.n_topics"), double_value=n_topics))


def _is_saving(pid: int, home: str) -> bool:
    """Linux only: the file that is being written has no name yet."""
    with suppress(OSError):  # a file was closed meanwhile
        paths = [str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir()]
        return any(path.startswith(home) and path.endswith("(deleted)") for path in paths)
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", help="a file (default: the first sample)")
    parser.add_argument("--kills", type=int, default=50)
    args = parser.parse_args()
    chance, outcomes = random.Random(0), Counter[str]()
    with tempfile.TemporaryDirectory() as home:
        autosave = Autosave(Path(home) / "projects")
        for kill in range(args.kills):
            before, last = 3 + kill % 2 * 2, 4 + kill % 2 * 2
            files = [args.corpus] if args.corpus and not kill else []
            with serving(*files, home=home) as server, visiting(server.url) as visitor:
                visitor.ask("topics")
                visitor.hear()
                _set_topics(visitor, before)
                visitor.hear()
                time.sleep(2 * (not kill))  # the first save writes the whole corpus
                _set_topics(visitor, last)
                # A change is saved twice, as settings and then with its model. Aim at either.
                time.sleep(chance.choice([0, 0.05]))
                deadline = time.monotonic() + 3
                while not (is_saving := _is_saving(server.process.pid, home)) and time.monotonic() < deadline:
                    pass
                server.process.kill()
            outcomes["killed as a file was written"] += is_saving
            outcomes["left a partial file"] += any(autosave.root.glob("*/*.partial"))
            (saved,) = autosave.recent()
            project = autosave.open(saved.id)
            assert project.model.n_topics == project.topics.n_topics
            outcomes[{last: "last change", before: "last but one"}[project.topics.n_topics]] += 1
    print(f"{args.kills} kills, all reopened:", dict(outcomes))


if __name__ == "__main__":
    main()
