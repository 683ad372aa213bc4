import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.responses import HTMLResponse

from pages.parts import gate
from textviz.launch import Launch

ELSEWHERE = "192.0.2.1"  # only ever a field of a made-up request


def ask(client="127.0.0.1", kind="http", query="", **headers):
    """The first message with which the gate answers a request."""
    sent = []

    async def send(message):
        sent.append(message)

    async def app(scope, receive, send):
        await (HTMLResponse("page")(scope, receive, send) if kind == "http" else send({"type": "accepted"}))

    pairs = [(name.encode(), value.encode()) for name, value in {"host": "h:1", **headers}.items()]
    scope = {"type": kind, "client": (client, 1), "headers": pairs, "query_string": query.encode()}
    scope |= {"server": ("127.0.0.1", 1), "path": "/"}
    with ThreadPoolExecutor() as pool:  # the browser tests hold this thread's event loop
        pool.submit(asyncio.run, gate.Gate(app)(scope, None, send)).result()
    return sent[0]


@pytest.fixture
def lesson(monkeypatch):
    monkeypatch.setattr(gate, "launch", Launch(for_class=True, key="open-sesame"))


@pytest.fixture
def owner(monkeypatch):
    monkeypatch.setattr(gate, "is_own_connection", lambda client, server: True)


@pytest.mark.parametrize("tables", [gate.SOCKET_TABLES, []], ids=["socket tables", "own processes"])
def test_the_owner_is_known_by_the_connection(tables, monkeypatch):
    monkeypatch.setattr(gate, "SOCKET_TABLES", tables)
    with socket.create_server(("127.0.0.1", 0)) as server:
        with socket.create_connection(server.getsockname()) as client:
            ends = client.getsockname(), server.getsockname()
            assert gate.is_own_connection(*ends)
            assert not gate.is_own_connection(("127.0.0.2", ends[0][1]), ends[1])
        assert not gate.is_own_connection(*ends)


def test_whoever_is_not_known_for_the_owner_needs_the_printed_key():
    key = gate.launch.key
    assert ask()["status"] == 403
    assert ask(kind="websocket")["type"] == "websocket.close"
    assert ask(query="key=a-guess")["status"] == 403
    assert dict(ask(query=f"key={key}")["headers"])[b"set-cookie"].startswith(
        f"textviz_key_1={key};".encode()
    )
    assert ask(kind="websocket", cookie=f"textviz_key_1={key}")["type"] == "accepted"


def test_the_owner_is_given_no_key_and_cannot_be_claimed_by_a_header(owner):
    assert b"set-cookie" not in dict(ask(query=f"key={gate.launch.key}")["headers"])
    assert ask(**{"x-forwarded-for": "127.0.0.1:1"})["status"] == 403


def test_the_hosts_own_dashboard_answers_only_its_own_computer(owner):
    assert ask()["status"] == 200
    assert ask(ELSEWHERE)["status"] == 403
    assert ask(ELSEWHERE, "websocket")["type"] == "websocket.close"


def test_another_site_is_turned_away(owner):
    assert ask(kind="websocket", origin="http://h:1")["type"] == "accepted"
    assert ask(kind="websocket", origin="http://h:2")["type"] == "websocket.close"


@pytest.mark.parametrize("client", ["127.0.0.1", ELSEWHERE])
def test_a_class_shows_nothing_without_its_key(lesson, client):
    assert ask(client)["status"] == 403
    assert ask(client, query="key=密")["status"] == 403
    assert ask(client, "websocket", cookie="textviz_visitor=v")["type"] == "websocket.close"
    assert (
        ask(client, "websocket", cookie="textviz_visitor=v; textviz_key_1=open-sesame")["type"] == "accepted"
    )


def test_the_key_moves_to_a_cookie_and_each_visitor_gets_a_secret(lesson):
    first = ask(query="key=open-sesame")
    assert first["status"] == 307
    assert dict(first["headers"])[b"set-cookie"].startswith(b"textviz_key_1=open-sesame;")
    cookies = {dict(ask(cookie="textviz_key_1=open-sesame")["headers"])[b"set-cookie"] for _ in range(2)}
    assert len(cookies) == 2
    assert ask(kind="websocket", cookie="textviz_key_1=open-sesame")["type"] == "websocket.close"
