"""The rules for trying again, against a gRPC server that fails as it is told."""

import math
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc import StatusCode

import atwood
from atwood.v1 import analysis_pb2_grpc, fit_pb2, simulation_pb2, simulation_pb2_grpc, sweep_pb2

HEADER = {"header": {"columns": [{"name": "t"}]}}
SUMMARY = {"summary": {"outcome": "OUTCOME_COMPLETED"}}


def frame(t, checkpoint=b"later"):
    return {"batch": {"columns": [{"values": [t]}], "time_reached": t, "checkpoint": checkpoint}}


class Scripted(simulation_pb2_grpc.SimulationServiceServicer,
               analysis_pb2_grpc.AnalysisServiceServicer):
    """Each call takes the next list of messages and failures, and the last list is repeated."""

    def __init__(self):
        self.calls, self.checkpoints = [], []

    def Simulate(self, request, context):
        return self.answer(request.checkpoint, context, simulation_pb2.SimulateResponse)

    def Sweep(self, request, context):
        return self.answer(request.checkpoint, context, sweep_pb2.SweepResponse)

    def Fit(self, request, context):
        return self.answer(b"", context, fit_pb2.FitResponse)

    def answer(self, checkpoint, context, response):
        self.checkpoints.append(checkpoint)
        for step in self.calls[min(len(self.checkpoints), len(self.calls)) - 1]:
            if isinstance(step, int):
                context.set_trailing_metadata([("grpc-retry-pushback-ms", str(step))])
            elif isinstance(step, StatusCode):
                context.abort(step, "as told")
            else:
                yield response(**step)

    def play(self, *calls, **options):
        self.calls = calls
        with atwood.Client(self.address, **options) as client:
            return client.simulate("any")["t"].tolist()


@pytest.fixture
def script():
    scripted, server = Scripted(), grpc.server(ThreadPoolExecutor(1))
    simulation_pb2_grpc.add_SimulationServiceServicer_to_server(scripted, server)
    analysis_pb2_grpc.add_AnalysisServiceServicer_to_server(scripted, server)
    scripted.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    yield scripted
    server.stop(0).wait()


def test_progress_renews_the_attempts(script):
    broken = [[HEADER, frame(t, b"%d" % t), StatusCode.INTERNAL] for t in range(6)]
    assert script.play(*broken, [HEADER, {}, SUMMARY], resume_for=math.inf) == list(range(6))
    assert script.checkpoints == [b"", b"0", b"1", b"2", b"3", b"4", b"5"]


@pytest.mark.parametrize("ending", [[StatusCode.INTERNAL], []])
def test_a_fault_that_comes_back_is_reported_although_checkpoints_come(script, ending):
    with pytest.raises(atwood.AtwoodError):
        script.play([HEADER, {"batch": {"checkpoint": b"new"}}, *ending], resume_for=math.inf)
    assert len(script.checkpoints) == 5


def test_a_server_that_answers_but_gets_no_further_is_given_up(script):
    with pytest.raises(atwood.AtwoodError, match="as told"):
        script.play([HEADER, {"batch": {"checkpoint": b"new"}}, StatusCode.UNAVAILABLE],
                    resume_for=2)
    assert len(script.checkpoints) > 1


@pytest.mark.parametrize("call", [[HEADER, frame(0, b""), StatusCode.UNAVAILABLE],
                                  [HEADER, frame(0), StatusCode.UNAUTHENTICATED],
                                  [StatusCode.RESOURCE_EXHAUSTED],
                                  [3_600_000, StatusCode.RESOURCE_EXHAUSTED]])
def test_nothing_is_repeated_and_a_refusal_stands(script, call):
    with pytest.raises(atwood.AtwoodError) as caught:
        script.play(call)
    assert (caught.value.code, len(script.checkpoints)) == (call[-1], 1)


def test_a_long_wait_for_a_quota_is_announced(script):
    with pytest.warns(atwood.AtwoodWarning, match="waiting 2 s, because as told"):
        times = script.play([2100, StatusCode.RESOURCE_EXHAUSTED], [HEADER, frame(0), SUMMARY])
    assert times == [0]


def test_a_sweep_resumes_and_keeps_what_it_has_when_a_quota_ends_it(script):
    def point(index):
        return {"batch": {"points": [{"index": index, "outcome": "OUTCOME_COMPLETED",
                                      "end_time": index}], "checkpoint": b"%d" % index}}

    header = {"header": {"axes": [{"name": "x", "values": [7, 8, 9]}]}}
    script.calls = ([header, point(2), StatusCode.UNAVAILABLE],
                    [header, point(0), {"summary": {"budget_spent": "no time is left"}}])
    with atwood.Client(script.address) as client, pytest.warns(match="no time is left"):
        result = client.sweep("any", {"x": [7, 8, 9]})
    assert script.checkpoints == [b"", b"2"]
    assert result.end_time == pytest.approx([0, math.nan, 2], nan_ok=True)


def test_a_broken_fit_starts_again(script):
    start = [{"header": {"unknowns": [{"name": "g"}]}}, {"progress": {"iterations": 1}}]
    found = {"outcome": "FIT_OUTCOME_FITTED", "values": [{"value": 9, "correlations": [1]}]}
    script.calls = [*start, StatusCode.UNAVAILABLE], [*start, {"result": found}]
    with atwood.Client(script.address) as client:
        assert client.fit("any", b"", "g").values == {"g": 9}
