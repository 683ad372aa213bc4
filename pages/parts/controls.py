"""Widgets whose values outlast page changes, refreshes and restarts.

A control's `key` is the catalogue key of its label; "KEY_help" is its tooltip, where there is one.
With `field="topics.n_topics"` its value is a setting of the project, which all tabs and exports share and
Undo takes back. Without, it belongs to this tab's view. Further keywords go to the Streamlit widget.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages.parts import state
from textviz.checks import as_tuples
from textviz.fingerprint import fingerprint
from textviz.models.topic_model import TopicModel
from textviz.project.settings import limits
from textviz.wording import catalogue, say

T = TypeVar("T")
N = TypeVar("N", int, float)


def _stored(key: str, field: str | None, default: Any) -> Any:
    if field is None:
        return state.option(key, default)
    settings, name = field.split(".")
    return getattr(getattr(state.project(), settings), name)


def with_change(now: Iterable[T], drawn: list[T], chosen: list[T]) -> list[T]:
    """`now`, with what the user added to or removed from the list as it was `drawn`."""
    kept = [x for x in now if x in chosen or x not in drawn]
    return kept + [x for x in chosen if x not in drawn and x not in kept]


def _store(key: str, field: str | None, drawn: Any, new: Any) -> None:
    if field is None:
        return state.set_option(key, new)
    if isinstance(new, list):
        new = with_change(_stored(key, field, ()), drawn, new)
    settings, name = field.split(".")
    state.adjust(settings, **{name: as_tuples(new)})


def _tooltip(key: str) -> str | None:
    return say(f"{key}_help") if f"{key}_help" in catalogue() else None


def button(
    label: str, on_click: Callable[..., Any] | None = None, *args: Any, icon: str = "", **kwargs: Any
) -> bool:
    """`label` is its catalogue key, and `icon` a Material symbol. A click calls `on_click(*args)`."""
    kwargs = {"help": _tooltip(label), "icon": f":material/{icon}:" if icon else None, **kwargs}
    return st.button(say(label), on_click=on_click and state.refusable()(on_click), args=args, **kwargs)


def menu(label: str, *, icon: str = "", **kwargs: Any) -> Any:
    """As `button`, for one that opens a box. With `on_change="rerun"`, the box knows if it is `open`."""
    return st.popover(say(label), icon=f":material/{icon}:" if icon else None, **kwargs)


def bound(
    widget: Callable[..., Any],
    key: str,
    value: T,
    store: Callable[[Any], None],
    shape: object = None,
    **kwargs: Any,
) -> T:
    """Any widget, which shows `value` and calls `store` with a new one. `shape` is its choices or range.

    Several widgets on one page can have the same `key`, if each has another `shape`.
    """
    # A widget is new once its shape or project has changed, or Undo or another tab has changed its value.
    # In a closed popover, the browser would keep the old value, and send it again with the next click.
    base = f"{key}-{fingerprint((shape, state.workspace().id))[:8]}"
    renewals = st.session_state.setdefault("renewals", Counter[str]())
    renewals[base] += bool(st.session_state.get(f"{base}-{renewals[base]}", value) != value)
    name = f"{base}-{renewals[base]}"
    st.session_state.setdefault(name, value)
    kwargs.setdefault("help", _tooltip(key))
    # The value is the default too: a widget in a closed popover is first drawn long after it was set.
    if widget == st.selectbox:
        kwargs["index"] = kwargs["options"].index(value)
    else:
        kwargs["default" if "options" in kwargs else "value"] = value
    widget(say(key), key=name, on_change=state.refusable()(lambda: store(st.session_state[name])), **kwargs)
    return value


def _draw(
    widget: Callable[..., Any], key: str, field: str | None, value: T, shape: object = None, **kwargs: Any
) -> T:
    return bound(widget, key, value, partial(_store, key, field, value), shape, **kwargs)


def _choice(
    widget: Callable[..., Any],
    key: str,
    choices: Iterable[T],
    default: T | None = None,
    *,
    names: Callable[[T], str] | None = None,
    field: str | None = None,
    shape: object = None,
    **kwargs: Any,
) -> T:
    shown = {choice: names(choice) if names else say(f"{key}_{choice}") for choice in choices}
    value = _stored(key, field, default)
    value = next((x for x in (value, default) if x in shown), next(iter(shown)))
    shape = list(shown.values()), shape
    return _draw(widget, key, field, value, shape, options=list(shown), format_func=shown.get, **kwargs)


def select(key: str, choices: Iterable[T], default: T | None = None, **kwargs: Any) -> T:
    """Choices are worded by "KEY_CHOICE", or by a function `names`, which may return users' text."""
    return _choice(st.selectbox, key, choices, default, **kwargs)


def segmented(key: str, choices: Iterable[T], default: T | None = None, **kwargs: Any) -> T:
    """As `select`, side by side. Its names are read as Markdown, so they are never users' text."""
    return _choice(partial(st.segmented_control, required=True), key, choices, default, **kwargs)


def pills(key: str, choices: Iterable[T], default: T | None = None, **kwargs: Any) -> T:
    """As `segmented`, for a choice that ranks below it."""
    return _choice(partial(st.pills, required=True), key, choices, default, **kwargs)


def view(key: str, choices: Iterable[str], default: str | None = None) -> str:
    """A page's row of tabs. Only the chosen view is computed."""
    page = key.removesuffix(".view")
    with st.container(key=f"views-{page}-view"):
        return segmented(
            key, choices, default, names=lambda x: say(f"tabs.{page}_{x}"), label_visibility="collapsed"
        )


def multiselect(*args: Any, **kwargs: Any) -> list[Any]:
    """Streamlit's, without its own English words. It keeps nothing in the project."""
    return st.multiselect(*args, **{"placeholder": say("app.choose"), "select_all": False, **kwargs})


def several(
    key: str,
    choices: Iterable[T],
    default: Iterable[T] = (),
    *,
    names: Callable[[T], str] = str,
    field: str | None = None,
    **kwargs: Any,
) -> list[T]:
    shown = {choice: names(choice) for choice in choices}
    value = [x for x in _stored(key, field, default) if x in shown]
    kwargs = {"options": list(shown), "format_func": shown.get, **kwargs}
    return _draw(multiselect, key, field, value, list(shown.values()), **kwargs)


def switch(key: str, choices: Sequence[str], now: str, store: Callable[[str], None]) -> None:
    """As `segmented`, for a choice that is not one setting. `store` makes the change."""
    names = {choice: say(f"{key}_{choice}") for choice in choices}
    widget = partial(st.segmented_control, required=True, format_func=names.get)
    bound(widget, key, now, store, names, options=choices)


def topic(
    key: str,
    model: TopicModel,
    among: Sequence[int],
    default: int | None = None,
    *,
    names: Callable[[int], str] | None = None,
    **kwargs: Any,
) -> int:
    """One of the topics `among`. It stays the same topic when edits change the numbers."""
    shown = {k: names(k) if names else model.titles[k] for k in among}
    value = next(k for k in (*state.chosen_topics(key, model), default, *among) if k in shown)
    kwargs = {"options": list(shown), "format_func": shown.get, **kwargs}
    return bound(st.selectbox, key, value, partial(state.choose_topics, key, model), shown, **kwargs)


def topics(key: str, model: TopicModel, default: Sequence[int] = (), **kwargs: Any) -> list[int]:
    """As `topic`, for any number of the shown topics."""

    def store(chosen: list[int]) -> None:
        state.choose_topics(key, model, *chosen)

    value = list(default) if state.option(key) is None else state.chosen_topics(key, model)
    kwargs = {"options": model.shown, "format_func": model.titles.__getitem__, **kwargs}
    return bound(multiselect, key, value, store, (model.titles, model.shown), **kwargs)


def _ranged(
    widget: Callable[..., Any],
    key: str,
    low: Any = None,
    high: Any = None,
    default: Any = None,
    field: str | None = None,
    **kwargs: Any,
) -> Any:
    if field and low is None:
        settings, name = field.split(".")
        low, high = limits(getattr(state.project(), settings), name)
    value = _stored(key, field, default)
    value = type(low)(max(low, min(high, value if isinstance(value, int | float) else default or low)))
    if high <= low:  # a tiny corpus leaves nothing to choose
        return value
    return _draw(widget, key, field, value, (low, high), min_value=low, max_value=high, **kwargs)


def slider(
    key: str, low: N | None = None, high: N | None = None, default: N | None = None, **kwargs: Any
) -> Any:
    """Without `low` and `high`, its range is that of its `field`."""
    return _ranged(st.slider, key, low, high, default, **kwargs)


def number(
    key: str, low: N | None = None, high: N | None = None, default: N | None = None, **kwargs: Any
) -> Any:
    """As `slider`, in a box."""
    return _ranged(st.number_input, key, low, high, default, **kwargs)


def page_of(n_items: int, per_page: int, key: str, first: int = 0) -> range:
    """The items on the chosen page. Unlike other controls it is not kept, and a new `key` starts it again.

    It starts at the page that has the item `first`.
    """
    n_pages = -(-n_items // per_page)
    page = first // per_page + 1
    if n_pages > 1:
        page = st.pagination(n_pages, default=page, key=f"{key}-page-{n_pages}", max_visible_pages=5)
    return range(n_items)[(page - 1) * per_page : page * per_page]


def toggle(key: str, default: bool = False, *, field: str | None = None, **kwargs: Any) -> bool:
    return _draw(st.toggle, key, field, bool(_stored(key, field, default)), **kwargs)


def text(key: str, default: str = "", *, area: bool = False, field: str | None = None, **kwargs: Any) -> str:
    widget = st.text_area if area else st.text_input
    value = _stored(key, field, default)
    return _draw(widget, key, field, default if value is None else str(value), **kwargs)
