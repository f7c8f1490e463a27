"""How the Python package finds a server, signs in, and goes on after a break."""

import signal
import threading

import grpc
import numpy as np
import pytest
from servers import eventually, free_port, make_certificate, run

import atwood
from atwood._blocks import Block
from atwood._connection import is_on_this_machine
from atwood.v1 import run_pb2, simulation_pb2, simulation_pb2_grpc

PACED = {"until": 2, "every": 0.01, "speed": 1}


def test_the_variables_give_the_server_the_token_and_the_authority(start_server, tmp_path,
                                                                   monkeypatch):
    make_certificate(tmp_path / "crt", tmp_path / "key")
    server = start_server("--data-dir", tmp_path, "--tls-cert", tmp_path / "crt",
                          "--tls-key", tmp_path / "key")
    monkeypatch.setenv("ATWOOD_SERVER", server.address)
    with pytest.raises(atwood.AtwoodError, match="cannot reach a server at .* without TLS"):
        atwood.simulate("pendulum")
    with pytest.raises(atwood.AtwoodError, match="cannot reach a server at .* with TLS"):
        atwood.Client(tls=True).simulate("pendulum")
    monkeypatch.setenv("ATWOOD_CA_FILE", str(tmp_path / "crt"))
    with pytest.raises(atwood.AtwoodError) as caught:
        atwood.simulate("pendulum")
    assert caught.value.code == grpc.StatusCode.UNAUTHENTICATED

    monkeypatch.setenv("ATWOOD_TOKEN",
                       run("atwood-server", "token", "--data-dir", tmp_path, "--subject", "ada"))
    assert "smile" in atwood.models()["swinging-atwood"].presets
    assert atwood.simulate("pendulum") == atwood.Client("").simulate("pendulum")
    with atwood.Client() as client:
        stub = simulation_pb2_grpc.SimulationServiceStub(client.channel)
        assert stub.ListModels(simulation_pb2.ListModelsRequest(), metadata=client.metadata).models


def test_a_run_ends_with_its_token_and_keeps_its_frames_or_goes_on_with_a_new_one(start_server,
                                                                                  tmp_path):
    server = start_server("--data-dir", tmp_path)

    def token(lifetime):
        return run("atwood-server", "token", "--data-dir", tmp_path, "--subject", "ada",
                   "--expires", lifetime)

    with pytest.raises(atwood.AtwoodError, match="expired .* during the call") as caught:
        atwood.Client(server.address, token=token("3s")).simulate("pendulum", until=1e9, every=100)
    assert caught.value.code == grpc.StatusCode.UNAUTHENTICATED
    assert caught.value.frames["t"][:2].tolist() == [0, 100]

    lifetimes = ["1h", "3s"]
    client = atwood.Client(server.address, token=lambda: token(lifetimes.pop()))
    parts = list(client.stream("double-pendulum", until=3.5, every=0.01, speed=1))
    whole = client.simulate("double-pendulum", until=3.5, every=0.01)
    assert not lifetimes
    assert np.array_equal(np.concatenate([part["theta2"] for part in parts]), whole["theta2"])


def test_new_tokens_that_are_all_refused_are_not_asked_for_for_ever(start_server, tmp_path):
    tokens = iter("abcd")
    client = atwood.Client(start_server("--data-dir", tmp_path).address, token=lambda: next(tokens))
    for call in client.models, lambda: client.simulate("pendulum"):
        with pytest.raises(atwood.AtwoodError, match="malformed"):
            call()
    assert list(tokens) == ["d"]


def test_a_token_goes_without_tls_only_to_this_machine():
    for address in "localhost:1", "127.9.0.1:1", "[::1]:1", "0.0.0.0:1", "unix:/a":
        assert is_on_this_machine(address), address
    for address in "127.example.com:1", "localhost.example:1", "192.0.2.1:1", "[2001:db8::1]:1":
        assert not is_on_this_machine(address), address


def test_wrong_settings_are_named(monkeypatch):
    with pytest.raises(ValueError, match="not the link"):
        atwood.Client("http://127.0.0.1:1/")
    with pytest.raises(ValueError, match="printable"):
        atwood.Client("127.0.0.1:1", token="a\nb")
    with pytest.raises(ValueError, match="PEM"):
        atwood.Client("127.0.0.1:1", ca_file=__file__)
    with pytest.raises(atwood.AtwoodError, match="cannot reach"):
        atwood.Client("unix:/nobody/listens", resume_for=1e6).simulate("pendulum")
    monkeypatch.setenv("PATH", "")
    with pytest.raises(atwood.AtwoodError, match="set ATWOOD_SERVER"):
        atwood.Client()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_restart_changes_no_frame(start_server, ending):
    server = start_server(listen=f"127.0.0.1:{free_port()}")
    stream = atwood.Client(server.address).stream("double-pendulum", **PACED)
    parts = [next(stream), next(stream)]
    server.process.send_signal(ending)
    server.process.communicate()
    threading.Timer(0.5, start_server, kwargs={"listen": server.address}).start()
    parts += stream
    whole = atwood.simulate("double-pendulum", until=2, every=0.01)
    for name in whole:
        assert np.array_equal(np.concatenate([part[name] for part in parts]), whole[name])
    assert stream.summary.outcome == whole.summary.outcome


def test_a_server_that_stays_away_is_reported(start_server):
    server = start_server(listen=f"127.0.0.1:{free_port()}")
    stream = atwood.Client(server.address, resume_for=1).stream("pendulum", speed=1)
    server.kill()
    with pytest.raises(atwood.AtwoodError, match="cannot reach"):
        list(stream)
    with pytest.raises(atwood.AtwoodError, match="interrupted before its end"):
        list(stream)


def test_a_restart_between_calls_is_waited_for_and_the_labs_port_is_named(start_server,
                                                                          monkeypatch):
    lab = f"127.0.0.1:{free_port()}"
    server = start_server("--http", lab, listen=f"127.0.0.1:{free_port()}")
    with pytest.raises(atwood.AtwoodError, match="the port of the lab"):
        atwood.Client(lab).models()
    monkeypatch.setenv("ATWOOD_SERVER", server.address)
    before = atwood.simulate("pendulum")
    server.kill()
    threading.Timer(0.5, start_server, kwargs={"listen": server.address}).start()
    assert atwood.simulate("pendulum") == before


def test_a_loop_waits_out_its_quota_and_a_spent_budget_warns(start_server):
    server = start_server("--user-calls-per-second", 2, "--user-frames-per-call", 100)
    client = atwood.Client(server.address)
    while not server.total("atwood_refusals_total"):
        client.simulate("pendulum", until=0)
    with pytest.warns(atwood.AtwoodWarning, match="quota"):
        assert len(client.simulate("pendulum", every=0.001)["t"]) == 100
    with pytest.raises(atwood.AtwoodError) as caught:
        impatient = atwood.Client(server.address, resume_for=0)
        for _ in range(1000):
            impatient.simulate("pendulum", until=0)
    assert caught.value.code == grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_unary_call_waits_out_its_quota_too(start_server):
    server = start_server("--user-calls-per-second", 2)
    client = atwood.Client(server.address)
    while not server.total("atwood_refusals_total"):
        assert "pendulum" in client.models()


@pytest.mark.parametrize("frames", [1, 15, 16, 17, 2047, 2048])
@pytest.mark.parametrize("expected", [0, 40, float("inf")])
def test_batches_of_any_length_become_an_array(frames, expected):
    rows = [[row + i / 7 for i in range(frames)] for row in range(3)]
    block = Block(3, expected)
    for _ in range(3):
        assert block.add([run_pb2.Series(values=row) for row in rows]) == frames
        assert block.add([]) == 0
    assert block.array().tolist() == [3 * row for row in rows] and block.array().flags.writeable


def test_leaving_a_stream_ends_its_work(start_server):
    server = start_server()
    client = atwood.Client(server.address)
    for _ in client.stream("pendulum", until=1e6, every=0.01, speed=1):
        assert server.total("atwood_open_calls") == 1
        break
    eventually(lambda: server.total("atwood_open_calls") == 0)

    stream = client.stream("pendulum", until=1e6, every=0.01, speed=1)
    client.close()
    with pytest.raises(atwood.AtwoodError, match="has been closed"):
        list(stream)
    with pytest.raises(atwood.AtwoodError, match="has been closed"):
        client.simulate("pendulum")
