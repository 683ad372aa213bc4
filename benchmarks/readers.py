"""Each reader's time and memory on a usual file and on one ten times as large, and each limit's refusal.

python -m benchmarks.readers [FORMAT...]
python -m benchmarks.readers --limits

It needs Linux. Each file is read in a process of its own, within 3 GB and 60 seconds.
"""

import argparse
import gzip
import io
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

import textviz as tv

TEXT = "Report {n} says that the lift has been out of order for a week, and nobody came. " * 3
ODF = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "text"))


def repeated(record: str, before: str = "", after: str = "") -> Callable[[int], bytes]:
    record = record.replace("TEXT", TEXT)
    return lambda count: (
        before + "".join(record.replace("{n}", str(n)) for n in range(count)) + after
    ).encode()


def zipped(files: dict[str, Any]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in files.items():
            archive.writestr(name, part)
    return content.getvalue()


def framed(method: str) -> Callable[[int], bytes]:
    def make(count: int) -> bytes:
        content = io.BytesIO()
        getattr(pd.DataFrame({"text": [TEXT.format(n=n) for n in range(count)]}), method)(
            content, index=False
        )
        return content.getvalue()

    return make


def docx(count: int) -> bytes:
    from docx import Document

    document, content = Document(), io.BytesIO()
    last = document.add_paragraph()
    for n in range(count):
        last.insert_paragraph_before(TEXT.format(n=n))
    document.save(content)
    return content.getvalue()


def odt(count: int) -> bytes:
    before = f"<office:document-content {ODF}><office:body><office:text>"
    body = repeated("<text:p>TEXT</text:p>", before, "</office:text></office:body></office:document-content>")
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": body(count)})


def pdf(count: int) -> bytes:
    from tests.ingest.making import pdf as pages

    return pages([[TEXT.format(n=n + line)[:80] for line in range(40)] for n in range(0, count, 40)])


def stray_cell(cell: str) -> bytes:
    import xlsxwriter

    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "some words"])
        sheet.write(cell, " ")
    return content.getvalue()


FORMATS = {
    "csv": repeated('{n},"TEXT",2024-03-01\n', "id,text,date\n"),
    "txt": repeated("TEXT\n"),
    "jsonl": repeated('{"text": "TEXT"}\n'),
    "xml": repeated("<doc><text>TEXT</text></doc>", "<all>", "</all>"),
    "html": repeated("<p>TEXT</p>"),
    "fonts.html": repeated("<p><font size={n}>TEXT"),
    "md": repeated("TEXT\n\n"),
    "ris": repeated("TY  - JOUR\nTI  - Title {n}\nAB  - TEXT\nKW  - lifts\nPY  - 2024\nER  - \n"),
    "bib": repeated("@article{k{n},\n title={Title {n}},\n abstract={TEXT},\n year={2024}}\n"),
    "nexis.txt": repeated("Title {n}\nGazette\nMarch 4, 2024\nBody\nTEXT\nEnd of Document\n"),
    "mbox": repeated("From a Mon Mar  4 10:00:00 2024\nSubject: {n}\nDate: 4 Mar 2024 10:00\n\nTEXT\n\n"),
    "vtt": repeated("00:01.000 --> 00:02.000\n<v Speaker {n}>TEXT\n\n", "WEBVTT\n\n"),
    "rtf": repeated(r"TEXT\par ", r"{\rtf1\ansi ", "}"),
    "odt": odt,
    "docx": docx,
    "pdf": pdf,
    "xlsx": framed("to_excel"),
    "parquet": framed("to_parquet"),
    "zip": lambda count: zipped({f"{n}.txt": TEXT.format(n=n) for n in range(count)}),
}
LIMITS: dict[str, Callable[[], bytes]] = {
    "documents.txt": lambda: b"word\n" * 2_000_001,
    "documents.csv": lambda: b"text\n" + b"word\n" * 2_000_001,
    "columns.csv": lambda: (b",".join(b"text %d" % n for n in range(5_001)) + b"\n") * 2,
    "cells.xlsx": lambda: stray_cell("XFD1048576"),
    "stray.xlsx": lambda: stray_cell("J1048576"),
    "depth.html": lambda: b"<DIV>" * 100_000,
    "depth.xml": lambda: b"<a>" * 100_000 + b"words" + b"</a>" * 100_000,
    "depth.json": lambda: b"[" * 100_000,
    "ratio.gz": lambda: gzip.compress(bytes(10**7)) * 60,
    "nesting.zip": lambda: zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": "x"})})})}),
    "unpacked.zip": lambda: zipped(dict.fromkeys(map(str, range(41)), bytes(10**8))),
}


def status(name: str) -> float:
    """A figure of /proc/self/status, in MB."""
    return (
        next(int(x.split()[1]) for x in Path("/proc/self/status").read_text().splitlines() if name in x)
        / 1024
    )


def measure(path: str, warm: str) -> None:
    """In a process of its own, after a small file has loaded the libraries."""
    import resource

    tv.read(warm)
    resource.setrlimit(resource.RLIMIT_DATA, (3 * 10**9,) * 2)
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again
    before, times, peak = status("VmRSS"), [], 0.0
    while not times or (len(times) < 3 and sum(times) < 1):
        start = time.perf_counter()
        try:
            outcome = f"{len(tv.read(path)):,} documents"
        except tv.TextvizError as error:
            outcome = str(error)[:70]
        times.append(time.perf_counter() - start)
        peak = peak or status("VmHWM") - before
    print(json.dumps([min(times), max(peak, 1), outcome]))


def run(folder: Path, name: str, content: bytes, warm: str) -> list[Any]:
    (folder / name).write_bytes(content)
    command = [
        sys.executable,
        "-m",
        "benchmarks.readers",
        "--measure",
        str(folder / name),
        str(folder / warm),
    ]
    return json.loads(subprocess.run(command, check=True, capture_output=True, timeout=60).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*")
    parser.add_argument("--usual", type=int, default=2_000, help="the documents in the smaller file")
    parser.add_argument("--limits", action="store_true")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        return measure(*args.measure)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in args.formats or (LIMITS if args.limits else FORMATS):
            kind = "csv" if args.limits else name
            (folder / f"warm.{kind}").write_bytes(FORMATS[kind](10))
            if args.limits:
                seconds, memory, outcome = run(folder, name, LIMITS[name](), f"warm.{kind}")
                print(f"{name:14} {seconds:5.2f} s {memory:5.0f} MB  {outcome}", flush=True)
                continue
            small, large = (
                run(folder, f"t.{name}", FORMATS[name](n), f"warm.{name}")
                for n in (args.usual, 10 * args.usual)
            )
            times = f"{small[0]:6.3f} s {large[0]:6.3f} s ({large[0] / small[0]:4.1f}x)"
            memories = f"{small[1]:4.0f} MB {large[1]:4.0f} MB ({large[1] / small[1]:4.1f}x)"
            print(f"{name:11} {times}  {memories}  {large[2]}", flush=True)


if __name__ == "__main__":
    main()
