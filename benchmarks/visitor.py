"""A visitor without a browser, who speaks Streamlit's websocket protocol to a server on loopback."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import ClientConnection, connect

from pages.parts.gate import VISITOR_COOKIE


class Visitor:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self.elements: list[Element] = []

    def ask(self, page: str, *widgets: WidgetState) -> None:
        message = BackMsg()
        message.rerun_script.page_name = page
        message.rerun_script.widget_states.widgets.extend(widgets)
        self._socket.send(message.SerializeToString())

    def hear(self) -> None:
        """Waits for the whole page, and fails on a traceback."""
        while True:
            message = ForwardMsg.FromString(self._socket.recv(120))
            if message.HasField("new_session"):
                self.elements = []
            elif message.delta.HasField("new_element"):
                self.elements.append(element := message.delta.new_element)
                if element.HasField("exception"):
                    raise AssertionError(element.exception.message)
            elif message.HasField("script_finished") and not message.script_finished:
                return

    def widget(self, key: str) -> str:
        """The id of the control with this catalogue key."""
        ids = (getattr(getattr(x, x.WhichOneof("type")), "id", "") for x in self.elements)
        return next(x for x in ids if f"-{key}-" in x)


@contextmanager
def visiting(url: str) -> Iterator[Visitor]:
    cookie = {"Cookie": f"{VISITOR_COOKIE}={secrets.token_hex(8)}"}
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    with connect(
        address, subprotocols=["streamlit"], additional_headers=cookie, max_size=None, proxy=None
    ) as socket:
        yield Visitor(socket)
