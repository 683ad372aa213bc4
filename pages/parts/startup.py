"""Work that the server does in the background from its start."""

import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from textviz.commands.launch import launch

first_page_drawn = threading.Event()


def _keep_house() -> None:
    import_module("pages.parts.frame")  # while the browser is still loading its scripts
    first_page_drawn.wait(5)
    import textviz as tv

    # A tiny corpus in both languages loads the dictionaries and compiles the kernels before they are wanted.
    tv.lda(tv.preprocess(tv.sample("hotline")), n_topics=3)
    tv.lda(tv.preprocess(tv.sample("nine_titles")), n_topics=2)
    for module in ("textviz.models.fit", "textviz.plots.network.picture"):
        import_module(module).warm()
    visitors = import_module("pages.parts.visitors").visitors
    while True:
        time.sleep(60)
        visitors.drop_idle()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    threading.Thread(target=_keep_house, daemon=True).start()
    if launch.on_ready:
        launch.on_ready()
    yield
