"""The channel to a server, and calls on it that go on after a break."""

import ipaddress
import os
import re
import threading
import time
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import grpc

from atwood._documents import FILE_NAME, with_keys
from atwood._errors import AtwoodError
from atwood._progress import result_of
from atwood._retries import Retries

Metadata = tuple[tuple[str, str], ...]

_CHANNEL_OPTIONS: list[tuple[str, int]] = [
    # The equations of a large model can pass gRPC's default of 4 MiB.
    ("grpc.max_receive_message_length", 64 << 20),
    # A network that vanishes without a word is noticed within 35 s.
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 15_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 2_000),
    # A shared pool would hand a new client the back-off of an earlier one that failed.
    ("grpc.use_local_subchannel_pool", 1),
]
# Kept for the process, since atwood.simulate connects again after a failure.
_answered: set[str] = set()
_open: set["Connection"] = set()
# The names of gRPC's threads, in Python and in its core.
_GRPC_THREAD = re.compile("channel_spin|managed_target|^(grpc_|event_engine|lifeguard)")


def is_on_this_machine(address: str) -> bool:
    """Names are not looked up for this."""
    if address.startswith(("unix:", "unix-abstract:")):
        return True
    host = re.sub(r":\d+$", "", address).strip("[]")
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return number.is_loopback or number.is_unspecified


class Connection:
    def __init__(self, address: str, token: str | Callable[[], str], authorities: bytes | None,
                 tls: bool | None, resume_for: float) -> None:
        _refuse_after_fork()
        if re.match("https?://", address, re.IGNORECASE):
            raise ValueError("the server's address is HOST:PORT, not the link to its lab")
        self._token = token
        self._renewing = threading.Lock()
        self.metadata = _metadata(self._token)
        if authorities is not None and b"CERTIFICATE-----" not in authorities:
            raise ValueError("the certificates to trust are not in PEM form")
        local = is_on_this_machine(address)
        self._tls = (authorities is not None or not local) if tls is None else tls
        options = _CHANNEL_OPTIONS + ([("grpc.enable_http_proxy", 0)] if local else [])
        self.channel = (
            grpc.secure_channel(address, grpc.ssl_channel_credentials(authorities), options)
            if self._tls else grpc.insecure_channel(address, options))
        self._address = address
        self._resume_for = resume_for
        self._closed = threading.Event()
        self.process = os.getpid()
        _open.add(self)

    def close(self) -> None:
        self._closed.set()
        _open.discard(self)
        self.channel.close()

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def check_usable(self) -> None:
        _refuse_after_fork()
        if self._closed.is_set():
            raise AtwoodError("the client has been closed", grpc.StatusCode.CANCELLED)

    def unary(self, method: grpc.UnaryUnaryMultiCallable, request: Any) -> Any:
        """Waits out a refusal that names a delay, so the call must be safe to repeat."""
        retries = Retries(self._resume_for)
        may_renew = True
        while True:
            self.check_usable()
            metadata = self.metadata
            try:
                return result_of(method.future(request, metadata=metadata))
            except grpc.RpcError as failure:
                error, delay = self._error_of(failure, request), _retry_delay(failure)
            if may_renew and self._renew_token(error, metadata):
                may_renew = False
            elif delay is None:
                raise error
            else:
                self._closed.wait(retries.wait_after(error, delay))

    def stream(self, method: Callable[..., Any], request: Any,
               resumes: bool = True) -> Generator[Any, None, None]:
        """Yields a header, batches and a summary, from as many calls as that takes.

        A fit or a check has no results before its end, and starts again after a break.
        """
        retries = Retries(self._resume_for if resumes else 0)
        has_header = would_repeat = False
        may_renew = True  # Once between one piece of progress and the next.
        reached = 0.0
        while True:
            self.check_usable()
            metadata = self.metadata
            call = method(request, metadata=metadata, wait_for_ready=retries.is_waiting)
            try:
                with retries.watching(call.cancel):
                    for response in call:
                        retries.note_answer()
                        _answered.add(self._address)
                        part = response.WhichOneof("part")
                        if part == "batch" and hasattr(response.batch, "checkpoint"):
                            has_results, came_to = _contents(response.batch)
                            if has_results or came_to > reached:
                                retries.note_progress()
                                may_renew = True
                            reached = max(reached, came_to)
                            would_repeat |= has_results
                            if response.batch.checkpoint:
                                request.checkpoint, would_repeat = response.batch.checkpoint, False
                        if part and not (part == "header" and has_header):
                            has_header = True
                            yield getattr(response, part)
                        if part in ("summary", "result"):
                            return
                error, delay = AtwoodError("the stream ended without its summary"), None
            except grpc.RpcError:
                error, delay = self._error_of(call, request), _retry_delay(call)
            finally:
                call.cancel()

            self.check_usable()
            # A server that has never answered is more likely a wrong address.
            is_away = error.code == grpc.StatusCode.UNAVAILABLE
            if would_repeat or (is_away and self._address not in _answered):
                raise error
            if may_renew and self._renew_token(error, metadata):
                may_renew = False
                retries = Retries(self._resume_for)  # Getting a token may have taken long.
            else:
                self._closed.wait(retries.wait_after(error, delay))

    def _renew_token(self, error: AtwoodError, refused: Metadata) -> bool:
        """Whether `error` refuses a token, and there is now another. Threads share the new one."""
        if error.code != grpc.StatusCode.UNAUTHENTICATED:
            return False
        with self._renewing:
            if self.metadata == refused:
                self.metadata = _metadata(self._token)
            return self.metadata != refused

    def _error_of(self, call: grpc.Call, request: Any) -> AtwoodError:
        message = call.details()
        source = getattr(request, "model", None) or getattr(request, "assignment", None)
        if source and source.file_name == FILE_NAME:
            message = with_keys(message, source.text)
        if call.code() == grpc.StatusCode.UNAVAILABLE:
            if "http1.x" in message or "ALPN" in message:
                message = "that looks like the port of the lab, and gRPC's is usually 50051"
            way = "with" if self._tls else "without"
            message = f"cannot reach a server at {self._address} {way} TLS: {message}"
        return AtwoodError(message, call.code())


def _metadata(source: str | Callable[[], str]) -> Metadata:
    token = (source() if callable(source) else source).strip("\ufeff \t\r\n")
    if not (token.isascii() and token.isprintable()):
        raise ValueError("the token has a character that is not printable ASCII")
    return (("authorization", f"Bearer {token}"),) if token else ()


def wait_until_grpc_stops() -> None:
    """It stops a few milliseconds after its last channel closes. A child forked sooner hangs."""
    give_up = time.monotonic() + 1  # Another library may be using it.
    while not _open and time.monotonic() < give_up:
        try:
            names = [path.read_text() for path in Path("/proc/self/task").glob("*/comm")]
            names += [thread.name for thread in threading.enumerate()]
            if not any(map(_GRPC_THREAD.search, names)):
                return
        except OSError:  # A thread has just ended.
            pass
        time.sleep(0.001)


def _refuse_after_fork() -> None:
    """gRPC may otherwise hang."""
    if any(connection.process != os.getpid() for connection in list(_open)):
        raise RuntimeError("this process was forked while an atwood.Client or a stream was open; "
                           "use threads, or multiprocessing's start method `spawn`")


def _retry_delay(call: grpc.Call) -> float | None:
    milliseconds = dict(call.trailing_metadata() or ()).get("grpc-retry-pushback-ms")
    return None if milliseconds is None else int(milliseconds) / 1000


def _contents(batch: Any) -> tuple[bool, float]:
    """Whether it has results, and how far the work has come. A checkpoint tells neither."""
    if hasattr(batch, "orbits"):
        return bool(batch.crossings or batch.orbits), 0
    if hasattr(batch, "points"):
        return bool(batch.points), 0
    if hasattr(batch, "exponents"):
        return bool(batch.exponents), batch.time_reached
    return bool(batch.events or any(series.values for series in batch.columns)), batch.time_reached
