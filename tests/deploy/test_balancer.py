"""The deployed haproxy.cfg, with its own ports and name server, before two real replicas."""

import contextlib
import http.client
import os
import socket
import sqlite3
import ssl
import struct
import subprocess
import threading
import types
import urllib.error
import urllib.request

import grpc
import numpy as np
import pytest
from servers import ROOT, eventually, free_port, make_certificate, run

import atwood

HOSTS = ["127.0.0.2", "127.0.0.3"]


def answer_questions(listener):
    """Gives HOSTS for any name, until an empty question comes."""
    while (received := listener.recvfrom(512))[0]:
        question, sender = received
        name_and_type = question[12:question.index(0, 12) + 5]
        records = [struct.pack("!HHHIH", 0xC00C, 1, 1, 5, 4) + socket.inet_aton(host)
                   for host in HOSTS]
        counts = struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        listener.sendto(question[:2] + counts + name_and_type + b"".join(records), sender)


@pytest.fixture
def site(start_server, tmp_path):
    names = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    names.bind(("127.0.0.1", 0))
    answering = threading.Thread(target=answer_questions, args=[names], daemon=True)
    answering.start()

    public, rpc, lab = free_port(), free_port(), free_port()
    make_certificate(tmp_path / "tls.crt", tmp_path / "tls.key")
    replicas = [start_server("--data-dir", tmp_path / "data", "--http", f"{host}:{lab}",
                             "--behind-tls-proxy", "--drain", "1h", listen=f"{host}:{rpc}")
                for host in HOSTS]
    text = (ROOT / "deploy/balancer/haproxy.cfg").read_text()
    for old, new in [("parse-resolv-conf", "nameserver test %s:%d" % names.getsockname()),
                     (":8443 ", f"127.0.0.1:{public} "), (":8404", f"127.0.0.1:{free_port()}"),
                     (":50051 ", f":{rpc} "), ("8080 ", f"{lab} "),
                     ("/etc/atwood/tls", str(tmp_path)), ("maxconn 10000", "maxconn 100"),
                     ("retries 3", "retries 3\n    option log-health-checks")]:
        assert old in text
        text = text.replace(old, new)
    (tmp_path / "haproxy.cfg").write_text(text)
    log, failures = tmp_path / "log", tmp_path / "failures"
    with log.open("w") as stderr, failures.open("w") as stdout:
        balancer = subprocess.Popen(
            ["haproxy", "-db", "-f", tmp_path / "haproxy.cfg"],
            env=os.environ | {"REPLICAS": "replicas.test"}, stdout=stdout, stderr=stderr)
    try:
        eventually(lambda: balancer.poll() is not None
                   or log.read_text().count("Layer7 check passed") >= 8)
        assert balancer.returncode is None, log.read_text()
        token = run("atwood-server", "token", "--data-dir", tmp_path / "data", "--subject", "ada")
        yield types.SimpleNamespace(
            replicas=replicas, log=log, failures=failures,
            url=f"https://localhost:{public}", token=token.strip(),
            tls=ssl.create_default_context(cafile=tmp_path / "tls.crt"),
            client=atwood.Client(f"localhost:{public}", token=token, ca_file=tmp_path / "tls.crt"))
    finally:
        balancer.kill()
        balancer.wait()
        names.sendto(b"", names.getsockname())
        answering.join()
        names.close()


def open_streams(site, count):
    return [site.client.stream("pendulum", until=1e4, speed=1) for _ in range(count)]


def open_calls(site):
    return [replica.total("atwood_open_calls") for replica in site.replicas]


def test_the_calls_of_one_connection_are_shared_out_and_avoid_a_draining_replica(site):
    streams = open_streams(site, 6)
    assert open_calls(site) == [3, 3]
    site.replicas[0].process.terminate()
    eventually(lambda: site.log.read_text().count("is DOWN") >= 4)
    streams += open_streams(site, 4)
    assert open_calls(site) == [3, 7]


def test_a_stream_outlives_its_replica(site):
    stream = site.client.stream("double-pendulum", until=3, every=0.01, speed=1)
    parts = [next(stream)]
    site.replicas[open_calls(site).index(1)].kill()
    parts += stream
    whole = site.client.simulate("double-pendulum", until=3, every=0.01)
    assert np.array_equal(np.concatenate([part["theta2"] for part in parts]), whole["theta2"])


def test_the_lab_shares_the_port_and_unmetered_services_do_not(site):
    call = urllib.request.Request(
        site.url + "/atwood.v1.SimulationService/ListModels", b"{}",
        {"Content-Type": "application/json", "Origin": site.url,
         "Authorization": f"Bearer {site.token}"})
    with urllib.request.urlopen(call, context=site.tls) as reply:
        assert b"swinging-atwood" in reply.read()
    with pytest.raises(grpc.RpcError) as caught:
        site.client.channel.unary_unary("/grpc.health.v1.Health/Check")(b"")
    assert caught.value.code() == grpc.StatusCode.PERMISSION_DENIED


def status_of(site, path):
    try:
        with urllib.request.urlopen(site.url + path, context=site.tls) as reply:
            return reply.status
    except urllib.error.HTTPError as error:
        return error.code


def test_simulations_go_on_while_no_replica_has_its_database(site, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "data/atwood.db", timeout=60)) as database:
        database.executescript("DELETE FROM migrations")
    eventually(lambda: site.log.read_text().count("is DOWN") >= 4)
    assert [status_of(site, path) for path in ["/readyz", "/healthz"]] == [503, 200]
    assert len(site.client.simulate("pendulum", until=1, every=0.5)["t"]) == 3


def test_a_flood_of_health_checks_stops_at_the_balancer(site):
    connection = http.client.HTTPSConnection(site.url.removeprefix("https://"), context=site.tls)

    def ask():
        connection.request("GET", "/healthz")
        reply = connection.getresponse()
        return reply.read() and reply.status

    with contextlib.closing(connection):
        assert 429 in (ask() for _ in range(5000))
    assert status_of(site, "/readyz") == 429
    assert status_of(site, "/lti/keys") != 429 and "is DOWN" not in site.log.read_text()


def test_only_failures_are_logged_and_without_their_queries(site):
    urllib.request.urlopen(site.url + "/healthz", context=site.tls).read()
    for replica in site.replicas:
        replica.process.terminate()
    eventually(lambda: site.log.read_text().count("is DOWN") >= 8)
    with pytest.raises(urllib.error.HTTPError):
        urllib.request.urlopen(site.url + "/lti/login?login_hint=ada", context=site.tls)
    eventually(lambda: "status=503" in site.failures.read_text())
    [line] = site.failures.read_text().splitlines()
    assert line.endswith('path="/lti/login"')
