"""What a column's name says about its use, in English and Chinese."""

import re
import unicodedata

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
    "id": ("id docid docno 编号 編號", "no number key index 序号 序號 单号"),
    "other": ("name author user source url rating score split 名称 作者 来源 评分 姓名", ""),
}
_RANKS = {use: [set(names.split()) for names in tiers] for use, tiers in _NAMES.items()}


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:80]))
    return re.findall(r"[^\W_]+", spaced.lower())


def hint(name: str, use: str) -> int:
    """4 for "Text", 3 for "review_text", 2 for "Summary", 1 for "Case summary", and 0 for no sign."""
    words = _words(name)
    forms = {*words, *(word.removesuffix("s") for word in words)}
    for names, score in zip(_RANKS[use], (4, 2), strict=True):
        if forms & names:
            return score if len(words) == 1 else score - 1
        if any(x in word for word in words if not word.isascii() for x in names if not x.isascii()):
            return score - 1
    return 0


def is_column_name(cell: str) -> bool:
    """The cell is a known name, alone or after one short word."""
    if len(cell) > 30 or re.search(r"[.!?,;:。！？，：]", cell) or len(words := _words(cell)) not in (1, 2):
        return False
    last = words[-1]
    ends = [last, last.removesuffix("s")] if last.isascii() else [last[-2:]] if len(last) <= 4 else []
    return any(end in names for tiers in _RANKS.values() for names in tiers for end in ends)
