"""Decides who may reach the dashboard, and tells the browser to ask nothing of any other host."""

import ipaddress
import os
import re
import secrets
import struct
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textviz.launch import launch
from textviz.wording import catalogue

VISITOR_COOKIE = "textviz_visitor"
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
SOCKET_TABLES = [Path("/proc/net/tcp"), Path("/proc/net/tcp6")]  # Linux has them
_ESTABLISHED = "01"
_STATIC = re.compile(
    r"/static/\w+/[\w.~-]+\.(js|css|woff2|ttf)"
)  # Streamlit's own files, which hold no one's work

Address = tuple[str, int]


def _as_listed(address: Address) -> set[str]:
    """An address as Linux's tables spell it. An IPv6 socket can reach an IPv4 address too."""
    host = ipaddress.ip_address(address[0])
    forms = (
        [host.packed] if host.version == 6 else [host.packed, ipaddress.ip_address(f"::ffff:{host}").packed]
    )
    spelt = ("".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", form)) for form in forms)
    return {f"{digits}:{address[1]:04X}" for digits in spelt}


def is_own_connection(client: Address, server: Address) -> bool:
    """Whether the account that runs textviz also owns the socket at the other end."""
    if tables := [table for table in SOCKET_TABLES if table.exists()]:
        near, far = _as_listed(client), _as_listed(server)
        rows = (line.split() for table in tables for line in table.read_text().splitlines()[1:])
        return any(
            row[1] in near and row[2] in far and row[3] == _ESTABLISHED and int(row[7]) == os.getuid()
            for row in rows
        )
    me = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.username() == me and any(
                (x.laddr, x.raddr) == (client, server) for x in process.net_connections("tcp")
            ):
                return True
    return False


def _cookie(name: str, value: str) -> str:
    return f"{name}={value}; Max-Age={365 * 86400}; Path=/; HttpOnly; SameSite=Lax"


def _key_cookie(request: HTTPConnection) -> str:
    """Browsers keep cookies by host alone, so the port tells two dashboards on one computer apart."""
    return f"textviz_key_{request.scope['server'][1]}"


def _has_key(request: HTTPConnection) -> bool:
    given = (request.cookies.get(_key_cookie(request), ""), request.query_params.get("key", ""))
    return any(secrets.compare_digest(key.encode(), launch.key.encode()) for key in given)


async def _is_owner(request: HTTPConnection) -> bool:
    # The server takes a forwarded address for the client's own, so anyone could name the owner's socket.
    if "x-forwarded-for" in request.headers:
        return False
    ends = (tuple(request.scope[end]) for end in ("client", "server"))
    return await run_in_threadpool(is_own_connection, *ends)


async def _refusal(request: HTTPConnection) -> str | None:
    """The catalogue key of the reason to turn a request away."""
    # Streamlit checks origins too, but asks an outside service for this machine's address to do so.
    origin = request.headers.get("origin")
    if origin is not None and urlsplit(origin).netloc != request.headers.get("host"):
        return "app.other_site"
    if launch.for_class and launch.key:
        if not _has_key(request):
            return "app.needs_key"
    elif not (request.client and ipaddress.ip_address(request.client.host).is_loopback):
        return "app.private"
    if launch.for_class:
        nameless = request.scope["type"] == "websocket" and not request.cookies.get(VISITOR_COOKIE)
        return "app.needs_key" if nameless else None
    is_script = request.scope["type"] == "http" and _STATIC.fullmatch(request.scope["path"])
    return None if is_script or _has_key(request) or await _is_owner(request) else "app.other_account"


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, answer = HTTPConnection(scope), self.app
        if reason := await _refusal(request):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await PlainTextResponse("\n".join(catalogue()[reason].values()), 403)(scope, receive, send)
        if launch.key and scope["type"] == "http" and "key" in request.query_params:
            # The key moves to a cookie, and so stays off the projector's address bar. The owner needs none.
            answer = RedirectResponse("/")
            if _has_key(request) and (launch.for_class or not await _is_owner(request)):
                answer.headers.append("set-cookie", _cookie(_key_cookie(request), launch.key))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = POLICY
                is_page = "text/html" in headers.get("content-type", "")
                if launch.for_class and is_page and not request.cookies.get(VISITOR_COOKIE):
                    headers.append("set-cookie", _cookie(VISITOR_COOKIE, secrets.token_urlsafe(24)))
            await send(message)

        await answer(scope, receive, send_with_headers)
