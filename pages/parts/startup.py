"""Work that the server does in the background from its start."""

import gc
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib import import_module

import textviz as tv
from textviz.launch import launch
from textviz.wording import say

_LULL_SECONDS, _MOST_LOOKS = 0.2, 50
first_page_drawn = threading.Event()


def _steps() -> Iterator[object]:
    """Small corpora load the dictionaries and compile the kernels, those that are needed soonest first."""
    tokens = tv.Terms.from_tokens([str(i), str(i + 1)] for i in range(100))
    yield tv.mentions(tv.preprocess(tv.sample("reviews")))
    yield tv.lda(tokens, 10)
    yield (terms := tv.preprocess(tv.sample("hotline")))
    yield tv.semantic(terms, 10)
    for n_topics in (2, 17, 25, 33, 49):  # one of each width up to 64
        yield tv.lda(tokens, n_topics)
    yield import_module("textviz.plots.network.picture").warm()
    yield tv.pl_lda(terms)
    yield (space := tv.lsi(terms))
    yield tv.neighbourhoods(space)
    yield tv.clusters(space)


def _wait_for_a_lull() -> None:
    """numba compiles one kernel at a time and holds up Python meanwhile, so visitors' work goes first."""
    for _ in range(_MOST_LOOKS):
        used = time.process_time()
        time.sleep(_LULL_SECONDS)
        if time.process_time() - used < _LULL_SECONDS / 10:
            return


def _warm() -> None:
    try:
        _wait_for_a_lull()
        for _ in _steps():
            _wait_for_a_lull()
    except RuntimeError:
        if threading.main_thread().is_alive():  # after Ctrl-C, thread pools take no more work
            raise


def _keep_house() -> None:
    import_module("pages.parts.frame")  # while the browser is still loading its scripts
    first_page_drawn.wait(5)
    _warm()
    gc.set_threshold(50_000)  # the command line has put off collecting, which a server must not do for long
    visitors = import_module("pages.parts.visitors").visitors
    while True:
        time.sleep(60)
        visitors.drop_idle()
        gc.collect()  # old models lie in cycles, which Python seldom looks for


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    threading.Thread(target=_keep_house, daemon=True).start()
    if launch.on_ready:
        launch.on_ready()
    else:  # `streamlit run app.py` prints only the plain address
        print(say("app.own_key", key=launch.key), flush=True)
    yield
