"""Every release opens these projects, which release 0.4.0 saved in format 3. Never replace them."""

import json
from pathlib import Path

import pytest

import textviz as tv

FOLDER = Path(__file__).with_name("format3")
AS_SHOWN = json.loads((FOLDER / "as_shown.json").read_text(encoding="utf-8"))  # by that release


@pytest.mark.parametrize("name", AS_SHOWN)
def test_its_counts_names_themes_and_checks_are_as_they_were_shown(name):
    project = tv.open_project(FOLDER / f"{name}.textviz")
    model = project.model
    assert AS_SHOWN[name] == {
        "names": model.names,
        "sizes": model.sizes.tolist(),
        "themes": model.by_theme.sizes.tolist(),
        "read": project.result("checks")["read"].tolist(),
    }
    assert [edit.action for edit in project.edits] == ["merge", "split", "theme", "move", "tone"]
