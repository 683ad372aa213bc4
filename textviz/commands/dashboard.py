"""Explore the topics of Chinese and English documents.

With no command, opens the dashboard on the files given, on your last project, or on a sample.

commands (each has its own --help):
  textviz topics FILE... --out DIR     fit topics and write their tables
  textviz add P.textviz FILE...        add documents to a project, and say what is new
  textviz search FILE...               rank documents for a query
  textviz network FILE...              write word-pair networks
  textviz classify FILE...             compare classifiers and label documents
  textviz report FILE... --out FILE    write a report: a web page, a Word file or slides
"""

import ctypes
import ipaddress
import os
import platform
import re
import socket
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from textviz.commands.source import add_source, is_project, open_project
from textviz.errors import TextvizError
from textviz.launch import family_of, launch
from textviz.paths import HOME
from textviz.wording import say

CLASS_UPLOAD_MB = 200
_M_ARENA_MAX = -8


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser, files="*", saves=False)
    add = parser.add_argument_group("server").add_argument
    add("--port", type=int, metavar="N", help="default: the first free one from 8501")
    add("--host", metavar="H", help="serve a class from this address, each visitor in private")
    add("--key", help="the class's access key (default: a random one, and none on loopback)")
    add("--no-browser", action="store_true", help="do not open a browser")


def _free_port(address: str, ports: range) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in ports:
        try:
            with socket.create_server((address, port), family=family):
                return port
        except (OSError, OverflowError) as error:
            cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)
    raise TextvizError("app.cannot_listen", host=address, port=ports[0], cause=cause)


def _reachable_at(address: str) -> list[str]:
    if not ipaddress.ip_address(address).is_unspecified:
        return [f"[{address}]" if ":" in address else address]
    import psutil

    own = [x.address for card in psutil.net_if_addrs().values() for x in card if x.family == socket.AF_INET]
    return sorted(own, key=lambda x: ipaddress.ip_address(x).is_loopback)


def run(args: Namespace) -> None:
    if args.key is not None and not re.fullmatch(r"[\w-]{8,}", args.key, re.ASCII):
        raise TextvizError("app.weak_key")
    address = str(socket.getaddrinfo(args.host or "127.0.0.1", None)[0][4][0])
    port = _free_port(address, range(args.port, args.port + 1) if args.port else range(8501, 8600))
    if platform.libc_ver()[0] == "glibc":  # it would keep freed memory in eight pools for each core
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    launch.for_class = bool(args.host or args.key)
    if launch.for_class:
        launch.key = args.key or ("" if ipaddress.ip_address(address).is_loopback else launch.key)
    if args.files:
        launch.project = open_project(args)
        launch.files = [] if launch.for_class or is_project(args.files[0]) else args.files
        launch.family = family_of(launch.project)
    query = f"?key={launch.key}" if launch.key else ""
    links = [f"http://{name}:{port}/{query}" for name in _reachable_at(address)]

    def announce() -> None:
        print(say("app.class_link" if launch.for_class else "app.link"), *links, sep="\n  ", flush=True)
        if not args.no_browser:
            import threading
            import webbrowser

            # Other accounts can read a browser's command line, so the owner's key stays out of it.
            link = links[0] if launch.for_class else links[0].removesuffix(query)
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    launch.on_ready = announce
    options = {"server.address": address, "server.port": port, "server.headless": "true"}
    options |= {"logger.hideWelcomeMessage": "true", "logger.level": "warning"}
    options |= {"server.allowedHosts": "*"} if launch.for_class and launch.key else {}
    if launch.for_class:
        options |= {"server.maxUploadSize": CLASS_UPLOAD_MB, "client.showErrorDetails": "none"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--server.allowedHosts={name}" for name in ("localhost", address)]
    from click import Abort
    from streamlit.web import cli

    with suppress(Abort):  # Ctrl-C is the usual way to stop
        cli.main(["run", str(HOME / "app.py"), *flags], standalone_mode=False)
