"""Interviews, chats and books: a speaker, a file and a position for each piece."""

import docx
import numpy as np
import pytest

import textviz as tv
from tests.ingest.making import CHINESE, ENGLISH, keys, one, saved, zipped
from textviz.ingest.batches import with_batch
from textviz.ingest.places import interviewers, neighbours, positions
from textviz.ingest.read import read_uploads

ASKED = ["What happened first?", "Tell me more.", "And the tower?", "Anything else?"]
TURNS = [text for pair in zip(ASKED, ENGLISH, strict=True) for text in pair]


def transcript(form, names=("Jo Hart", "Sam Reed"), turns=TURNS):
    return "".join(form.format(name=names[n % 2], text=text, n=n) for n, text in enumerate(turns))


@pytest.mark.parametrize(
    ("form", "names", "unit"),
    [
        ("{name}  {n}:05\n{text}\n\n", ("Jo Hart", "Sam Reed"), "minute"),
        ("{name}   {n}:05  \n{text}\n\n", ("Hart, Jo", "Reed, Sam"), "minute"),
        ("{name}\xa0 {n}:05\n{text}\n\n", ("Jo Hart", "Sam Reed"), "minute"),
        ("{name} (0{n}:05):\n{text}\n\n", ("Speaker 1", "Speaker 2"), "minute"),
        ("00:0{n}:05 {name}\n{text}\n", ("Speaker 1", "Speaker 2"), "minute"),
        ("[00:0{n}:05] {name}: {text}\n", ("Jo", "Sam"), "minute"),
        ("[{name}] 00:0{n}:05\r\n{text}\r\n\r\n", ("Jo Hart", "Sam Reed"), "minute"),
        ("{name} 00:0{n}:05\n{text}\n\n", ("说话人1", "说话人2"), "minute"),
        ("{name}: {text}\n", ("Q", "A"), "position"),
        ("{name}. {text}\n", ("Q", "A"), "position"),
        ("{name}:\t{text}\n", ("I", "R"), "position"),
        ("{name}:\n{text}\n\n", ("DR. HART", "Sam"), "position"),
        ("[{name}] {text}\n\n", ("Interviewer", "P1"), "position"),
        ("{name}：{text}\n", ("访谈者", "受访者甲"), "position"),
        ("{name}:{text}\n", ("问", "答"), "position"),
    ],
)
def test_each_turn_is_a_document(form, names, unit):
    text = transcript(form, names, [*TURNS[:-1], "好。"] if names[0] == "问" else TURNS)
    corpus = one("talk.txt", "Recorded in the spring\n\n" + text)
    assert corpus.texts[:7] == TURNS[:7]
    assert corpus.metadata["speaker"].tolist() == [*names] * 4
    assert corpus.metadata["position"].tolist() == list("12345678")
    assert set(corpus.metadata["file"]) == {"talk"}
    assert corpus.sources.tolist() == [0, 1] * 4
    assert interviewers(corpus) == [names[0]]
    assert positions(corpus)[0] == unit
    assert np.diff(positions(corpus)[1]).tolist() == [1] * 7


def test_a_meeting_needs_no_roles_and_few_questions():
    names, said = ["Jo", "Sam", "Ann", "Sam", "Jo", "Ann"] * 2, [ASKED[0], *ENGLISH * 3][:12]
    corpus = one("a.txt", "".join(f"{name}: {x}\n" for name, x in zip(names, said, strict=True)))
    assert corpus.metadata["speaker"].tolist() == names


def test_word_and_markdown_transcripts_read_as_plain_ones():
    document = docx.Document()
    for line in transcript("{name}  {n}:05\n{text}\n").splitlines():
        document.add_paragraph(line)
    for corpus in (one("a.docx", saved(document)), one("a.md", transcript("**{name}:** {text}\n\n"))):
        assert corpus.texts == TURNS
        assert corpus.labels == [["Jo Hart"], ["Sam Reed"]] * 4
    assert len(one("a.txt", transcript("{name}: {text}\n"), split="none")) == 1


@pytest.mark.parametrize(
    "text",
    [
        transcript("{name}: {text}\n", ("Title", "Abstract")),
        transcript("{name}: {text}\n", ("Pros", "Cons")),
        transcript("{name}：“{text}”\n", ("宝玉", "黛玉")),
        transcript("{name}：{text}\n", ("优点", "缺点"), CHINESE * 2),
        transcript("2024-01-0{n} 10:00:00 - {name}: {text}\n", ("INFO", "ERROR")),
        transcript("Then {name} said: {text}\n"),
        "".join(f"Director: Ann Lee\nStarring: Jo Hart\n{x}\n\n" for x in ASKED),
        transcript("{name}: {text}\n", ("Myth", "Fact")),
        "".join(f"Venue: Hall {n}\nTeaser: {x}\nTickets: {n} pounds\n\n" for n, x in enumerate(ASKED)),
        transcript("{name}: {text}\n\nMore.\n\n", ("Offence", "Defence"), [*ENGLISH * 3, ASKED[0]]),
        " ".join(ENGLISH * 5) + "\n" + transcript("{name}: {text}\n"),
        "15:30\nItaly - Sweden\n20:00\nCanada - Norway\n" * 4,
    ],
)
def test_other_lines_with_colons_are_no_conversation(text):
    assert "speaker" not in one("a.txt", text).columns


@pytest.mark.parametrize(
    ("opening", "own"),
    [
        ("13/03/2026, 09:0{n} - ", "<Media omitted>"),
        ("[3/13/26, 1:0{n}:07\u202fPM] ", "\u200eimage omitted"),
        ("13.03.26, 09:0{n} - ", "<Medien ausgeschlossen>"),
        ("[2026/3/13 下午1:0{n}:07] ", "\u200e图像已忽略"),
        ("2026-03-13 09:0{n} - ", "This message was deleted"),
    ],
)
def test_a_chat_has_a_document_for_each_message(opening, own):
    said = [*ENGLISH, "Two lines:\nthe second <This message was edited>", own]
    text = opening.format(n=0) + "Messages and calls are end-to-end encrypted.\n"
    corpus = one("chat.txt", text + transcript(opening + "{name}: {text}\n", ("mum 🌻", "+44 77 123"), said))
    assert corpus.texts == [*ENGLISH, "Two lines:\nthe second"]
    assert list(corpus.label_rows) == ["mum 🌻", "+44 77 123"]
    assert set(corpus.dates.astype(str)) == {"2026-03-13"}
    assert dict(corpus.notes[-1].values) == {"count": 2}
    assert not interviewers(corpus)


def test_the_same_role_in_two_files_is_two_people_and_a_name_is_one():
    def talks(*names):
        return read_uploads([(f"{x}.txt", transcript("{name}: {text}\n", names).encode()) for x in "ab"])

    assert list(talks("Q", "A").label_rows) == ["Q", "A (a)", "A (b)"]
    assert len(set(talks("Q", "A").sources)) == 3
    assert len(set(talks("Q", "Sam").sources)) == 2
    later = one("c.txt", transcript("{name}: {text}\n", ("Q", "A"), [f"{x} Yes." for x in TURNS]))
    last = one("d.txt", transcript("{name}: {text}\n", ("Q", "A"), [f"{x} No." for x in TURNS]))
    grown = with_batch(with_batch(talks("Q", "A"), later, 1, {}), last, 2, {})
    assert list(grown.label_rows) == ["Q", "A (a)", "A (b)", "A (c)", "A (d)"]
    assert len(set(grown.sources)) == 5


def test_an_introduction_is_kept_and_one_interview_among_many_articles_stays_whole():
    talk = transcript("{name}: {text}\n")
    assert one("a.txt", " ".join(ENGLISH * 3) + "\n" + talk * 9).texts[0] == " ".join(ENGLISH * 3)
    articles = [(f"{n}.txt", f"{ENGLISH[0]} {n}".encode()) for n in range(60)]
    assert len(read_uploads([*articles, ("talk.txt", talk.encode())])) == 61


def test_an_interviewer_who_is_left_out_still_stands_beside_the_answer():
    corpus = one("a.txt", transcript("{name}: {text}\n"))
    answers = tv.refine(corpus, tv.Refinement(filters=[tv.Filter("speaker", ["Jo Hart"], exclude=True)]))
    assert answers.texts == ENGLISH
    assert neighbours(answers, 1, -1) == [("Sam Reed", ENGLISH[0]), ("Jo Hart", ASKED[1])]
    assert neighbours(answers, 3, 1) == []
    assert positions(answers)[1].tolist() == [2, 4, 6, 8]


@pytest.mark.parametrize(
    "heading", ["CHAPTER {n}.\nThe Crossing", "Chapter {n}\n\nThe Crossing", "第{n}回 渡河 The Crossing"]
)
def test_a_book_has_chapters_and_no_licence(heading):
    contents = "\n".join(" ".join(heading.format(n=n).split()) for n in (1, 2, 3))
    body = "".join(f"\n\n{heading.format(n=n)}\n\n{ENGLISH[n]}\n\n{ENGLISH[0]}" for n in (1, 2, 3))
    corpus = one(
        "book.txt",
        "This eBook is for the use of anyone.\n\n*** START OF THE PROJECT GUTENBERG EBOOK A FLIGHT ***\n\n"
        f"Contents\n\n{contents}{body}\n\n*** END OF THE PROJECT GUTENBERG EBOOK A FLIGHT ***\n\nLicence.",
    )
    assert corpus.texts == [ENGLISH[n] for n in (1, 0, 2, 0, 3, 0)]
    assert corpus.column("heading")[2] == " ".join(heading.format(n=2).split())
    assert (positions(corpus)[0], positions(corpus)[1].tolist()) == ("chapter", [1, 1, 2, 2, 3, 3])
    assert corpus.sources.tolist() == [0, 0, 1, 1, 2, 2]
    assert keys(corpus.notes) == ["licence"]


def test_the_chapters_of_two_books_are_not_pooled(tmp_path):
    for name in ("a.txt", "b.txt"):
        chapters = (f"Chapter {n}\n\n{ENGLISH[n]}\n\n{ENGLISH[0]}\n\n" for n in (1, 2, 3))
        (tmp_path / name).write_text("".join(chapters))
    assert positions(tv.read(tmp_path / "a.txt", split="paragraph"))[0] == "chapter"
    assert positions(tv.read(tmp_path, split="paragraph")) is None


def epub(chapters, **more):
    names = [f"c{n}.xhtml" for n in range(len(chapters))]
    items = "".join(f'<item id="{x}" href="{x}" media-type="application/xhtml+xml"/>' for x in names)
    spine = "".join(f'<itemref idref="{x}"/>' for x in names)
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><body>{}</body></html>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
            '<rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
            "a.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{name: page.format(x) for name, x in zip(names, chapters, strict=True)},
            **more,
        }
    )


def test_an_epub_has_its_own_chapters_no_ruby_and_names_what_is_encrypted():
    ruby = "<ruby>小<rp>(</rp><rt>xiǎo</rt><rp>)</rp></ruby>" + CHINESE[0][1:]
    chapters = [f"<h1>{x}</h1><p>{y}</p>" for x, y in zip("春夏秋", [ruby, *CHINESE[1:]], strict=True)]
    locked = {
        "c3.xhtml": bytes(range(256)),
        "META-INF/encryption.xml": '<encryption><CipherReference URI="c3.xhtml"/></encryption>',
    }
    corpus = one("a.epub", epub([*chapters, ""], **locked))
    assert corpus.texts == CHINESE
    assert corpus.column("heading").tolist() == list("春夏秋")
    assert keys(corpus.notes) == ["locked_chapters"]
