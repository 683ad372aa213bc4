"""Guesses which columns hold the text, the labels, the date and the id, from their names and contents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from statistics import fmean

import numpy as np

from textviz.han import HAN_RANGES, width
from textviz.ingest.cells import guess_separator, is_non_answer, labels_in
from textviz.ingest.dates import parse_dates

Columns = dict[str, list[str]]
LETTER = re.compile(r"[^\W\d_]")
_CODE = re.compile(r"(?=.*[\d/@])[!-~]+$")  # an address or an identifier: no prose, however long
_SAMPLE = 500
_FEW_GROUPS = 12  # as many as one chart shows well
_SENTENCE = re.compile(rf"\w(?: [a-z']+){{3}}|[{HAN_RANGES}]{{7}}|[{HAN_RANGES}]{{2}}[，。！]")
_NO_ANSWERS = re.compile(r"(?i)title|headline|subject|address|product|key ?word|标题|题名|地址|商品|关键词")
_QUESTION = re.compile(r"[?？]|^(?:Q?\d+[、.．:)] ?\D|please |请)", re.IGNORECASE)
_OPEN_QUESTION = re.compile(
    r"(?i)\b(why|describe|explain|comments?|suggestions?|improved?|anything else|own words|tell us)\b"
    r"|意见|建议|为什么|意見|建議"
)
# For each use, the names that say so outright, and then those that suggest it.
_NAMES = {
    "text": (
        "text content body narrative fulltext abstract review comment message sentence paragraph tweet "
        "文本 正文 内容 內容 全文 摘要 评论 評論 留言 句子 段落",
        "description summary document article post response answer feedback complaint transcript question "
        "note remark title headline 描述 评价 評價 反馈 意见 意見 诉求 回答 详情 文章 备注 标题 標題",
    ),
    "labels": (
        "label category categories class classification cat tag topic 标签 標籤 类别 類別 分类 分類 主题",
        "type genre theme section group keyword sentiment polarity target issue problem anomaly product "
        "department subject 类型 類型 类目 栏目 领域 关键词 情感 部门 产品",
    ),
    "date": (
        "date datetime timestamp 日期",
        "time created published posted pubdate day month year 时间 時間 年月 月份 年份 年度",
    ),
    "id": ("id docid docno 编号 編號", "no number key index ref reference 序号 序號 单号"),
    "other": ("name author user source url rating score split 名称 作者 来源 评分 姓名", ""),
}
_RANKS = {use: [set(names.split()) for names in tiers] for use, tiers in _NAMES.items()}


def name_words(name: str) -> list[str]:
    """The words of a column's `name`, in lower case."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:80]))
    return re.findall(r"[^\W_]+", spaced.lower())


def hint(name: str, use: str) -> int:
    """How much `name` suggests `use`: 4 for "Text", 3 "review_text", 2 "Summary", 1 "Case summary", or 0."""
    words = name_words("year" if name.strip() == "年" else name)
    forms = {*words, *(word.removesuffix("s") for word in words)}
    for names, score in zip(_RANKS[use], (4, 2), strict=True):
        if forms & names:
            return score if len(words) == 1 else score - 1
        if any(x in word for word in words if not word.isascii() for x in names if not x.isascii()):
            return score - 1
    return 0


def is_column_name(cell: str) -> bool:
    """The cell is a known name, alone or after one short word."""
    if (
        len(cell) > 30
        or re.search(r"[.!?,;:。！？，：]", cell)
        or len(words := name_words(cell)) not in (1, 2)
    ):
        return False
    last = words[-1]
    ends = [last, last.removesuffix("s")] if last.isascii() else [last[-2:]] if len(last) <= 4 else []
    return any(end in names for tiers in _RANKS.values() for names in tiers for end in ends)


def sampled(columns: Columns) -> Columns:
    """A few hundred rows from all over `columns`. An odd step does not fall in with alternating rows."""
    return {name: [x.strip() for x in cells[:: len(cells) // _SAMPLE | 1]] for name, cells in columns.items()}


def wordiness(cells: list[str]) -> float:
    """The mean length of the prose in `cells`; what is repeated counts once."""
    prose = [cell[:3000] for cell in set(cells) if "┋" not in cell]  # that joins ticked options
    return sum(width(x) for x in prose if LETTER.search(x) and not _CODE.match(x[:300])) / max(len(cells), 1)


def guess_text(sample: Columns) -> str:
    """The column of `sample` with the most prose. A name such as "text" counts in its favour."""

    def score(name: str) -> tuple[float, int]:
        weight = (1, 1.5, 2, 4, 8)[hint(name, "text")] / (3 if hint(name, "labels") > 2 else 1)
        # A column named outright may repeat itself as it likes.
        cells = list(set(sample[name])) if hint(name, "text") == 4 else sample[name]
        return wordiness(cells) * weight, hint(name, "text")

    best = max(sample, key=score)
    # An empty text column is a fault to report, and no reason to take the categories for the text.
    named = [name for name in sample if hint(name, "text") == 4]
    return max(named, key=score) if named and is_categorical(sample[best]) else best


def is_categorical(cells: list[str]) -> bool:
    """Whether `cells` hold a few short values, over and over."""
    distinct = set(cells)
    return len(cells) >= 6 and 2 * len(distinct) <= len(cells) and max(map(width, distinct)) <= 30


def guess_date(sample: Columns) -> str:
    """The column of `sample` that holds dates, or ""."""

    def fits(name: str) -> bool:
        cells = [cell for cell in sample[name] if cell]
        if not cells or not (
            hint(name, "date") or not any(re.fullmatch(r"[\d.]{,7}|\d{9,}", x) for x in cells)
        ):
            return False  # a bare number is a date only under a name that says so
        least = 0.5 if hint(name, "date") else 0.9
        return np.isnat(parse_dates(cells).days).mean() <= 1 - least

    return max(filter(fits, sample), key=lambda x: (hint(x, "date"), len(set(sample[x]))), default="")


def is_distinct(cells: list[str]) -> bool:
    """Whether `cells` are all filled, and all different."""
    distinct = set(map(str.strip, cells))
    return "" not in distinct and len(distinct) == len(cells)


def is_question(name: str) -> bool:
    """Whether a column's `name` is a question of a survey."""
    return bool(_QUESTION.search(name))


def is_written(name: str, cells: list[str]) -> bool:
    """Whether the `cells` under `name` are mostly sentences, and no titles or addresses."""
    answers = [cell for cell in cells if not is_non_answer(cell)]
    sentences = sum(bool(_SENTENCE.search(cell[:300])) for cell in answers)
    return 2 * sentences > len(answers) > 2 and not (_NO_ANSWERS.search(name) or hint(name, "id"))


def is_open(question: str, cells: list[str]) -> bool:
    """Whether the `cells` under `question` are in people's own words, not ticked options or names."""
    answers = [cell for cell in cells if not is_non_answer(cell)]
    if (
        not answers
        or any("┋" in cell for cell in answers)
        or (hint(question, "other") and len(question) < 30)
    ):
        return False
    counts = Counter(x.strip() for cell in answers for x in re.split("[;,]", cell))
    own = sum(count == 1 for count in counts.values()) / counts.total()  # the share that nobody else gave
    length = wordiness(list(set(answers)))
    if _OPEN_QUESTION.search(question):
        return length >= 4 and own >= 0.2
    return (length >= 10 and own >= 0.5 and len(answers) > 2) or (length >= 50 and len(counts) > 12)


def guess_id(sample: Columns, columns: Columns) -> str:
    """The column of `sample` that is named or numbered like an id, and is distinct in all of `columns`."""
    first = next(iter(columns))
    named = sorted((name for name in sample if hint(name, "id") > 1), key=lambda x: -hint(x, "id"))
    numbered = [first] if first in sample and all(cell.isdigit() for cell in sample[first]) else []
    for name in named + [x for x in numbered if not hint(x, "labels") and len(sample[x]) > 2]:
        if is_distinct(columns[name]):
            return name
    return ""


def _is_labels(name: str, cells: list[str], counts: Counter[str], alone: bool) -> bool:
    """Whether a column's values repeat as labels do. The more its `name` says so, the less is asked."""
    named, n_filled = hint(name, "labels"), sum(map(bool, cells))
    if not counts or named == 4:
        return bool(counts)
    worded, length = any(map(LETTER.search, counts)), fmean(map(width, counts))
    if n_filled < (0.3 if named > 1 else 0.8) * len(cells):
        return False
    if named:
        repeated = n_filled < 10 or 1 < len(counts) <= 0.8 * counts.total()
        return repeated and length <= 80 and (worded or "issue" not in name.lower())  # of a journal
    if hint(name, "other") or hint(name, "id") or hint(name, "date") or length > 40:
        return False
    repeated = 1 < len(counts) <= min(counts.total() * (0.7 if alone else 0.5), 200 if alone else 100)
    return (repeated and (worded or alone)) or (alone and worded and len(cells) < 10)


def guess_labels(sample: Columns, *, by_name: bool, alone: bool) -> str:
    """The column of `sample` that is best to group by, or "".

    One that is called labels comes first, and one in which nearly all rows have the same value comes last.
    by_name: whether only a column whose name suggests labels will do
    alone: whether there is only that column and the text
    """
    ranks = {}
    for name, cells in sample.items():
        named, is_ticked = hint(name, "labels"), any("┋" in cell for cell in cells)
        if by_name and not named:
            continue
        separator = guess_separator(cells, plural=False)
        counts = Counter(label for cell in cells for label in labels_in(cell, separator))
        if is_ticked or _is_labels(name, cells, counts, alone):
            sizes = sorted(counts.values(), reverse=True)
            divides = named > 2 or sum(sizes[:1]) <= 0.8 * sum(sizes)
            fits_chart = sum(sizes[:_FEW_GROUPS]) >= 0.9 * sum(sizes)
            is_coded = sum(bool(re.search(r"\d", label)) for label in counts) > len(counts) / 2
            by_values = (is_ticked, fits_chart, not is_coded, len(counts) <= _FEW_GROUPS)
            ranks[name] = (divides, named, () if named else by_values)
    return max(ranks, key=ranks.__getitem__, default="")


def find(name: str, columns: Collection[str]) -> str | None:
    """The one of `columns` that the user means by `name`, whatever its case."""
    if name in columns:
        return name
    return next((x for x in columns if x.casefold() == name.strip().casefold()), None)


def unique(names: list[str]) -> list[str]:
    """`names`, where a repeat takes a number: "Text", "Text (2)"."""
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    found = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found
