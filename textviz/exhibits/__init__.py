"""The list of exhibits. Pages, reports, pins, the workbook, the commands and `tv.plot` all go through it.

To add one, write the class `Name` in `name.py` (see `exhibit.py`), word "sections.name", and list it here.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from textviz.checks import require_among

if TYPE_CHECKING:
    from textviz.exhibits.exhibit import Exhibit

# In the order of a report. They are named in text, so that --help need not import them.
EXHIBITS = (
    "years",
    "keywords",
    "sources",
    "codes",
    "sweep",
    "rating",
    "topics",
    "tone",
    "praise",
    "costs",
    "people",
    "words",
    "titles",
    "quality",
    "drivers",
    "news",
    "new_subjects",
    "trends",
    "course",
    "evolution",
    "hotspots",
    "groups",
    "contrast",
    "effects",
    "agreement",
    "checks",
    "coword",
    "networks",
    "map",
    "confusion",
)
# A report's sections are the exhibits, and these parts that stand round them.
SECTIONS = ("summary", *EXHIBITS, "pins", "profiles", "methods", "settings")


def exhibit_class(name: str) -> "type[Exhibit]":
    require_among("exhibit", name, EXHIBITS)
    return resolve_name(f"textviz.exhibits.{name}:{name.title().replace('_', '')}")
