"""The build backend (PEP 517) for `pip install` of the whole repository, as from a git URL.

It compiles the server, without its lab, and puts it inside the package. A machine that cannot do
so gets the plain package if it has another server to use, and otherwise an error. CMAKE_ARGS adds
options for CMake.
"""

import functools
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from bundle import ROOT, bundle

PACKAGE = ROOT / "client/python"
BUILD = ROOT / "build-wheel"
# The system's programs and libraries, since those of an active conda environment do not fit them.
SYSTEM = {**{name: value for name, value in os.environ.items()
             if "CONDA_PREFIX" not in os.environ or os.environ["CONDA_PREFIX"] not in value},
          "PATH": "/usr/local/bin:/usr/bin:/bin",
          # pip clones into a new folder each time, which should not defeat the compiler's cache.
          "CCACHE_BASEDIR": str(ROOT), "CCACHE_NOHASHDIR": "1"}
# A compiler takes up to so many bytes.
MEMORY_PER_JOB = 2 << 30


def _setuptools() -> Any:
    os.chdir(PACKAGE)
    from setuptools import build_meta
    return build_meta


def _obstacle() -> str | None:
    """Configures the build, or says why it cannot be done."""
    if sys.platform != "linux":
        return "The server runs only on Linux."
    for program in "cmake", "ninja":
        if not shutil.which(program, path=SYSTEM["PATH"]):
            return f"There is no {program} in {SYSTEM['PATH']}."
    ended = subprocess.run(
        ["cmake", "-S", str(ROOT), "-B", str(BUILD), "-G", "Ninja", "--log-level=WARNING",
         *(f"-DATWOOD_BUILD_{part}=OFF" for part in ("CLI", "LAB", "TESTS")),
         "-DATWOOD_INSTALL=OFF", *shlex.split(os.environ.get("CMAKE_ARGS", ""))],
        env=SYSTEM, capture_output=True, text=True)
    return ended.stderr.strip() or "CMake failed." if ended.returncode else None


@functools.cache
def _builds_server() -> bool:
    obstacle = _obstacle()
    if obstacle and not (os.environ.get("ATWOOD_SERVER") or shutil.which("atwood-server")):
        rows = [line.split() for line in (ROOT / "packages.txt").read_text().splitlines()]
        packages = [row[1] for row in rows
                    if row[:1] == ["build"] and row[1] not in ("nodejs", "npm")]
        sys.exit(f"""{obstacle}

atwood's server cannot be compiled on this machine, for the reason above. Do one of these:
- Install the manylinux wheel, which has the server inside. `./dev package` makes it on Debian 12.
- To use a class's server, set ATWOOD_SERVER to its HOST:PORT, and install again.
- On Debian 12, run this as root, and install again. Compiling takes about ten minutes.
  apt-get install --no-install-recommends {' '.join(packages)}""")
    return obstacle is None


def get_requires_for_build_wheel(config_settings: Any = None) -> list[str]:
    # The packages that compile the server also generate the stubs.
    return [] if _builds_server() else ["grpcio-tools>=1.49"]


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Any = None) -> str:
    _use_system_protoc()
    return str(_setuptools().prepare_metadata_for_build_wheel(os.path.abspath(metadata_directory)))


def _use_system_protoc() -> None:
    if _builds_server():
        os.environ["PATH"] = SYSTEM["PATH"]


def build_wheel(wheel_directory: str, config_settings: Any = None,
                metadata_directory: str | None = None) -> str:
    destination = Path(wheel_directory).resolve()
    if not _builds_server():
        return str(_setuptools().build_wheel(str(destination)))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    jobs = max(1, min(len(os.sched_getaffinity(0)), memory // MEMORY_PER_JOB))
    subprocess.run(["ninja", "-C", str(BUILD), f"-j{jobs}", "atwood-server"], env=SYSTEM,
                   check=True)
    _use_system_protoc()
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, _setuptools().build_wheel(scratch))
        return bundle(plain, BUILD / "bin/atwood-server", destination, to_share=False).name
