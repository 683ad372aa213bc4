"""Times each command, start-up included."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import textviz as tv
from benchmarks.measure import Timing, measuring


def timings(path: Path, n_topics: int, folder: Path, query: str) -> Iterator[Timing]:
    saved, later = folder / "first.textviz", folder / "later.csv"
    rows = tv.read(path).table()[::20]
    rows.assign(text=rows["text"] + " .", date="2030-01-01").to_csv(later, index=False)
    commands = {
        "--help": [],
        "topics": [path, "-k", n_topics, "--out", folder / "topics", "--save", saved],
        "add": [saved, later, "--save", folder / "later.textviz"],
        "search": [saved, "--query", query],
        "network": [path, "--out", folder / "networks"],
        "classify": [path],
        "report": [path, "-k", n_topics, "--out", folder / "report.pptx"],
    }
    for name, arguments in commands.items():
        command = [sys.executable, "-m", "textviz", name, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        with measuring(name, process.pid) as timing:
            complaint = process.communicate()[1]
        timing.remark = complaint.splitlines()[-1] if process.returncode else ""
        yield timing
