"""A short Python script that makes a project again."""

from typing import Any

from textviz.checks import require_type
from textviz.export.methods import changed
from textviz.models.steering import edited_topics, steer
from textviz.project.project import SETTINGS, Project
from textviz.wording import say

_WIDTH = 90


def _call(function: str, *arguments: str, indent: str = "") -> str:
    line = f"{function}({', '.join(arguments)})"
    if len(indent + line) <= _WIDTH:
        return line
    return "\n".join([f"{function}(", *(f"{indent}    {x}," for x in arguments), f"{indent})"])


def _settings(name: str, values: dict[str, Any]) -> str:
    return _call(f"{name}=dict", *(f"{key}={value!r}" for key, value in values.items()), indent="    ")


def _making(project: Project) -> list[str]:
    """The lines that make the project from its source files."""
    origin, given = project.loaded.origin, {name: changed(getattr(project, name)) for name in SETTINGS}
    given["topics"] = changed(project.topics.in_effect()) | {"seed": project.topics.seed}
    settings = [_settings(name, values) for name, values in given.items() if values]
    lines = [] if origin.sample else [f"# {say('project.script_files')}"]
    lines += [f"corpus = {origin.python()}", _call("project = tv.Project", "corpus", *settings)]
    model = project.result("fitted")
    for edit in project.edits:
        if chosen := edited_topics(model, edit):
            name = [repr(edit.name)] if edit.action == "rename" else []
            lines += [
                _call("edit = tv.TopicEdit.of", "project.model", repr(edit.action), repr(chosen), *name)
            ]
            lines += ["project = project.change(edits=[*project.edits, edit])"]
            model = steer(model, [edit])
    return lines


def script(project: Project) -> str:
    """Python code that makes `project` again, with its settings, names and merges, and prints its topics."""
    require_type("project", project, Project)
    origin, refinement = project.loaded.origin, project.refinement
    lines = ["import textviz as tv", ""]
    # Pasted text, documents picked on the map and another release's words are in the project file alone.
    picked = refinement.only_ids or refinement.added_labels
    if picked or project.is_from_another_release or not (origin.files or origin.sample):
        lines += [f"# {say('project.script_project')}", 'project = tv.open_project("project.textviz")']
    else:
        if refinement.filters:
            lines.insert(1, "from textviz import Filter")
        lines += _making(project)
    lines += ["", "model = project.model", 'print(project.result("topic_table").to_string(index=False))', ""]
    return "\n".join(lines)
