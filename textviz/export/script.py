"""A short Python script that makes a project again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from textviz.checks import require_type
from textviz.export.chosen_settings import changed
from textviz.ingest.origin import Batch, Origin
from textviz.models.steering import edit_arguments, steer
from textviz.models.topic_edit import TopicEdit
from textviz.project.project import SETTINGS, Project
from textviz.wording import say

_WIDTH = 90


def _call(function: str, *arguments: str, indent: str = "") -> str:
    line = f"{function}({', '.join(arguments)})"
    if len(indent + line) <= _WIDTH:
        return line
    return "\n".join([f"{function}(", *(f"{indent}    {x}," for x in arguments), f"{indent})"])


def _keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]


def _files(origin: Origin | Batch) -> str:
    return repr(origin.files[0] if len(origin.files) == 1 else list(origin.files))


def reading(origin: Origin | Batch) -> str:
    """The call that reads the documents again, from the folder that holds their files."""
    sample, options = getattr(origin, "sample", ""), _keywords(origin.options.keywords())
    function, source = ("tv.sample", repr(sample)) if sample else ("tv.read", _files(origin))
    return f"{function}({', '.join([source, *options])})"


def _steps(project: Project) -> Iterator[Batch | TopicEdit | None]:
    """The batches, and then the edits. None is the fit to all batches so far."""
    batches, last = project.loaded.origin.batches, project.fitted_batches
    yield from (batch for batch in batches if batch.number <= last)
    if last:
        yield None
    yield from (batch for batch in batches if batch.number > last)
    yield from project.edits


def _making(project: Project) -> list[str]:
    """The lines that make the project from its source files."""
    origin = project.loaded.origin
    given = {name: changed(getattr(project, name), usual) for name, usual in SETTINGS.items()}
    model = project.result("fitted")
    # The method is the one that was really used, so that the script does not rest on how it is chosen.
    used = replace(project.topics, method=model.settings.method).in_effect()
    given["topics"] = {"method": used.method, **changed(used), "seed": used.seed}
    settings = [_call(f"{name}=dict", *_keywords(x), indent="    ") for name, x in given.items() if x]
    lines = [] if origin.sample and not origin.batches else [f"# {say('project.script_files')}"]
    lines += [f"corpus = {reading(origin)}", _call("project = tv.Project", "corpus", *settings)]
    for step in _steps(project):
        if step is None:
            lines += ["project = project.refit()"]
        elif isinstance(step, Batch):
            source = reading(step) if step.options.keywords() else _files(step)
            columns = _keywords({"columns": dict(step.columns)} if step.columns else {})
            lines += [_call("project = project.add", source, *columns)]
        elif (keywords := edit_arguments(model, step)) is not None:
            arguments = ["project.model", repr(step.action), *_keywords(keywords)]
            lines += [_call("edit = tv.TopicEdit.of", *arguments)]
            lines += ["project = project.change(edits=[*project.edits, edit])"]
            model = steer(model, [step])
    return lines


def _needs_its_file(project: Project) -> bool:
    """Whether it holds anything that its source files and a few lines cannot make again."""
    origin, refinement = project.loaded.origin, project.refinement
    numbers = np.unique(project.loaded.batches).tolist()
    return any(
        [
            not (origin.files or origin.sample),  # pasted text, or a DataFrame
            not all(batch.files for batch in origin.batches),
            numbers != list(range(len(numbers))),  # a later batch may lack rows that a removed one had
            refinement.only_ids or refinement.added_labels,
            project.encoded is not None or project.model.vectors is not None,
            project.is_from_another_release,
            any(edit.places for edit in project.edits),
        ]
    )


def script(project: Project) -> str:
    """Python code that makes `project` again, with its settings, edits and batches, and prints its topics."""
    require_type("project", project, Project)
    lines = ["import textviz as tv", ""]
    if _needs_its_file(project):
        lines += [f"# {say('project.script_project')}", 'project = tv.open_project("project.textviz")']
    else:
        if project.refinement.filters:
            lines.insert(1, "from textviz import Filter")
        lines += _making(project)
    lines += ["", "model = project.model", 'print(project.result("topic_table").to_string(index=False))', ""]
    return "\n".join(lines)
