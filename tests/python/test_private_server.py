"""The server that the package starts for itself. Each test is a program of its own."""

import subprocess
import sys
from pathlib import Path

import pytest
from servers import eventually, run

import atwood

PRELUDE = """
import os, signal, sys, threading, atwood
def children():
    return [int(pid) for pid in open(f"/proc/self/task/{os.getpid()}/children").read().split()]
"""


def python(program):
    return run(sys.executable, "-c", PRELUDE + program, start_new_session=True, timeout=100)


def has_ended(pid):
    return not Path(f"/proc/{pid}/fd/0").exists()


def test_calls_and_threads_share_one_server(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    python("""
from concurrent.futures import ThreadPoolExecutor
with ThreadPoolExecutor(8) as pool:
    runs = list(pool.map(atwood.simulate, ["pendulum"] * 16))
[socket] = os.listdir(os.environ["TMPDIR"])
assert runs == [atwood.simulate("pendulum")] * 16  # It outlives the thread that started it.
assert os.listdir(os.environ["TMPDIR"]) == [socket]""")


def test_a_server_that_died_is_replaced_and_a_call_that_it_cut_short_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert "the private server was ended by signal 9" in python("""
first = atwood.simulate("pendulum")
os.kill(*children(), signal.SIGKILL)
assert atwood.simulate("pendulum") == first
threading.Timer(0.5, os.kill, [*children(), signal.SIGKILL]).start()
try:
    atwood.simulate("double-pendulum", until=1e9, every=1e3)
except atwood.AtwoodError as error:
    print(error)
assert atwood.simulate("pendulum") == first""")


def test_an_interrupt_ends_the_call_and_not_the_server():
    python("""
signal.signal(signal.SIGINT, signal.default_int_handler)
atwood.models()
server = children()
threading.Timer(0.2, os.killpg, [0, signal.SIGINT]).start()
try:
    atwood.simulate("double-pendulum", until=1e9, every=1e3)
    sys.exit("it was not interrupted")
except KeyboardInterrupt:
    atwood.simulate("pendulum")
assert children() == server""")


def test_the_variable_wins_whenever_it_is_set(start_server, monkeypatch):
    whole = atwood.simulate("pendulum", every=0.001)
    monkeypatch.setenv("ATWOOD_SERVER", start_server("--user-frames-per-call", 100).address)
    with pytest.warns(atwood.AtwoodWarning, match="quota"):
        assert len(atwood.simulate("pendulum", every=0.001)["t"]) == 100
    monkeypatch.delenv("ATWOOD_SERVER")
    assert atwood.simulate("pendulum", every=0.001) == whole


def test_forked_children_start_servers_of_their_own():
    python("""
import multiprocessing
def work(until):
    return atwood.simulate("pendulum", until=until)["t"][-1], len(children())
finished = atwood.stream("pendulum")
list(finished)
try:
    atwood.simulate("no-such-model")
except atwood.AtwoodError as error:
    last_error = error  # As a notebook keeps it.
server = children()
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(work, [1, 2, 3]) == [(1, 1), (2, 1), (3, 1)]
atwood.simulate("pendulum")
assert children() == server""")


def test_a_child_forked_with_a_client_open_is_told_what_to_do_and_leaves_its_server_alone():
    assert "use threads" in python("""
client = atwood.Client()
if os.fork() == 0:
    try:
        client.simulate("pendulum")
    except RuntimeError as error:
        print(error, flush=True)
    client.close()
    os._exit(0)
os.wait()
client.simulate("pendulum")""")


@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), signal.SIGKILL)"])
@pytest.mark.parametrize("caller", ["atwood", "atwood.Client()"])
def test_it_ends_with_its_program_though_a_forked_child_lives_on(caller, ending, tmp_path,
                                                                 monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("ATWOOD_KEY_FILE", "meant/for/another/server")
    with subprocess.Popen([sys.executable, "-c", PRELUDE + f"""
caller = {caller}
caller.simulate("pendulum")
assert os.listdir(os.environ["TMPDIR"])
print(*children(), flush=True)
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
{ending}"""], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        server = int(program.stdout.readline())
        eventually(lambda: has_ended(server))
    assert not list(tmp_path.iterdir())


def test_a_server_that_cannot_start_is_named_with_its_status(tmp_path, monkeypatch):
    program = tmp_path / "atwood-server"
    program.write_text("#!/bin/sh\nexit 7\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(atwood.AtwoodError, match="server did not start: it ended with status 7"):
        atwood.Client()
