"""What no schema checks: that the Compose files and manifests suit the server and one another."""

import os
import re
import subprocess

import pytest
import yaml
from servers import ROOT, run

DEPLOY = ROOT / "deploy"


def test_every_variable_is_a_setting_of_the_server():
    files = [ROOT / "Dockerfile", *DEPLOY.glob("compose/*.yaml"), *DEPLOY.glob("kubernetes/*.yaml")]
    named = {name for file in files for name in re.findall(r"\bATWOOD_\w+", file.read_text())}
    assert named and named <= set(re.findall(r"ATWOOD_\w+", run("atwood-server", "--help")))


def test_compose_mounts_files_that_exist_and_publishes_only_tls():
    for file in DEPLOY.glob("compose/*.yaml"):
        for name, service in yaml.safe_load(file.read_text())["services"].items():
            for volume in service.get("volumes", []):
                assert not volume.startswith("../") or (file.parent / volume.split(":")[0]).exists()
            for port in service.get("ports", []):
                assert port.startswith("127.0.0.1:") or (name, port) == ("balancer", "443:8443")


def image_variables():
    line = re.search(r"^ENV (.*)", (ROOT / "Dockerfile").read_text().replace("\\\n", ""), re.M)[1]
    return dict(word.split("=") for word in line.split())


def compose_variables(*names):
    files = [yaml.safe_load((DEPLOY / "compose" / name).read_text()) for name in names]
    return {name: value for file in files
            for name, value in file["services"]["server"]["environment"].items()}


def pod_variables():
    deployment = next(yaml.safe_load_all((DEPLOY / "kubernetes/server.yaml").read_text()))
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    return {each["name"]: each["value"] for each in container["env"] if "value" in each}


def quick_start_variables(file):
    command = re.search(r"docker run .*", (ROOT / file).read_text().replace("\\\n", ""))[0]
    assert all(port.startswith("127.0.0.1:") for port in re.findall(r"-p (\S+)", command))
    return dict(re.findall(r"-e (\w+)=(\S+)", command))


@pytest.mark.parametrize("variables, word", [
    ({}, None),
    (quick_start_variables("Dockerfile"), "ATWOOD_LOCALHOST_ONLY"),
    (quick_start_variables("docs/operators.md"), "ATWOOD_LOCALHOST_ONLY"),
    (compose_variables("compose.yaml"), "ATWOOD_LOCALHOST_ONLY"),
    (compose_variables("compose.yaml", "tls.yaml"), "ATWOOD_BEHIND_TLS_PROXY"),
    (pod_variables(), "ATWOOD_BEHIND_TLS_PROXY")])
def test_the_image_starts_without_tls_only_on_the_word_that_each_deployment_gives(variables, word):
    variables = image_variables() | variables
    assert [name for name, value in variables.items() if value == "true"] == [word] * bool(word)
    # The missing key file stops the server after the check of its ports, and before it binds any.
    variables |= {"ATWOOD_KEY_FILE": "/absent", "ATWOOD_PUBLIC_URL": "https://physics.example.edu/"}
    ended = subprocess.run(["atwood-server"], env=os.environ | variables, capture_output=True,
                           text=True, timeout=60)
    assert ("cannot read /absent" if word else "in clear") in ended.stderr


def test_the_drain_outlasts_the_balancers_checks_and_fits_the_grace_period():
    deployment = next(yaml.safe_load_all((DEPLOY / "kubernetes/server.yaml").read_text()))
    pod = deployment["spec"]["template"]["spec"]
    drain = int(pod_variables()["ATWOOD_DRAIN"].removesuffix("s"))
    checks = re.search(r"inter (\d+)s fall (\d+)", (DEPLOY / "balancer/haproxy.cfg").read_text())
    stalled_readers, score_on_its_way = 2, 16
    assert int(checks[1]) * int(checks[2]) < drain
    assert drain + stalled_readers + score_on_its_way < pod["terminationGracePeriodSeconds"]


def test_a_replica_without_its_database_is_not_ready_but_is_neither_restarted_nor_hidden():
    deployment, service = yaml.safe_load_all((DEPLOY / "kubernetes/server.yaml").read_text())
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    assert container["readinessProbe"]["httpGet"]["path"] == "/readyz"
    assert container["startupProbe"]["httpGet"]["path"] == "/healthz"
    assert "service" not in container["livenessProbe"]["grpc"]
    assert service["spec"]["publishNotReadyAddresses"]


def test_every_deployment_runs_the_haproxy_that_its_configuration_is_for():
    version = re.search(r"for HAProxy ([\d.]+),", (DEPLOY / "balancer/haproxy.cfg").read_text())[1]
    for file in ["compose/tls.yaml", "kubernetes/balancer.yaml"]:
        assert f"image: haproxy:{version}\n" in (DEPLOY / file).read_text()
