"""The web server's WebSocket, with fewer system calls: they are most of what a frame costs."""

from typing import cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import State

EXTENSION = "byname.wire"
# A client that has this many bytes waiting has stopped reading.
_LONGEST_BACKLOG = 2_000_000


class Wire(WebSocketsSansIOProtocol):
    """The application finds it in its scope's extensions."""

    _is_flush_due = False

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][EXTENSION] = {"wire": self}

    def send_receive_event_to_app(self) -> None:
        """Reading pauses only once the application has fallen behind, and not after every frame."""
        keeps_up = not self.read_paused and self.queue.empty()
        self.read_paused |= keeps_up
        super().send_receive_event_to_app()
        self.read_paused &= not keeps_up

    def forget_handshake(self) -> None:
        """Its headers are a tenth of a socket's memory."""
        self.request.headers.clear()
        self.response.headers.clear()
        cast(list[object], self.scope["headers"]).clear()

    def put(self, text: bytes) -> None:
        """Never waits, so that a slow reader holds up nobody else. One turn of the loop makes one write."""
        if self.conn.state is State.OPEN and not self.close_sent:
            self.conn.send_text(text)
            if not self._is_flush_due:
                self._is_flush_due = True
                self.loop.call_soon(self._flush)

    def _flush(self) -> None:
        self._is_flush_due = False
        if not self.transport.is_closing():
            self.transport.write(b"".join(self.conn.data_to_send()))
            if self.transport.get_write_buffer_size() > _LONGEST_BACKLOG:
                self.transport.abort()
