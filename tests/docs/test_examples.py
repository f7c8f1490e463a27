"""Runs each page's commands, models and programs, in order and in a folder of the page's own."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap

import pytest
import yaml
from manual import PAGES, blocks_of, save_files
from servers import BUILD, ROOT, free_port, make_certificate, run

NUMBER = re.compile(r"(?<!\w)-?\d+(?:\.\d+)?(?:e[-+]\d+)?")
# What a reader is taken to have.
FILES = {
    "class.csv": "login\nada\nbo\n",
    "gradebook.csv": "Student,ID,SIS Login ID\n    Points Possible,,\nAda,1,ada\n",
    "my.yaml": "coordinates: [theta]\nkinetic: theta'^2/2\npotential: -10*cos(thta)\n",
    "answers.csv": "student,part,answer\nada,reach,39.9 cm\n",
    "handed-in/reach.txt": "39.9 cm\n",
}


class Reader:
    def __init__(self, page, folder, start_server, cleanup):
        self.folder, self.start_server, self.cleanup = folder, start_server, cleanup
        self.ports = {"50051": free_port(), "8080": free_port(), "8443": free_port()}
        self.environment = os.environ | {"ATWOOD_METRICS": "off", "TZ": "UTC"}
        for name in "client", "docs", "proto":
            (folder / name).symlink_to(ROOT / name)
        # A copy, so that its scripts find the build under test beside it.
        shutil.copytree(ROOT / "deploy", folder / "deploy")
        (folder / "build").symlink_to(BUILD)
        for name, text in FILES.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text)
        save_files([*PAGES, page], folder)
        make_certificate(folder / "chain.pem", folder / "key.pem")

    def local(self, text):
        """With ports of its own on loopback, and without building again."""
        text = re.sub(r"[\w.]+:(50051|8080|8443)\b",
                      lambda found: f"127.0.0.1:{self.ports[found[1]]}", text)
        return text.replace("./dev run", "atwood run").replace("python3 ", f"{sys.executable} ")

    def run(self, *command):
        return run(*command, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL)

    def provide(self, what):
        sign_in = ["--data-dir", self.folder]
        server = self.start_server("--http", self.local("localhost:8080"),
                                   *{"server": [], "sign-in": sign_in, "course": sign_in}[what],
                                   listen=self.local("localhost:50051"))
        mint = ["atwood-server", "token", *sign_in, "--subject"]
        if what == "sign-in":
            (self.folder / "token.txt").write_text(self.run(*mint, "ada"))
        if what == "course":
            token = self.run(*mint, "emmy", "--role", "instructor", "--course", "class")
            self.environment |= {"ATWOOD_SERVER": server.address, "ATWOOD_TOKEN": token.strip()}

    def sh(self, block):
        command = ["bash", "-euo", "pipefail", "-c", self.local(block.text)]
        if "serves" not in block.marks:
            self.run(*command)
            return
        shell = self.cleanup.enter_context(subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, text=True,
            start_new_session=True))
        self.cleanup.callback(os.killpg, shell.pid, signal.SIGKILL)
        assert any(line.startswith("listening on") for line in shell.stdout), block.text

    def console(self, block):
        command, shown = self.local(block.text).removeprefix("$ ").split("\n", 1)
        printed = self.run("bash", "-c", f"({command}) 2>&1 || true")
        shown, printed = (re.sub(r"eyJ\S+|\d{4}-\d\d-\d\dT[\d:]+Z|(?<=work  ).*", "…", text)
                          for text in (shown, printed))
        assert NUMBER.sub("0", printed).split() == NUMBER.sub("0", shown).split()
        if "varies" not in block.marks:
            figures = [float(number) for number in NUMBER.findall(printed)]
            assert figures == pytest.approx([float(number) for number in NUMBER.findall(shown)],
                                            rel=1e-4, abs=1e-12), block.text

    def yaml(self, block):
        content = yaml.safe_load(block.text)
        text = block.text
        if "model" in block.marks:
            text = f"model: {block.marks['model']}\n" + (
                text + "parts: {motion: {kind: equations}}" if "vary" in content
                else "parts:\n" + textwrap.indent(text, "  "))
        (self.folder / "shown.yaml").write_text(text)
        if "coordinates" in content or "bodies" in content:
            self.run("atwood", "run", "shown.yaml", "--until", "1")
        else:
            self.run("atwood", "check", "shown.yaml", "--variants", "3")

    def python(self, block):
        self.run(sys.executable, "-W", "error::UserWarning", "-c", self.local(block.text))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, start_server):
    with contextlib.ExitStack() as cleanup:
        reader = Reader(page, tmp_path, start_server, cleanup)
        for block in blocks_of(page):
            if block.language in ("text", "json") or block.marks.keys() & {"by", "untested"}:
                continue
            if "with" in block.marks:
                reader.provide(block.marks["with"])
            getattr(reader, block.language)(block)
