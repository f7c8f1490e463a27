"""Real servers and other programs for the tests in Python, all on loopback."""

import errno
import os
import random
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ATWOOD_TEST_BUILD", ROOT / "build"))
CLAIMS = []


def run(*command, **options):
    """Gives the output of a command that must succeed."""
    ended = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                           **options)
    assert ended.returncode == 0, f"{command}\n{ended.stdout}\n{ended.stderr}"
    return ended.stdout


def free_port():
    """A port that stays free: it is below those that Linux hands out, and this process holds the
    UDP port of that number, which tells the other tests that it is taken."""
    while True:
        address = ("127.0.0.1", random.SystemRandom().randrange(20_000, 30_000))
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(address)
            socket.create_server(address).close()
        except OSError as error:
            claim.close()
            if error.errno != errno.EADDRINUSE:
                raise
        else:
            CLAIMS.append(claim)
            return address[1]


def eventually(condition):
    give_up = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never came true"
        time.sleep(0.05)
    return result


def make_certificate(certificate, key):
    run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
        "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1",
        "-keyout", key, "-out", certificate)


class Server:
    def __init__(self, *flags, listen="127.0.0.1:0"):
        self.process = subprocess.Popen(
            ["atwood-server", "--listen", listen, "--metrics", "127.0.0.1:0", *map(str, flags),
             "--log-level", "warning"], stdout=subprocess.PIPE, text=True)
        for line in self.process.stdout:
            if line.startswith("metrics on "):
                self.metrics_url = line.split()[-1]
            if line.startswith("listening on "):
                self.address = line.split()[-1]
                return
        raise AssertionError("the server did not start")

    def metrics(self):
        with urllib.request.urlopen(self.metrics_url) as page:
            return page.read().decode()

    def total(self, series):
        """The sum of the series whose lines begin so."""
        return sum(float(line.split()[-1]) for line in self.metrics().splitlines()
                   if line.startswith(series))

    def kill(self):
        self.process.kill()
        self.process.communicate()
