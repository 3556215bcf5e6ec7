"""Length-prefixed messages between processes."""

from __future__ import annotations

from _pickle import dumps, loads
from os import read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEADER = 8


def frame(message: object) -> bytes:
    body = dumps(message, 5)
    return len(body).to_bytes(HEADER, "big") + body


def send(descriptor: int, message: object) -> None:
    data = memoryview(frame(message))
    while data:
        data = data[write(descriptor, data) :]


def _exactly(descriptor: int, size: int) -> bytes:
    chunks = []
    while size:
        chunk = read(descriptor, min(size, 1 << 20))
        if not chunk:
            raise EOFError
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def receive(descriptor: int) -> Any:
    """Only for messages from the harness itself: this unpickles."""
    return loads(_exactly(descriptor, int.from_bytes(_exactly(descriptor, HEADER), "big")))
