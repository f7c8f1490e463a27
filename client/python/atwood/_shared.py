"""The one client, and if need be the one private server, that the module's functions share."""

import os
import threading
import time
import weakref
from collections.abc import Callable
from typing import TypeVar

import grpc

from atwood._client import Client
from atwood._connection import wait_until_grpc_stops
from atwood._errors import AtwoodError
from atwood._private_server import PrivateServer
from atwood._results import Stream

_Result = TypeVar("_Result")

# A call that finds the server dead within so many seconds came after its death, and is repeated.
# A later one may be what it died of.
_AT_ONCE = 1


class SharedClient:
    """A client that is replaced is only dropped, so it stays open for the calls that use it."""

    def __init__(self) -> None:
        self._start_afresh()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._disconnect, after_in_child=self._start_afresh)

    def _start_afresh(self) -> None:
        self._lock = threading.Lock()
        self._server: PrivateServer | None = None
        self._client: Client | None = None
        self._settings: tuple[str, ...] = ()
        self._clients: weakref.WeakSet[Client] = weakref.WeakSet()
        self._streams: weakref.WeakSet[Stream] = weakref.WeakSet()
        self._calls = 0

    def call(self, work: Callable[[Client], _Result], may_repeat: bool = True) -> _Result:
        with self._lock:
            client, server = self._connect()
            self._calls += 1
        began = time.monotonic()
        try:
            result = work(client)
            if isinstance(result, Stream):
                with self._lock:
                    self._streams.add(result)
            return result
        except AtwoodError as error:
            if error.code != grpc.StatusCode.UNAVAILABLE:
                raise
            self._client = None  # Its channel would refuse calls until its back-off is over.
            may_repeat &= time.monotonic() - began < _AT_ONCE and error.frames is None
            ending = server and server.ending(wait=True)
            if not ending:
                raise
            if not may_repeat:
                error.args = (f"the private server {ending}; the next call starts another",)
                raise
        finally:
            with self._lock:
                self._calls -= 1
        return self.call(work, may_repeat=False)

    def _connect(self) -> tuple[Client, PrivateServer | None]:
        address, token, ca_file = (os.environ.get(f"ATWOOD_{name}", "").strip()
                                   for name in ("SERVER", "TOKEN", "CA_FILE"))
        if not address and (self._server is None or self._server.ending()):
            self._server = PrivateServer()
        server = None if address else self._server
        settings = (server.address,) if server else (address, token, ca_file)
        client = self._client
        if client is None or settings != self._settings:
            client = (Client(server.address, token="", ca_file="", resume_for=0) if server
                      else Client())
            self._client, self._settings = client, settings
            self._clients.add(client)
        return client, server

    def _disconnect(self) -> None:
        """gRPC survives a fork only while it has no channel, and connecting again is quick.

        Dropping the clients would not do, since a notebook keeps its last traceback.
        """
        with self._lock:
            if self._calls == 0 and not any(stream._owner for stream in self._streams):
                clients, self._clients, self._client = list(self._clients), weakref.WeakSet(), None
                for client in clients:
                    client.close()
                if clients:
                    wait_until_grpc_stops()
