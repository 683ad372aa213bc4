"""What each code point is and what it is folded to: plain widths (NFKC), small letters, simplified script."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import opencc

from textviz.han import HAN_BLOCKS
from textviz.text.clean import TAIL
from textviz.text.wordlists import packaged

SPACE, SKIPPED, SYMBOL, LETTER, DIGIT, HAN = range(6)
# Control characters are folded to spaces, which frees their codes to stand for these.
ADDRESS, DATA, END, LEADING_DOT = 1, 2, 3, 4
FIRST_HAN, PAST_HAN = 0x4E00, 0x9FD6  # the characters that jieba knows
PAST_UNICODE = 0x110000  # marks the end of a document before folding, as no text can hold it

_CASED_OR_COMPATIBLE = (
    (0x80, 0x3200), (0xA640, 0xABC0), (0xF900, 0x10000), (0x1D400, 0x1D800), (0x2F800, 0x2FA1E),
)  # fmt: skip
_WITH_ZHU = frozenset(packaged("with_zhu"))
_ALIKE = {"'": "’ʼ", "-": "‐‑", "·": "•‧・･", "\n": "\x0c\x85\u2028\u2029"}
NUMERALS = "零〇一二两三四五六七八九十百千万亿几"
_MEASURES = "[个年月日号天次位名条款项章节种元块岁点家件人只本张份届期批倍成周]|分钟|小时|个月"
is_number = re.compile(
    rf"\d[\d.,_]*(?:s|st|nd|rd|th)?|第?[{NUMERALS}]+[多余]?(?:{_MEASURES})?|百分之[{NUMERALS}]+"
    r"|[多余万亿][万亿]?[元个名人家]"
    r"|(?:(?:xx++|yyy++|zz++)\d*+-?)+"  # the letters of the unknown, which mask a number or a name
).fullmatch


class Characters(NamedTuple):
    """Tables by code point. ASCII capitals are kept, since the scanner uses them."""

    folded: np.ndarray
    kind: np.ndarray


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def string(codes: np.ndarray) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


@cache
def characters() -> Characters:
    folded = np.arange(PAST_UNICODE + 1, dtype=np.uint32)
    kind = np.full(len(folded), SYMBOL, np.uint8)
    written = folded[:0x20000].view("U1")
    kind[:0x20000][np.strings.isalpha(written)] = LETTER
    kind[:0x20000][np.strings.isdecimal(written)] = DIGIT
    kind[:0x20000][np.strings.isspace(written)] = SPACE
    kind[:32] = kind[0x7F:0xA0] = kind[0xD800:0xE000] = kind[0xFFFD] = SPACE
    for first, last in HAN_BLOCKS:
        kind[first : last + 1] = HAN
    for code in (code for start, end in _CASED_OR_COMPATIBLE for code in range(start, end)):
        category = unicodedata.category(chr(code))
        if category == "Cf" or 0xFE00 <= code <= 0xFE0F:
            kind[code] = SKIPPED
        elif category[0] == "M":  # an accent belongs to its letter
            kind[code] = LETTER
        elif category != "No":  # a footnote's ² or a list's ① is no part of a word
            plain = unicodedata.normalize("NFKC", chr(code))
            plain = plain if plain.isascii() else plain.lower()
            folded[code] = ord(plain) if len(plain) == 1 else code
    for plain, others in _ALIKE.items():
        folded[code_points(others + plain)] = ord(plain)
    kind[ord(TAIL)] = SKIPPED
    kind[[ord("\n"), END]] = SYMBOL
    controls = np.flatnonzero(kind[folded] == SPACE)
    folded[controls] = folded[END] = ord(" ")
    folded[PAST_UNICODE] = END
    return Characters(folded, kind)


@cache
def _converter() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def taiwan_zhe(codes: np.ndarray) -> list[int]:
    """The places where 著 stands for 着, as it does in Taiwan. OpenCC's tw2s would also rewrite 土著."""
    around = ((i, string(codes[max(i - 1, 0) : i + 2])) for i in np.flatnonzero(codes == ord("著")).tolist())
    return [i for i, text in around if not {text[:2], text[-2:]} & _WITH_ZHU]


def simplified(text: str) -> str:
    """By phrase, as 乾 is 干 in 乾燥 but stays in 乾隆. The length is kept."""
    text = _converter().convert(text)
    if "著" in text:
        codes = code_points(text).copy()
        codes[taiwan_zhe(codes)] = ord("着")
        text = string(codes)
    return text


@cache
def traditional() -> np.ndarray:
    """By code point: whether a character has a simplified form."""
    codes = np.concatenate([np.arange(a, b + 1, dtype=np.uint32) for a, b in HAN_BLOCKS[1:3]])
    apart = np.column_stack([codes, np.full_like(codes, ord(" "))]).ravel()
    changed = np.zeros(PAST_UNICODE, bool)
    changed[codes] = code_points(_converter().convert(string(apart)))[::2] != codes
    return changed


def fold(word: str, *, simplify: bool = True) -> str:
    """A typed word as tables show it. `simplify` is False for Japanese."""
    codes = characters().folded[code_points(word)]
    plain = string(codes[characters().kind[codes] != SKIPPED])
    return " ".join((simplified(plain) if simplify and not plain.isascii() else plain).lower().split())
