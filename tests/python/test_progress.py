"""Long work shows how far it has come, and an interrupt ends it, in a kernel and on a terminal."""

import os
import pty
import signal
import subprocess
import sys

import pytest
from jupyter_client.manager import start_new_kernel
from servers import Server, eventually

ENDLESS = {
    "simulate": 'atwood.simulate("double-pendulum", until=1e8)',
    "section": 'atwood.section("double-pendulum", "theta1 = 0", until=1e8)',
    "sweep": 'atwood.sweep("double-pendulum", {"theta1": [1, 2]}, until=1e8)',
    "lyapunov": 'atwood.lyapunov("double-pendulum", until=1e8)',
}


@pytest.fixture(scope="module")
def server():
    server = Server()
    yield server
    server.kill()


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("ipython"))
    manager, client = start_new_kernel(env={**os.environ, "IPYTHONDIR": home})

    def execute(code, interrupts=False):
        """The cell's outputs. It is interrupted at its first display, if that is asked for."""
        outputs = []

        def note(message):
            if message["msg_type"] not in ("status", "execute_input"):
                outputs.append({"type": message["msg_type"], **message["content"]})
            if interrupts and message["msg_type"] == "display_data":
                manager.interrupt_kernel()

        client.execute_interactive(code, output_hook=note, timeout=60, stop_on_error=False)
        return outputs

    assert execute("import atwood, atwood._progress") == []
    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def assert_interrupted(outputs):
    *_, cleared, error = outputs
    assert "<progress" in outputs[0]["data"]["text/html"]
    assert (cleared["type"], cleared["data"]["text/html"]) == ("update_display_data", "")
    assert error["ename"] == "KeyboardInterrupt"


@pytest.mark.parametrize("name", ENDLESS)
def test_an_interrupt_cancels_the_call_and_leaves_the_client_usable(kernel, server, name):
    kernel(f"client = atwood.Client({server.address!r}); atwood._progress._QUIET_SECONDS = 0.1")
    assert_interrupted(kernel(ENDLESS[name].replace("atwood.", "client."), interrupts=True))
    eventually(lambda: server.total("atwood_open_calls") == 0)
    result = kernel("client.simulate('pendulum', until=2)['t'][-1].item()")[-1]
    assert result["data"]["text/plain"] == "2.0"


def test_the_private_server_outlives_an_interrupt(kernel):
    kernel("atwood._progress._QUIET_SECONDS = 0.1; atwood.models()")
    kernel("first = atwood._shared_client._server")
    assert_interrupted(kernel(ENDLESS["simulate"], interrupts=True))
    assert "<iframe" in kernel("atwood.simulate('pendulum')")[-1]["data"]["text/html"]
    assert kernel("assert atwood._shared_client._server is first") == []


def test_an_interrupt_ends_the_wait_for_one_answer(kernel, start_server):
    server = start_server()
    kernel(f"atwood._progress._QUIET_SECONDS = 0.1; client = atwood.Client({server.address!r})")
    kernel("client.models()")
    server.process.send_signal(signal.SIGSTOP)
    assert_interrupted(kernel("client.models()", interrupts=True))
    server.process.send_signal(signal.SIGCONT)
    assert kernel("'pendulum' in client.models()")[-1]["data"]["text/plain"] == "True"


def test_a_call_within_the_quiet_time_shows_nothing(kernel):
    assert kernel("atwood._progress._QUIET_SECONDS = 600; run = atwood.simulate('pendulum')") == []


def script(code):
    return [sys.executable, "-c",
            f"import atwood, atwood._progress; atwood._progress._QUIET_SECONDS = 0; {code}"]


def test_a_terminal_gets_one_line_that_is_wiped():
    screen, terminal = pty.openpty()
    subprocess.run(script("atwood.simulate('pendulum', until=7)"), stderr=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    os.close(terminal)
    os.close(screen)
    assert " s of 7 s" in shown and "\n" not in shown and shown.endswith("\r\x1b[K")


def test_a_pipe_gets_nothing():
    ended = subprocess.run(script("atwood.simulate('pendulum')"), capture_output=True, check=True)
    assert (ended.stdout, ended.stderr) == (b"", b"")
