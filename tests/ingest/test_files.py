"""Folders, archives, bad files among good ones, and the limits."""

import gzip
import os
import sys
import tracemalloc

import pandas as pd
import pytest

import textviz as tv
from tests.ingest.making import CHINESE, ENGLISH, keys, one, pdf, saved, workbook, zipped
from textviz import progress
from textviz.ingest import limits
from textviz.ingest.read import read_uploads

TREE = {
    "语料/供暖/10.txt": CHINESE[1],
    "语料/供暖/2.txt": CHINESE[0],
    "语料/环卫/1": CHINESE[2],
    "语料/.DS_Store": "clutter",
    "语料/环卫/~$x.docx": "clutter",
    "__MACOSX/语料/供暖/._2.txt": "clutter",
}
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def check_tree(corpus):
    assert (corpus.texts, corpus.labels) == (CHINESE, [["供暖"], ["供暖"], ["环卫"]])
    assert corpus.ids == ["供暖/2.txt", "供暖/10.txt", "环卫/1"]
    assert not corpus.notes


def test_a_folder(tmp_path):
    for name, text in TREE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    corpus = tv.read(tmp_path)
    check_tree(corpus)
    assert str(tmp_path.parent) not in repr(corpus.origin.report) + repr(corpus.origin.files)
    assert tv.read([tmp_path / "语料/环卫", tmp_path / "语料/供暖"]).labels == [["环卫"], ["供暖"], ["供暖"]]


@pytest.mark.skipif(sys.platform != "linux", reason="needs raw file names, links and pipes")
def test_a_folder_with_gbk_names_a_loop_and_a_pipe(tmp_path):
    for name, text in zip(["体育新闻", "财经新闻"], CHINESE, strict=False):
        (folder := tmp_path / os.fsdecode(name.encode("gbk"))).mkdir()
        (folder / "a.txt").write_text(text, encoding="utf-8")
    (folder / "loop").symlink_to(tmp_path)
    os.mkfifo(folder / "pipe")
    assert sorted(tv.read(tmp_path).label_rows) == ["体育新闻", "财经新闻"]


@pytest.mark.parametrize("encoding", [None, "gbk", "utf-8"])
def test_a_zip(encoding):
    check_tree(one("a.zip", zipped(TREE, encoding)))
    check_tree(one("a.zip", zipped({"inner.zip": zipped(dict(reversed(TREE.items())), encoding)})))


def test_an_upload_name_is_never_a_path(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    assert one(str(tmp_path / "private.txt"), "sent words").texts == ["sent words"]


FAR = workbook(a=[["text"], ["some words"]])
FAR.active["XFD1048576"] = "stray"
BAD = {
    "scan.pdf": (pdf([[]]), "scanned"),
    "locked.pdf": (pdf([["文字"]], locked=True), "locked"),
    "cut.pdf": (b"%PDF-1.4\n1 0 obj", "damaged"),
    "login.pdf": (b"<html>Please sign in</html>", "not_its_kind"),
    "cut.xlsx": (saved(workbook(a=[["text"]]))[:900], "damaged"),
    "cut.jsonl.gz": (gzip.compress(b'{"text": "some words"}')[:-9], "damaged"),
    "empty.txt": (b"", "empty"),
    "numbers.txt": (b"12 345\n678 !!!", "wordless"),
    "noise.txt": (bytes(range(256)) * 4, "binary"),
    "old.doc": (OLD_OFFICE, "damaged"),
    "locked.docx": (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "locked"),
    "photo.png": (b"\x89PNG", "unsupported"),
    "deep.json": (b"[" * 100_000, "too_deep"),
    "deep.html": (b"<div>" * 100_000, "too_deep"),
    "far.xlsx": (saved(FAR), "too_many_cells"),
    "deep.xml": (b"<a>" * 5000 + b"<p>words</p>" + b"</a>" * 5000, "bad_xml"),
    "names.csv": (b"date,rating,review\n", "no_rows"),
}


def test_bad_files_among_good_ones_are_named():
    good = [("a.txt", ENGLISH[0].encode()), ("b.pdf", pdf([[CHINESE[0]]]))]
    corpus = read_uploads([good[0], *((name, x) for name, (x, _) in BAD.items()), good[1]])
    assert (corpus.texts, keys(corpus.notes)) == ([ENGLISH[0], CHINESE[0]], ["some_skipped"])
    causes = {x.name: x.skipped.key for x in corpus.origin.report if x.skipped}
    assert causes == {name: f"ingest.{cause}" for name, (_, cause) in BAD.items()}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_alone_is_refused(name):
    with pytest.raises(tv.TextvizError, match=f"^{name}: "):
        one(name, BAD[name][0])


def test_what_is_no_file(tmp_path):
    for given, message in (
        (tmp_path / "gone.csv", "no file or folder"),
        (tmp_path, "no files"),
        ([1], "paths"),
    ):
        with pytest.raises(tv.TextvizError, match=message):
            tv.read(given)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(tv.TextvizError, match="limit of 4,000 MB"):
        tv.read(tmp_path / "huge.csv")


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "GZIP_ALWAYS"])
def test_a_bomb_is_refused_without_being_held(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 30_000_000)
    content = b"a" * 60_000_000
    bombs = {"a.gz": gzip.compress(content, 1)}
    if limit == "UNPACKED_BYTES":
        bombs |= {"a.zip": zipped({"a.txt": content}), "a.docx": zipped({"word/document.xml": content})}
    for name, bomb in bombs.items():
        tracemalloc.start()
        with pytest.raises(tv.TextvizError, match="30 MB"):
            read_uploads([("good.txt", b"Good words."), (name, bomb)])
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 30_000_000


def test_nesting():
    content = b"Some words."
    for name in ("a.txt", "b.zip", "c.zip"):
        content = zipped({name: content})
    assert one("d.zip", content).texts == ["Some words."]
    with pytest.raises(tv.TextvizError, match="limit of 3 archives"):
        one("e.zip", zipped({"d.zip": content}))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "text\n" + "some words\n" * 11), ("a.txt", "words\n" * 11), ("a.jsonl", '{"a": "b"}\n' * 11)],
)
def test_too_many_documents(name, content, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENTS", 10)
    with pytest.raises(tv.TextvizError, match="limit of 10 documents"):
        one(name, content)


def test_reading_reports_progress_and_can_be_cancelled():
    heard = []

    def listen(fraction, _):
        heard.append(fraction)
        if fraction > 0.5:
            raise progress.Cancelled

    with progress.listening(listen):
        with pytest.raises(progress.Cancelled):
            read_uploads([(f"{n}.csv", b"text\nsome words") for n in range(10)])
        progress.report(0.123)
    assert heard[:-1] == sorted(heard[:-1]) and heard[-1] == 0.123


def test_too_many_files(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 5)
    files = {f"{n}.txt": "Some words." for n in range(6)}
    (tmp_path / "folder").mkdir()
    for name, text in files.items():
        (tmp_path / "folder" / name).write_text(text, encoding="utf-8")
    (tmp_path / "t.zip").write_bytes(zipped(files))
    for source in (tmp_path / "folder", tmp_path / "t.zip", list((tmp_path / "folder").iterdir())):
        with pytest.raises(limits.LimitError, match="5"):
            tv.read(source)


@pytest.mark.parametrize("texts", [["~so good", "a long review " * 50], pd.Series(["好" * 300, "差"])])
def test_texts_given_as_paths_are_told_where_to_go(texts):
    with pytest.raises(tv.TextvizError, match="from_texts"):
        tv.read(texts)
    with pytest.raises(tv.TextvizError, match="no file or folder"):
        tv.read(max(texts, key=len))
