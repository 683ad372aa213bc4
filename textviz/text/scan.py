"""Finds and numbers the tokens in an array of code points, with no Python string for each.

A token is a word, a run of one symbol, a line end, an address, a stretch of encoded data or a document's end.
Every array ends in END, so the kernels look ahead without checking bounds.
"""

import numpy as np

from textviz.jit import Array, compiled, subroutine
from textviz.text.characters import (
    ADDRESS,
    DATA,
    DIGIT,
    END,
    HAN,
    LEADING_DOT,
    LETTER,
    PAST_UNICODE,
    SKIPPED,
    SPACE,
    SYMBOL,
)
from textviz.text.clean import TAIL

_DOT, _COMMA, _HYPHEN, _APOSTROPHE, _UNDERSCORE, _AMPERSAND, _PLUS, _SHARP, _AT, _COLON, _SLASH, _W = map(
    ord, ".,-'_&+#@:/w"
)
_IN_NAME, _IN_URL, _PARTS_WORDS = 1, 2, 4
_ASCII = np.array(
    [
        _IN_NAME * (x.isalnum() or x in "._+-%=$")
        + _IN_URL * (" " < x < "\x7f" and x not in "<>\"'(),;[]")
        + _PARTS_WORDS * (x in ',;!?()"\n\x03')
        for x in map(chr, range(129))  # the last stands for all that is not ASCII
    ],
    np.uint8,
)
_BEFORE_SHARP = (ord("c"), ord("f"))
_CAPITALS, _SMALL, _LONGEST_ACRONYM = 1, 2, 6
_SENTENCE_ENDS = (*map(ord, ".!?。"), END)
_SENTENCE_REACH = 20  # tokens
_TAIL, _S = ord(TAIL), ord("s")
_LONGEST_NAME = 100
_SHORTEST_DATA = 40


@compiled
def fold(raw: Array, folded: Array, kind: Array, codes: Array, kinds: Array, places: Array) -> int:
    """Fills the last three with the characters that are not skipped, and returns their number."""
    n = 0
    for i in range(len(raw)):
        code = folded[raw[i]]
        codes[n], kinds[n], places[n] = code, kind[code], i
        n += kind[code] != SKIPPED
    return n


@subroutine
def _is(code: int, flag: int) -> bool:
    return _ASCII[min(code, 128)] & flag != 0


@subroutine
def _address_end(codes: Array, start: int) -> int:
    """Where the mail or web address that begins at `start` ends; 0 if it is none."""
    i, dots, last_dot = start, 0, start
    while _is(codes[i], _IN_NAME) and i - start < _LONGEST_NAME:
        if codes[i] == _DOT and 97 <= codes[i + 1] <= 122:
            dots, last_dot = dots + 1, i
        i += 1
    if codes[i] == _AT and _is(codes[i + 1], _IN_NAME):
        i += 1
        while _is(codes[i], _IN_NAME):
            i += 1
        return i
    suffix = i - last_dot - 1 - (codes[i - 1] == _DOT)
    host = dots > 0 and 2 <= suffix <= 3 and (dots > 1 or codes[i] == _SLASH)
    www = i - start > 4 and codes[start] | 32 == codes[start + 1] | 32 == _W and codes[start + 3] == _DOT
    if host or www or (codes[i] == _COLON and codes[i + 1] == _SLASH and codes[i + 2] == _SLASH):
        while _is(codes[i], _IN_URL):
            i += 1
        return i
    return 0


@subroutine
def _is_data(codes: Array, start: int, end: int) -> bool:
    """Base64, uuencode and hashes: under 40% of the characters lie in runs of three letters of one case."""
    wordlike, run, case, plain = 0, 0, 0, 0
    for i in range(start, end):
        now = codes[i] // 32 if 97 <= codes[i] | 32 <= 122 else 0
        run = run + 1 if now == case else 1
        case = now
        if case and run >= 3:
            wordlike += 3 if run == 3 else 1
        plain += codes[i] == _COMMA or codes[i] == codes[i - 1] == _HYPHEN
    return wordlike * 5 < (end - start) * 2 and plain * 5 < end - start


@subroutine
def _word_end(codes: Array, kinds: Array, start: int) -> int:
    """Runs of letters and digits, joined as in don't, U.S, 3.14, AT&T, max_size, Wi-Fi and COVID-19."""
    i = part = start
    while True:
        while LETTER <= kinds[i] <= DIGIT:
            i += 1
        mark = codes[i]
        if mark == _PLUS and codes[i + 1] == _PLUS and kinds[i - 1] == LETTER:
            return i + 2
        if mark == _SHARP and i - start == 1 and codes[start] | 32 in _BEFORE_SHARP:
            return i + 1
        if kinds[i] != SYMBOL or mark == END or not LETTER <= kinds[i + 1] <= DIGIT:
            return i
        j = i + 1
        while LETTER <= kinds[j] <= DIGIT:
            j += 1
        before, after = i - part, j - i - 1
        letters = kinds[i - 1] == kinds[i + 1] == LETTER
        digits = kinds[i - 1] == kinds[i + 1] == DIGIT
        if mark == _HYPHEN:  # two whole words, as in boundary-layer, stay two
            joined = kinds[start] == LETTER and (min(before, after) <= 2 or not letters)
        elif mark == _DOT:
            joined = digits or (letters and before == after == 1)
        elif mark == _COMMA:
            joined = digits and after == 3
        elif mark == _AMPERSAND:
            joined = letters and max(before, after) <= 2
        else:
            joined = mark == _UNDERSCORE or (mark == _APOSTROPHE and letters)
        if not joined:
            return i
        part, i = i + 1, j


@subroutine
def _chunk_end(codes: Array, kinds: Array, end: int) -> int:
    """In segmented text a word runs on to a space or a clause's end, less any symbols at its own end."""
    i = end
    while kinds[i] != SPACE and not _is(codes[i], _PARTS_WORDS) and not 0x3001 <= codes[i] <= 0x3002:
        i += 1
        if kinds[i - 1] != SYMBOL:
            end = i
    return end


@compiled
def scan(codes: Array, kinds: Array, han_words: Array, segmented: bool, starts: Array, ends: Array) -> int:
    """Fills `starts` and `ends`, and returns the number of tokens.

    `han_words` gives, where a Chinese word begins, its length; a negative length makes words overlap.
    The first code of an address or of data is overwritten with ADDRESS or DATA.
    """
    n = i = unspaced = 0
    past_data = -3
    while i < len(codes):
        kind, code, end, overlaps = kinds[np.uint64(i)], codes[np.uint64(i)], i + 1, False
        if kind == SPACE:
            i += 1
            continue
        if kind == LETTER:
            while kinds[np.uint64(end)] == LETTER:
                end += 1
            if kinds[end] == SPACE and end - i < _SHORTEST_DATA and not segmented:  # as most words are
                starts[n], ends[n] = i, end
                n, i = n + 1, end + 1
                continue
        data = False
        if i >= unspaced:
            unspaced = i
            while 32 < codes[unspaced] < 127:
                unspaced += 1
            next_line = i <= past_data + 2 and codes[i - 1] == 10  # may look like words by chance
            data = unspaced - i >= _SHORTEST_DATA and (next_line or _is_data(codes, i, unspaced))
        if data:
            codes[i], end, past_data = DATA, unspaced, unspaced
        elif kind == SYMBOL:
            while code > 32 and codes[end] == code:
                end += 1
            if code == _DOT and end == i + 1 and kinds[end] == LETTER:
                codes[i] = LEADING_DOT  # so that ".NET" is not found in "the end. Net"
        else:
            address = 0
            if kind != HAN:
                end = _word_end(codes, kinds, i)
                if end + 1 < unspaced:
                    address = _address_end(codes, i)
            if address:
                codes[i], end = ADDRESS, address
            elif segmented:
                end = _chunk_end(codes, kinds, end)
            elif len(han_words):
                end, overlaps = max(end, i + abs(han_words[i])), han_words[i] < 0
        starts[n], ends[n] = i, end
        n += 1
        i = i + 1 if overlaps else end
    return n


@compiled
def locate(raw: Array, origin: Array, starts: Array, ends: Array, places: Array) -> None:
    """Fills `places` with each token's start in its own document as written, and its width there."""
    doc_start = 0
    for token in range(len(starts)):
        start, end = origin[starts[token]], origin[ends[token] - 1] + 1
        while end < len(raw) and raw[end] == _TAIL:
            end += 1
        places[0, token], places[1, token] = start - doc_start, end - start
        if raw[start] == PAST_UNICODE:
            doc_start = start + 1


@subroutine
def _case(codes: Array, start: int, end: int) -> int:
    """_CAPITALS for a word such as WHO, WHO's or I; _SMALL for any other word; 0 for what is no word."""
    if end - start > 3 and codes[end - 2] == _APOSTROPHE and codes[end - 1] == _S:
        end -= 2
    case = 0
    for i in range(start, end):
        if 97 <= codes[i] <= 122 or codes[i] >= 0x3400:
            return _SMALL
        if 65 <= codes[i] <= 90:
            case = _CAPITALS
    return case


@subroutine
def _is_shouted(codes: Array, starts: Array, ends: Array, token: int) -> bool:
    """Whether a word in capitals is in a run of three, or in a sentence of several with no small letter."""
    run, alone, has_small = 1, True, False
    for step in (-1, 1):
        in_run = True
        for at in range(token + step, token + step * _SENTENCE_REACH, step):
            if at < 0 or run >= 3 or codes[starts[at]] in _SENTENCE_ENDS:
                break
            case = _case(codes, starts[at], np.int64(ends[at]))
            if case == _SMALL:
                has_small = True
                break
            alone &= case != _CAPITALS
            in_run &= case == _CAPITALS
            run += in_run
    return run >= 3 or not (alone or has_small)


@compiled
def number(
    codes: Array, kinds: Array, starts: Array, ends: Array, slots: Array, ids: Array, hashes: Array,
    counts: Array, spelling: Array,
) -> tuple[int, int]:  # fmt: skip
    """Gives equal tokens one number in `ids`, by a 64-bit hash of their small letters.

    A short word in capitals may be an acronym, unless it is shouted. It keeps them, and its hash differs
    in the lowest bit.

    For each number, fills its hash, how often it began with a small and a capital letter, and its spelling
    followed by a space. Returns how many numbers and how much of `spelling` were used.
    `slots` is an empty hash table.
    """
    n_forms = n_spelled = 0
    mask = (len(slots) - 1) & 0x7FFFFFFF
    for token in range(len(starts)):
        start = starts[token]
        end = start + 1 if kinds[start] == SYMBOL or codes[start] <= DATA else np.int64(ends[token])
        value, n_capitals = np.uint64(0xCBF29CE484222325), 0
        for i in range(start, np.uint32(end)):
            is_capital = (codes[i] >= 65) & (codes[i] <= 90)
            code, n_capitals = codes[i] + 32 * is_capital, n_capitals + is_capital
            value = (value ^ np.uint64(code)) * np.uint64(0x9E3779B97F4A7C15)
            value ^= value >> np.uint64(32)
        acronym = n_capitals > 1 and end - start <= _LONGEST_ACRONYM and 65 <= codes[start] <= 90
        acronym = (
            acronym and _case(codes, start, end) == _CAPITALS and not _is_shouted(codes, starts, ends, token)
        )
        value ^= np.uint64(acronym)
        slot = np.int64(value >> np.uint64(8)) & mask
        while slots[slot] and hashes[slots[slot] - 1] != value:
            slot = (slot + 1) & mask
        if not slots[slot]:
            hashes[n_forms] = value
            n_forms += 1
            slots[slot] = n_forms
            for i in range(start, end):
                spelling[n_spelled] = codes[i] + 32 * (65 <= codes[i] <= 90 and not acronym)
                n_spelled += 1
            spelling[n_spelled] = 32
            n_spelled += 1
        ids[token] = slots[slot] - 1
        counts[ids[token], np.int64((codes[start] >= 65) & (codes[start] <= 90))] += 1
    return n_forms, n_spelled
