"""What `cmake --install` lays down works by itself, for people and for other projects."""

import re
import shutil
import subprocess
import sys
import urllib.request
import zipfile

import pytest
from servers import BUILD, ROOT, free_port, run

OUTSIDE = ROOT / "tests/package/outside.sh"
WITHOUT_CORE = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Eigen3", "hwy")]


def install(folder, *components):
    """Moved afterwards, so that nothing can depend on where it was put."""
    for component in components:
        run("cmake", "--install", BUILD, "--prefix", folder / "first", "--component", component)
    return (folder / "first").rename(folder / "prefix")


def test_the_programs_run_and_serve_from_their_prefix(tmp_path, start_server, monkeypatch):
    prefix = install(tmp_path, "client", "server")
    monkeypatch.setenv("PATH", f"{prefix}/bin:/usr/bin:/bin")
    assert "the end time" in run("sh", "-c", "atwood run swinging-atwood 2>&1", cwd=tmp_path)
    port = free_port()
    start_server("--http", f"127.0.0.1:{port}")
    with urllib.request.urlopen(f"http://127.0.0.1:{port}/") as reply:
        assert b"<title>" in reply.read()
    run(prefix / "share/atwood/gradescope/make-autograder.sh",
        prefix / "share/atwood/assignments/rolling-cylinder.yaml", tmp_path / "grader.zip")
    assert "run_autograder" in zipfile.ZipFile(tmp_path / "grader.zip").namelist()


def test_the_manuals_links_lead_to_installed_files(tmp_path):
    manual = install(tmp_path, "client") / "share/doc/atwood"
    targets = [page.parent / path for page in manual.rglob("*.md")
               for path in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())]
    assert manual / "docs/models.md" in targets
    assert [target for target in targets if not target.exists()] == []


def test_a_project_streams_with_the_client_alone(tmp_path, start_server):
    prefix = install(tmp_path, "client-dev", "common-dev")
    run(OUTSIDE, tmp_path, "stream", "--", f"-DCMAKE_PREFIX_PATH={prefix}", *WITHOUT_CORE)
    lines = run(tmp_path / "build/stream", start_server().address).splitlines()
    assert (lines[0], lines[-1]) == ("0 1", "the end time was reached")

    both = subprocess.run([OUTSIDE, tmp_path, "stream", "fall", "--"], capture_output=True)
    assert both.returncode != 0 and b"atwood::core is not installed" in both.stderr


def test_a_project_integrates_with_the_core_alone(tmp_path):
    prefix = install(tmp_path, "core-dev", "common-dev")
    run(OUTSIDE, tmp_path, "fall", "--", f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_DISABLE_FIND_PACKAGE_gRPC=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON")
    last = run(tmp_path / "build/fall").splitlines()[-1]
    assert [float(word) for word in last.split()] == pytest.approx([1.18136824865, 4], rel=1e-5)


def test_the_client_is_configured_without_the_core_or_node(tmp_path):
    run("cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja", "-DATWOOD_BUILD_CORE=OFF",
        *WITHOUT_CORE)
    commands = run("ninja", "-C", tmp_path, "-t", "commands", "all")
    assert "-o bin/atwood " in commands
    assert not [word for word in ("eigen3", "hwy", "npm", "/node ") if word in commands]


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="the notices come from Debian")
def test_the_manylinux_wheel_runs_its_own_server_and_has_the_notices(tmp_path):
    run(sys.executable, "-B", ROOT / "client/python/bundling/bundle.py",
        *(BUILD / "packages").glob("*-any.whl"), BUILD / "bin/atwood-server", tmp_path)
    site = tmp_path / "with a space"
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", site,
        *tmp_path.glob("*manylinux*.whl"))
    run(sys.executable, ROOT / "tests/package/use_wheel.py",
        env={"PYTHONPATH": site, "PATH": "", "LD_PRELOAD": "libBrokenLocale.so.1"})
    notices = {path.name for path in site.glob("*.dist-info/licenses/*/*")}
    assert {"libc6", "libceres3", "libeigen3-dev", "LGPL-2.1", "preact"} <= notices


def test_pip_says_what_to_do_where_the_server_cannot_be_compiled(tmp_path):
    for name in "pyproject.toml", "packages.txt":
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "client/python/bundling", tmp_path / "client/python/bundling")
    (tmp_path / "CMakeLists.txt").write_text("project(atwood NONE)\nfind_package(Absent REQUIRED)")
    ended = subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--no-index", "--no-build-isolation", "."],
        cwd=tmp_path, env={"PATH": ""}, capture_output=True, text=True)
    assert ended.returncode != 0
    assert re.search(r"Absent.*manylinux wheel.*apt-get install .* libceres", ended.stderr, re.S)


def test_the_wheel_is_typed_and_has_the_programs_version():
    [wheel] = (BUILD / "packages").glob("*-any.whl")
    assert wheel.name.split("-")[1] == run("atwood", "--version").split()[-1]
    assert {"atwood/py.typed", "atwood/v1/run_pb2.pyi"} <= set(zipfile.ZipFile(wheel).namelist())
