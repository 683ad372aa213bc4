"""Mail, by the email package, and the subtitles or transcripts of recordings."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from textviz import progress
from textviz.ingest.columns import Columns
from textviz.ingest.decode import decoded, without_entities, without_surrogates
from textviz.ingest.formats.file import File, tabulate
from textviz.ingest.formats.markup import text_of_html
from textviz.ingest.formats.transcripts import turn_table
from textviz.ingest.sentences import ends_sentence, glue

# The line before each message of a mailbox, and a header below it.
_MAILBOX = re.compile(
    rb"(?m)^From (?:\S* .{,60}\d\d:\d\d.{,30}"
    rb"|(?:\S+@\S+|-|MAILER-DAEMON|nobody)(?: .{,30}\d)? *)\n(?=[\w-]+:)"
)
_MAIL = re.compile(rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:MIME-Version|Received|Return-Path|Message-ID):")
# Mail programs name the older standard, and write its successor.
_CHARSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "ks_c_5601-1987": "cp949"}
_CHARSETS |= dict.fromkeys(("iso-8859-1", "latin1", "latin-1", "iso8859-1"), "cp1252")
_CHARSETS |= dict.fromkeys(("shift_jis", "shift-jis", "sjis", "x-sjis", "windows-31j"), "cp932")
_CHARSETS |= {"euc-kr": "cp949", "iso-8859-9": "cp1254", "tis-620": "cp874", "x-gbk": "gb18030"}

_CUE = re.compile(r"\s*((?:\d+:)?\d+:\d+)[.,]\d+(?: *--> *\d.*|,\d+:\d+:\d+\.\d+)")  # the last is SBV's
_VOICE = re.compile(r"<v(?:\.\S*)?\s([^<>]*)>")
_NAMED = re.compile(r"(?:>> ?|- ?)?(\()?(?P<name>[^\W\d][^:：。，!?]{,39})(?(1)\)$|(?:: |：))")  # or "(Name)"
_STYLING = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_PASSAGE = 300  # characters; a recording with no speakers is cut at the next end of a sentence


def is_mail(data: bytes) -> bool:
    """Whether `data` opens as a message or a mailbox does."""
    return bool(_MAILBOX.match(data[:1000].lstrip(b"\xef\xbb\xbf\r\n")) or _MAIL.match(data[:20_000]))


def _decoded(data: bytes, charset: str | None) -> str:
    if charset not in (None, "unknown-8bit", "us-ascii"):
        with suppress(LookupError, ValueError):  # no such charset, so it is as good as unnamed
            return without_surrogates(data.decode(_CHARSETS.get(charset, charset), "replace"))
    return data.decode() if data.isascii() else decoded(data)


def _header(message: Message, name: str) -> str:
    try:
        parts = decode_header(message.get(name, ""))
    except HeaderParseError:
        parts = [(str(message[name]), None)]
    return " ".join("".join(x if isinstance(x, str) else _decoded(x, code) for x, code in parts).split())


def _body(part: Message) -> str:
    """Of alternatives the first with any text, which is the plain one. Attachments are left out."""
    if transfer := part["Content-Transfer-Encoding"]:
        part.replace_header("Content-Transfer-Encoding", str(transfer).strip())  # or it is not decoded
    content = part.get_payload() if part.is_multipart() else part.get_payload(decode=True)
    if part.get_content_disposition() == "attachment":
        return ""
    if isinstance(content, list):
        texts = [text for inner in content if isinstance(inner, Message) and (text := _body(inner))]
        return "\n\n".join(texts[:1] if part.get_content_subtype() in ("alternative", "related") else texts)
    if not isinstance(content, bytes) or part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    text = _decoded(content, part.get_content_charset()).replace("\r\n", "\n")
    if str(part.get_param("format")).lower() == "flowed":  # a space at a line's end joins the next to it
        space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(
            r"(?m)^(?!-- $)(>*+)(?:.* \n\1(?![>\n]) ?)+", lambda x: re.sub(r" \n>* ?", space, x[0]), text
        )
    return text_of_html(text) if part.get_content_subtype() == "html" else text.strip()


def _message(data: bytes) -> dict[str, str]:
    message = message_from_bytes(data)
    row = {name: _header(message, name) for name in ("subject", "date", "from", "to")}
    with suppress(ValueError, OverflowError):  # then it stays as written
        row["date"] = parsedate_to_datetime(row["date"]).isoformat(" ")
    return {"text": _body(message), **row, "labels": _header(message, "X-Gmail-Labels").replace(",", "; ")}


def read_mail(file: File) -> Columns:
    """A row for each message of `file`. A web page that was saved as a message is prose."""
    data = file.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    parts = _MAILBOX.split(re.sub(rb"\r\n?|(?<==) +\r?\n", b"\n", data))  # spaces would undo a soft line end
    file.facts["format"] = "mbox" if len(parts) > 1 else "EML"
    if len(parts) > 1:
        parts = [part.replace(b"\n>From ", b"\nFrom ") for part in parts if part]
    rows: list[dict[str, str]] = []
    for part in parts:
        progress.report(len(rows) / len(parts))
        rows.append(_message(part))
    if garbled := sum("\ufffd" in row["text"] for row in rows):
        file.tell("ingest.garbled_messages", count=garbled)
    if file.suffix in ("mht", "mhtml", "doc"):
        file.facts["format"] = "MHTML"
        return file.prose(rows[0]["text"], rows[0]["subject"])
    return tabulate(rows)


def is_subtitles(opening: str) -> bool:
    """Whether a file's `opening` is that of WebVTT, SubRip or SBV."""
    return opening.startswith("WEBVTT") or any(map(_CUE.fullmatch, opening[:200].split("\n")[:3]))


def _spoken(file: File) -> Iterator[tuple[str, str, str]]:
    """Each line of each cue: its time, the voice that is marked for it, and its words."""
    time = voice = last = ""
    for line in file.lines():
        if cue := _CUE.fullmatch(line.rstrip()):
            time, voice, said = cue[1], "", False
        elif not line.strip():
            time = time if time and not said and line != "\n" else ""
        elif time:
            said, voice = True, " ".join(found[1].split()) if (found := _VOICE.search(line)) else voice
            words = " ".join(without_entities(_STYLING.sub("", line)).split())
            if words and (words != last or voice):  # automatic captions repeat each line as it scrolls
                yield time, voice, (last := words)


def read_subtitles(file: File) -> Columns:
    """A row for each speaker's turn in `file`, or for each passage where no speaker is named."""
    others = "SubRip" if "-->" in file.opening[:1000] else "SBV"
    file.facts["format"] = "WebVTT" if file.opening.lstrip().startswith("WEBVTT") else others
    lines = list(_spoken(file))
    names = Counter(
        found["name"] for _, voice, words in lines if not voice and (found := _NAMED.match(words))
    )
    named = names.total() >= len(lines) / 4  # otherwise those are sentences with a colon
    turns: list[tuple[str, str, list[str]]] = []
    length = 0
    for time, voice, words in lines:
        if named and not voice and (found := _NAMED.match(words)):
            name = found["name"]
            if names[name] > 1 or name == name.title() or name.isupper():
                voice, words = name, words[found.end() :].strip()
        if not turns or voice:
            new = not turns or voice != turns[-1][0]
        else:
            full = length > 2 * _PASSAGE or (length > _PASSAGE and ends_sentence(turns[-1][2][-1]))
            new = not turns[-1][0] and (full or words.startswith(">>"))
        if new:
            turns.append((voice, time, [words.removeprefix(">>").strip()]))
        elif words:
            turns[-1][2].extend([glue(turns[-1][2][-1], words), words])
        length = len(words) if new else length + len(words)
    return turn_table(
        [{"text": "".join(parts).strip(), "speaker": voice, "start": time} for voice, time, parts in turns]
    )
