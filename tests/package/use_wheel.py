"""Uses the installed package as a notebook would, and checks that its own server did the work."""

import math
import os
from pathlib import Path

import atwood
from atwood.v1 import analysis_pb2_grpc, fit_pb2

assert atwood.simulate("pendulum")["t"][-1] > 0
run = atwood.simulate("parameters: {k: 9}\ncoordinates: [x]\nlagrangian: x'^2/2 - k*x^2/2\n"
                      "initial: {x: 1}", until=2)
assert abs(run["x"][-1] - math.cos(6)) < 1e-12

# These character sets are modules that the C library loads when they are first needed.
with atwood.Client() as client:
    for encoding in "utf-16", "cp1252":
        table = "t (s),theta (°)\n0,90\n1,45\n2,0\n".encode(encoding)
        reply = analysis_pb2_grpc.AnalysisServiceStub(client.channel).ReadTable(
            fit_pb2.ReadTableRequest(model={"catalog_name": "pendulum"}, table={"file": table}))
        assert math.isclose(reply.reading.series[0].values[0], math.pi / 2), reply
    server = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()[-1]
    maps = Path(f"/proc/{server}/maps").read_text()

mapped = {line.split(maxsplit=5)[-1] for line in maps.splitlines()}
home = str(Path(atwood.__file__).resolve().parent)
assert [path for path in mapped if ".so" in path and not path.startswith(home)] == []
assert {f"{home}/server/gconv/{name}.so" for name in ("CP1252", "UTF-16")} <= mapped
print("The package works, with", os.confstr("CS_GNU_LIBC_VERSION"))
