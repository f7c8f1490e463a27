"""A server for this process alone, as the command line has. It opens no port."""

import os
import shutil
import subprocess
import weakref
from pathlib import Path

import grpc

from atwood._errors import AtwoodError

# What bundling/bundle.py adds to the package.
_BUNDLE = Path(__file__).resolve().parent / "server"
_SECONDS_TO_END = 2

_started: "weakref.WeakSet[PrivateServer]" = weakref.WeakSet()


def _command() -> tuple[list[str], dict[str, str]]:
    """With its environment. The package's own server comes first, since their versions agree."""
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("ATWOOD_") or name == "ATWOOD_WORKERS"}
    if _BUNDLE.is_dir():
        # It brings its own C library, so it must load no library, character set or OpenSSL
        # provider that was made for this system's.
        environment = {name: value for name, value in environment.items()
                       if not name.startswith("LD_")}
        environment.update(GCONV_PATH=str(_BUNDLE / "gconv"), OPENSSL_CONF=os.devnull)
        return [str(_BUNDLE / "atwood-server"), "--library-path", "$ORIGIN",
                str(_BUNDLE / "lib" / "atwood-server")], environment
    if program := shutil.which("atwood-server"):
        return [program], environment
    raise AtwoodError(
        "there is no server to use: set ATWOOD_SERVER to your class's HOST:PORT, put atwood-server "
        "on PATH, or install the manylinux wheel, which has one", grpc.StatusCode.UNAVAILABLE)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.terminate()
        try:
            process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            process.kill()


class PrivateServer:
    """It ends when its standard input closes, and so never outlives this process."""

    def __init__(self) -> None:
        command, environment = _command()
        try:
            # In a session of its own, it survives a Ctrl-C that only interrupts one call.
            self._process = subprocess.Popen(
                [*command, "--private", "--log-level", "error"], env=environment, bufsize=0,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        except OSError as error:
            raise AtwoodError(f"{command[0]} did not start: {error.strerror}",
                              grpc.StatusCode.UNAVAILABLE) from None
        self._finalizer = weakref.finalize(self, _stop, self._process)
        _started.add(self)
        line = self._process.stdout.readline().decode() if self._process.stdout else ""
        self.address = line.strip().removeprefix("listening on ")
        if not self.address.startswith("unix:"):
            ending = self.ending(wait=True) or "printed no address"
            self.close()
            raise AtwoodError(f"{command[0]} did not start: it {ending}",
                              grpc.StatusCode.UNAVAILABLE)

    def ending(self, wait: bool = False) -> str | None:
        """How it ended, or None if it is running. `wait` gives one that is ending the time to."""
        try:
            status = self._process.wait(_SECONDS_TO_END if wait else 0)
        except subprocess.TimeoutExpired:
            return None
        return f"was ended by signal {-status}" if status < 0 else f"ended with status {status}"

    def close(self) -> None:
        self._finalizer()

    def _leave_to_parent(self) -> None:
        """A forked child must neither stop the server nor hold its input open."""
        self._finalizer.detach()
        self._process.returncode = 0
        for pipe in self._process.stdin, self._process.stdout:
            if pipe:
                pipe.close()


def _after_fork() -> None:
    for server in list(_started):
        server._leave_to_parent()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
