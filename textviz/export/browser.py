"""Draws figures in a browser. It runs as a program of its own, so that one which hangs can be ended.

It is given a folder with a file N.order for each picture, counted from 0, and writes N.picture beside it.
"""

import asyncio
import json
import sys
from base64 import b64decode
from pathlib import Path

import kaleido
from choreographer.browsers import Chromium

# A pinned figure may come from a stranger's project file, and could name a picture on disk or on the web.
_POLICY = "default-src 'none'; script-src file: 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
# kaleido's `calc_fig` would load plotly again for each picture, and lay out a figure once for each form.
_DRAW = r"""async order => {
    const {figure, format, width, height, scale} = JSON.parse(order);
    if (figure) {
        figure.config = {plotGlPixelRatio: scale};
        window.svg = await Plotly.toImage(figure, {format: "svg", width, height, imageDataOnly: true});
        // A plain dot is a circle in a third of the bytes, and is drawn sooner. A map has thousands.
        const dot = new RegExp(
              String.raw`<path class="point[^"]*" transform="translate\(([\d.-]+),([\d.-]+)\)"`
            + String.raw` d="M([\d.]+),0A[^"MZA]*A[^"MZA]*Z" style="opacity: ([\d.]+); stroke-width: 0px;`
            + String.raw` fill: (rgb[^;"]*); fill-opacity: 1;"/>`, "g");
        svg = svg.replace(dot, '<circle cx="$1" cy="$2" r="$3" fill-opacity="$4" fill="$5"/>');
    }
    if (format == "svg") return svg;
    const canvas = document.createElement("canvas");
    return Plotly.Snapshot.svgToImg({svg, canvas, format, width, height, scale, promise: true});
}"""


class _Offline(Chromium):
    """A browser that finds no host, so that not even its own services reach one."""

    def get_cli(self) -> list[str]:
        offline = ["--disable-background-networking", "--no-proxy-server"]
        offline.append("--host-resolver-rules=MAP * ~NOTFOUND")
        # Its address bar is a web page, which nobody sees here and which costs a third of the start.
        unseen = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"
        return [*super().get_cli(), *offline, f"--disable-features={unseen}"]


async def _draw(folder: Path) -> None:
    page = kaleido.PageGenerator(mathjax=False)  # plotly.js is the one that plotly ships
    page.header += f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    page.header += "<style>.scatterlayer .points { display: none }</style>"  # they need no layout here
    async with kaleido.Kaleido(page_generator=page, browser_cls=_Offline, enable_extensions=False) as browser:
        for order in sorted(folder.glob("*.order"), key=lambda path: int(path.stem)):
            quoted = json.dumps(order.read_text("utf-8"))
            call = {"expression": f"({_DRAW})({quoted})", "awaitPromise": True}
            reply = await browser.get_tab().send_command("Runtime.evaluate", call)
            picture = reply["result"]["result"]["value"]
            is_png = picture.startswith("data:")
            (folder / "next").write_bytes(b64decode(picture.split(",")[1]) if is_png else picture.encode())
            (folder / "next").replace(order.with_suffix(".picture"))


if __name__ == "__main__":
    asyncio.run(_draw(Path(sys.argv[1])))
