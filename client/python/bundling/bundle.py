"""bundle.py PLAIN_WHEEL SERVER FOLDER: makes the wheel that has the server inside, in FOLDER.

The wheel gets every library that the server loads, and also the C library and its loader, through
which atwood/_private_server.py starts the server. So it needs only a kernel. auditwheel would
leave glibc, libstdc++, zlib and Expat to the user's system, and so shut out one that lacks them
or is older than the system of the build.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
# The oldest that tests/package/try_wheel.sh runs it on, and that gRPC's own wheels take.
PLATFORM = f"manylinux_2_17_{platform.machine()}"
# glibc loads these for base/utf8.cc: the modules, and the list that tells it of them.
CHARACTER_SETS = ["CP1252", "UTF-16"]
GCONV_MODULES = """alias WINDOWS-1252// CP1252//
module CP1252// INTERNAL CP1252 1
module UTF-16// INTERNAL UTF-16 1
"""
# Debian's packages whose code is compiled into the server.
COMPILED_IN = ["libasmjit-dev", "libboost-dev", "libcli11-dev", "libeigen3-dev", "libjs-katex",
               "nlohmann-json3-dev"]


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def add_server(server: Path, folder: Path) -> list[Path]:
    """Returns the system's files that it took."""
    listing = output("ldd", server)
    if "not found" in listing:
        sys.exit(f"{server} lacks a library:\n{listing}")
    libraries = {name: Path(path) for name, path in re.findall(r"(\S+) => (/.*) \(0x", listing)}
    [loader] = re.findall(r"^\s*(/\S+) \(0x", listing, re.MULTILINE)

    (folder / "lib").mkdir(parents=True)
    shutil.copy(loader, folder / "atwood-server")  # The name that `top` shows.
    output("strip", "-o", folder / "lib/atwood-server", server)
    for name, path in libraries.items():
        shutil.copy(path, folder / "lib" / Path(name).name)

    (folder / "gconv").mkdir()
    for module in CHARACTER_SETS:
        shutil.copy(libraries["libc.so.6"].resolve().parent / f"gconv/{module}.so",
                    folder / "gconv")
    (folder / "gconv/gconv-modules").write_text(GCONV_MODULES)
    return list(libraries.values())


def add_debian_notices(libraries: list[Path], folder: Path) -> None:
    # dpkg knows a file by only one of its paths, with or without /usr.
    patterns = [f"*/{path.resolve().parent.name}/{path.resolve().name}" for path in libraries]
    owners = set(re.findall(r"^([^\s:]+):", output("dpkg-query", "--search", *patterns),
                            re.MULTILINE))
    sources = output("dpkg-query", "--show", "--showformat",
                     "${Package}: ${source:Package}=${source:Version}\n", *owners, *COMPILED_IN)
    (folder / "README").write_text(
        "The server holds code of these Debian packages. Their notices are in debian/, and the\n"
        "licences that those refer to are in common-licenses/. The libraries in atwood/server/lib\n"
        "are unchanged, and may be replaced. `apt-get source NAME=VERSION` fetches a package's\n"
        f"source, and https://snapshot.debian.org keeps every version.\n\n{sources}")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    (folder / "debian").mkdir()
    for package in *owners, *COMPILED_IN:
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / "debian" / package)


def add_lab_notices(folder: Path) -> None:
    web = ROOT / "client/web"
    for path, package in json.loads((web / "package-lock.json").read_text())["packages"].items():
        if path and not package.get("dev"):
            target = folder / "npm" / path.removeprefix("node_modules/")
            target.mkdir(parents=True, exist_ok=True)
            (target / "README").write_text(
                f"Version {package['version']}, under the licence {package.get('license')}.\n")
            for notice in (web / path).glob("[Ll][Ii][Cc][Ee][Nn]*"):
                shutil.copy(notice, target)


def bundle(plain: Path, server: Path, destination: Path, to_share: bool) -> Path:
    """A wheel that is not `to_share` is for this machine alone, and needs no notices."""
    with tempfile.TemporaryDirectory() as scratch:
        output(sys.executable, "-m", "wheel", "unpack", "--dest", scratch, plain)
        [tree] = Path(scratch).iterdir()
        [about] = tree.glob("*.dist-info")
        libraries = add_server(server, tree / "atwood/server")
        if to_share:
            (about / "licenses").mkdir(exist_ok=True)
            add_debian_notices(libraries, about / "licenses")
            add_lab_notices(about / "licenses")
        tag = f"py3-none-{PLATFORM}"
        (about / "WHEEL").write_text(
            (about / "WHEEL").read_text().replace("py3-none-any", tag)
            .replace("Root-Is-Purelib: true", "Root-Is-Purelib: false"))
        output(sys.executable, "-m", "wheel", "pack", "--dest-dir", destination, tree)
        return destination / f"{tree.name}-{tag}.whl"


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    bundle(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), to_share=True)
