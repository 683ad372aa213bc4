import socket

import pytest
from streamlit.web import cli

from textviz.cli import main
from textviz.commands import dashboard
from textviz.launch import Launch


@pytest.fixture
def start(monkeypatch, capsys):
    """Runs the launcher with no server, and gives its settings, Streamlit's flags and what it prints."""

    def start_(*arguments):
        launch, flags = Launch(), []
        monkeypatch.setattr(dashboard, "launch", launch)
        monkeypatch.setattr(dashboard, "_free_port", lambda address, ports: ports[0])
        monkeypatch.setattr(cli, "main", lambda words, **_: flags.extend(words))
        assert main([*arguments, "--no-browser"]) == 0
        launch.on_ready()
        return launch, flags, capsys.readouterr().out

    return start_


def test_the_default_is_private_to_this_computer(start):
    launch, flags, printed = start()
    assert not launch.for_class
    assert "--server.address=127.0.0.1" in flags
    assert "--server.allowedHosts=*" not in flags
    assert f"http://127.0.0.1:8501/?key={launch.key}" in printed


def test_off_loopback_the_link_holds_a_new_key(start):
    launch, _, printed = start("--host", "0.0.0.0")
    assert launch.for_class
    assert len(launch.key) >= 12
    assert f":8501/?key={launch.key}" in printed
    assert start("--host", "0.0.0.0")[0].key != launch.key


def test_a_port_in_use_gets_a_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 1
    assert "Choose another --port" in capsys.readouterr().err
