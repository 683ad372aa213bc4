"""Decides who may reach the dashboard, and tells the browser to ask nothing of any other host."""

import ipaddress
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textviz.commands.dashboard import launch
from textviz.wording import catalogue

VISITOR_COOKIE, KEY_COOKIE = "textviz_visitor", "textviz_key"
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"


def _cookie(name: str, value: str) -> str:
    return f"{name}={value}; Max-Age={365 * 86400}; Path=/; HttpOnly; SameSite=Lax"


def _has_key(given: str | None) -> bool:
    return secrets.compare_digest((given or "").encode(), launch.key.encode())


def _refusal(request: HTTPConnection) -> str | None:
    """The catalogue key of the reason to turn a request away."""
    # Streamlit checks origins too, but asks an outside service for this machine's address to do so.
    origin = request.headers.get("origin")
    if origin is not None and urlsplit(origin).netloc != request.headers.get("host"):
        return "app.other_site"
    if launch.key:
        given = (request.cookies.get(KEY_COOKIE), request.query_params.get("key"))
        if not any(map(_has_key, given)):
            return "app.needs_key"
    elif not (request.client and ipaddress.ip_address(request.client.host).is_loopback):
        return "app.private"
    if launch.for_class and request.scope["type"] == "websocket" and not request.cookies.get(VISITOR_COOKIE):
        return "app.needs_key"
    return None


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, answer = HTTPConnection(scope), self.app
        if reason := _refusal(request):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await PlainTextResponse("\n".join(catalogue()[reason].values()), 403)(scope, receive, send)
        if launch.key and scope["type"] == "http" and "key" in request.query_params:
            # The key moves to a cookie, and so stays off the projector's address bar.
            answer = RedirectResponse("/")
            answer.headers.append("set-cookie", _cookie(KEY_COOKIE, launch.key))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["content-security-policy"] = POLICY
                is_page = "text/html" in headers.get("content-type", "")
                if launch.for_class and is_page and not request.cookies.get(VISITOR_COOKIE):
                    headers.append("set-cookie", _cookie(VISITOR_COOKIE, secrets.token_urlsafe(24)))
            await send(message)

        await answer(scope, receive, send_with_headers)
