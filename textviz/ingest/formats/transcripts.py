"""Interviews, meetings and chats in which each turn begins with its speaker's name."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from textviz.ingest import sentences
from textviz.ingest.columns import Columns, is_column_name
from textviz.ingest.exports import catalogue
from textviz.ingest.formats.file import File, tabulate

_PARTS = {
    "NAME": r"(?P<speaker>[^\W\d][^\n:：，。;；!?！？\"“\[\]]{,39}?)",
    "START": r"(?P<start>\d\d?:\d\d(?::\d\d)?)(?:[.,]\d+)?",
    "DATE": r"(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4},? (?:[上下凌早中晚][午晨上] ?)?\d\d?[:.]\d\d(?::\d\d)?"
    r"(?:\s?[AaPp]\.?\s?[Mm]\.?)?)",
}
_UNSEEN = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202c\ufeff"))
_FEWEST_TURNS, _OPENING = 4, 50_000  # it must have so many turns within so many characters
_LONGEST_HEADER = 500  # characters; more before the first turn is an introduction, and is kept
_LONGEST_TURN = 2_000  # characters on average; past it, only a role or a time shows that these are turns


def _is(kind: str, text: str) -> bool:
    return bool(re.fullmatch(catalogue()["transcripts"][kind], text, re.IGNORECASE))


def is_interviewer(speaker: str) -> bool:
    """Whether `speaker` is such as "Interviewer" or "Q"."""
    return _is("interviewer", speaker)


def is_role(speaker: str) -> bool:
    """Whether `speaker` is such as "A" or "Speaker 2", who is somebody else in the next file."""
    return _is("role", speaker)


def _is_name(name: str) -> bool:
    words = name.split() or ["?"]
    capitals = all(not word[0].islower() for word in (words[0], words[-1]))
    return len(words) <= 4 and capitals and not is_column_name(name) and not _is("not_a_name", name)


def _with_ends(heads: list[re.Match[str]], text: str) -> Iterator[tuple[re.Match[str], int]]:
    return zip(heads, [*(x.start() for x in heads[1:]), len(text)], strict=True)


def _is_talk(heads: list[re.Match[str]], text: str) -> bool:
    """Whether names without a role or a time are speakers, and not fields or headings that recur.

    People say sentences and ask questions, and three or more never keep to one order for long, as fields do.
    """
    turns = [text[head.end() : end].strip() for head, end in _with_ends(heads, text)]
    names = [head["speaker"] for head in heads]
    in_one_order = 2 < len(set(names)) == len(set(pairwise(names))) and min(Counter(names).values()) > 2
    are_brief = sum(len(sentences.PARAGRAPH_END.findall(turn)) for turn in turns) < len(turns) / 4
    asks = sum(turn.endswith(("?", "？")) for turn in turns) > len(turns) / (20 if are_brief else 8)
    are_sentences = sum(any(map(sentences.ends_sentence, x.split("\n"))) for x in turns) > len(turns) / 2
    return asks and are_sentences and not in_one_order and len(text) < _LONGEST_TURN * len(turns)


def _heads(text: str, form: str) -> list[re.Match[str]]:
    """The openings of turns in the `form`; none unless they make a conversation of all the `text`."""
    for name, part in _PARTS.items():
        form = form.replace(name, part)
    found = list(re.finditer(rf"(?m)^[ \t\u3000]*{form}", text))
    if len(found) < _FEWEST_TURNS:
        return []
    counts = Counter(head["speaker"] for head in found)
    if "date" in found[0].groupdict():  # a chat's members call themselves anything; a log's levels are none
        named = [name for name in counts if name and not _is("not_a_name", name)]
        return found if 1 < len(named) < len(found) / 2 and found[0].start() < 1000 else []
    roles = {name for name in counts if is_role(name) or is_interviewer(name)}
    timed, dense = "start" in found[0].groupdict(), len(found) > 0.9 * len(re.findall(r"\S.*", text))
    # Where words before a colon occur only once, they are a speaker only if they look like a name.
    speakers = roles | {
        name for name, n in counts.items() if _is_name(name) and (n > 1 or timed or dense or name.istitle())
    }
    found = [head for head in found if head["speaker"] in speakers]
    usual = [head for head in found if counts[head["speaker"]] > 1 or head["speaker"] in roles]
    if len(usual) < max(_FEWEST_TURNS, 0.7 * len(found)) or usual[0].start() > max(1500, len(text) / 5):
        return []
    before, last = found[0].start(), len(text) - found[-1].start()
    if before > max(_LONGEST_HEADER, len(text) / 2) or last > max(_LONGEST_TURN, 0.75 * len(text)):
        return []  # an article that quotes an exchange
    if timed:  # in a timetable, the times start again and again
        times = [head["start"].zfill(8) for head in found]
        if sum(later < earlier for earlier, later in pairwise(times)) > len(times) / 5:
            return []
    elif len({head["speaker"] for head in usual}) < 2 or not (
        sum(counts[name] for name in roles) > len(found) / 5 or _is_talk(found, text)
    ):
        return []
    return [head for head in found if timed or dense or head.start() >= usual[0].start()]


def turn_heads(text: str) -> list[re.Match[str]]:
    """The opening of each turn, if `text` is a transcript."""
    if text.count("\n") < _FEWEST_TURNS - 1:
        return []
    text = text.replace("\xa0", " ")
    forms = (form for form in catalogue()["transcripts"]["forms"] if _heads(text[:_OPENING], form))
    return next(filter(None, (_heads(text, form) for form in forms)), [])


def turn_table(turns: Sequence[dict[str, str]]) -> Columns:
    """The columns of `turns`, each of which has a text and a speaker."""
    return tabulate({**turn, "position": str(number)} for number, turn in enumerate(turns, 1))


def read_transcript(file: File, text: str) -> Columns | None:
    """A row for each turn in `text`, which is that of `file`. None if it is no transcript."""
    if not (heads := turn_heads(text)):
        return None
    turns, n_own = [], 0
    for head, end in _with_ends(heads, text):
        said = re.sub(catalogue()["transcripts"]["marks"], "", text[head.end() : end]).strip()
        if said.count("\n") > 1 and sentences.is_wrapped(said.split("\n")):
            said = "\n".join(sentences.paragraphs(said.split("\n")))
        cells = {name: x.translate(_UNSEEN).strip(" ~\u202f") for name, x in head.groupdict("").items()}
        if "date" in cells and (not (said and cells["speaker"]) or _is("app_line", said)):
            n_own += 1
        elif said:
            turns.append({"text": said.translate(_UNSEEN), "speaker": ""} | cells)
    if len(above := text[: heads[0].start()].strip()) > _LONGEST_HEADER:
        turns.insert(0, {"text": above, "speaker": ""})
    elif above:
        file.tell("ingest.above_turns", example=" ".join(above.split())[:60])
    if n_own:
        file.tell("ingest.app_lines", count=n_own)
    return turn_table(turns)
