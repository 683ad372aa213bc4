"""Draws figures in a browser. It runs as a program of its own, so that one which hangs can be ended.

It is given a folder that holds orders.json, and writes each picture there under its place in that list.
"""

import asyncio
import json
import sys
from pathlib import Path

import kaleido
from choreographer.browsers import Chromium

# A pinned figure may come from a stranger's project file, and could name a picture on disk or on the web.
_POLICY = "default-src 'none'; script-src file: 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"


class _Offline(Chromium):
    """A browser that finds no host, so that not even its own services reach one."""

    def get_cli(self) -> list[str]:
        offline = ["--disable-background-networking", "--no-proxy-server"]
        return [*super().get_cli(), *offline, "--host-resolver-rules=MAP * ~NOTFOUND"]


async def _draw(folder: Path) -> None:
    page = kaleido.PageGenerator(mathjax=False)  # plotly.js is the one that plotly ships
    page.header += f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    async with kaleido.Kaleido(page_generator=page, browser_cls=_Offline, enable_extensions=False) as browser:
        for place, (figure, options) in enumerate(json.loads((folder / "orders.json").read_bytes())):
            (folder / "next").write_bytes(await browser.calc_fig(figure, opts=options))
            (folder / "next").replace(folder / f"{place}.picture")


if __name__ == "__main__":
    asyncio.run(_draw(Path(sys.argv[1])))
