"""A short Python script that reproduces a project's topics."""

from typing import Any

from textviz.checks import require_type
from textviz.export.methods import changed
from textviz.models.steering import edited_topics, steer
from textviz.project.project import Project
from textviz.wording import say


def _call(function: str, *arguments: str, **keywords: Any) -> str:
    parts = [*arguments, *(f"{name}={value!r}" for name, value in keywords.items())]
    line = f"{function}({', '.join(parts)})"
    return line if len(line) <= 90 else "\n".join([f"{function}(", *(f"    {x}," for x in parts), ")"])


def script(project: Project) -> str:
    """Python code that gives the topics of `project` again, with their names and merges."""
    require_type("project", project, Project)
    origin, refinement = project.loaded.origin, changed(project.refinement)
    lines = ["import textviz as tv", ""]
    # Pasted text and documents picked on the map are in the project file, and nowhere else.
    if not (origin.files or origin.sample) or refinement.keys() & {"only_ids", "added_labels"}:
        lines += [f"# {say('project.script_project')}", 'corpus = tv.open_project("project.textviz").corpus']
    else:
        lines += [] if origin.sample else [f"# {say('project.script_files')}"]
        lines += [f"corpus = {origin.python()}"]
        if refinement:
            lines[:1] += ["from textviz import Filter"] if "filters" in refinement else []
            lines += [f"corpus = tv.refine(corpus, {_call('tv.Refinement', **refinement)})"]
    topics = changed(project.topics.in_effect()) | {"seed": project.topics.seed}
    method = topics.pop("method", "lda")
    lines += [f"terms = {_call('tv.preprocess', 'corpus', **changed(project.text))}"]
    lines += [f"model = {_call(f'tv.{method}', 'terms', **topics)}"]
    model = project.result("fitted")
    for edit in project.edits:
        if chosen := edited_topics(model, edit):
            name = [repr(edit.name)] if edit.action == "rename" else []
            made = _call("tv.TopicEdit.of", "model", repr(edit.action), repr(chosen), *name)
            lines += [f"model = tv.steer(model, [{made}])"]
            model = steer(model, [edit])
    lines += [
        f"print(tv.topic_table(model, relevance={project.tables.relevance}).to_string(index=False))",
        "",
    ]
    return "\n".join(lines)
