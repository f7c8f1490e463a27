// The calls of the API over the Connect protocol.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { env, envelope, envelopes, eventually, program, root, scratch, Server, tokenFor, withSignIn } from "./server.mjs";

const simulate = "SimulationService/Simulate";
const pendulum = { model: { catalogName: "pendulum" } };
const endless = { ...pendulum, endTime: 1e9, frameInterval: 0.1, speed: 1 };
const bearer = (token) => ({ Authorization: `Bearer ${token}` });
const column = (messages, index) => messages.flatMap(({ batch }) => batch?.columns?.[index].values ?? []);

// From the .proto files, so that a new call is tested as soon as it is declared.
function allMethods() {
  const folder = `${root}/proto/atwood/v1`;
  return fs.readdirSync(folder).flatMap((file) => {
    const text = fs.readFileSync(`${folder}/${file}`, "utf8");
    const service = /^service (\w+)/m.exec(text)?.[1];
    return [...text.matchAll(/rpc (\w+)\(\w+\) returns \((stream )?/g)].map(([, name, streams]) => ({ method: `${service}/${name}`, streams }));
  });
}

// The code that an empty request gets.
async function codeOf(server, { method, streams }, codec, headers) {
  const body = codec === "json" ? "{}" : "";
  if (!streams) {
    const response = await server.post(method, `application/${codec}`, body, headers);
    const text = await response.text();
    return response.ok ? "ok" : JSON.parse(text).code;
  }
  let end;
  for await (const { last, bytes } of envelopes(await server.post(method, `application/connect+${codec}`, envelope(body), headers))) {
    if (last) end = JSON.parse(bytes);
  }
  return end.error?.code ?? "ok";
}

test("every call is served in both encodings, and only to those who may make it", async (t) => {
  const server = await Server.start(t, [...withSignIn(), "--user-calls-per-second", "off"]);
  const [student, operator] = [tokenFor("ann", "student", "mechanics"), tokenFor("emmy", "operator", "mechanics")];
  const forStudents = /^(Simulation|Analysis)|\/(ListAssignments|GetAssignment|PreviewSubmission|SubmitAnswer|ListAttempts|GetSubmittedAnswer|FlagAnswer)$/;
  const needsNothing = /\/(ListModels|ListBank|List(Example)?Assignments|ExportGradebook|ListUnsentScores|ResendScores|ListStudents|ListFlags|InvitePlatform|ListTaughtCourses|ListPlatforms)$/;
  assert.ok(allMethods().length >= 14);
  for (const call of allMethods()) {
    for (const codec of ["json", "proto"]) {
      const code = (headers) => codeOf(server, call, codec, headers);
      const admitted = needsNothing.test(call.method) ? "ok" : "invalid_argument";
      assert.equal(await code({}), "unauthenticated", call.method);
      assert.equal(await code(bearer(`${student.slice(0, -4)}AAAA`)), "unauthenticated", call.method);
      assert.equal(await code(bearer(student)), forStudents.test(call.method) ? admitted : "permission_denied", call.method);
      assert.equal(await code(bearer(operator)), admitted, call.method);
    }
  }
  assert.equal(await server.metric('atwood_refusals_total{reason="no_token"}'), 2 * allMethods().length);
  assert.ok(!server.log.includes(student));
});

test("the commands in the manual work as they are shown", async (t) => {
  const server = await Server.start(t);
  const manual = fs.readFileSync(`${root}/docs/api.md`, "utf8");
  const [graded, streamed] = [...manual.matchAll(/```sh by=.*\n([^`]*)```/g)].map(([, command]) =>
    execSync(command.replaceAll("http://127.0.0.1:8080/", server.url), {
      cwd: root,
      encoding: "utf8",
      env: { PATH: `${root}/tests/web/node_modules/.bin:${process.env.PATH}`, HOME: process.env.HOME },
    }),
  );
  assert.equal(JSON.parse(graded).grade.verdict, "VERDICT_CORRECT");
  assert.match(streamed, /"header"[^]*"batch"[^]*OUTCOME_COMPLETED/);
});

test("a stream resumes from any checkpoint with the same numbers, and a drawing changes none", async (t) => {
  const server = await Server.start(t);
  const request = { model: { catalogName: "double-pendulum" }, endTime: 20, frameInterval: 0.01, draw: true };
  const whole = await server.whole(simulate, request);
  assert.deepEqual(whole.at(-1), {});
  assert.equal(column(whole, 0).length, 2001);
  const rest = await server.whole(simulate, { ...request, checkpoint: whole[2].batch.checkpoint });
  assert.deepEqual([...column(whole.slice(0, 3), 1), ...column(rest, 1)], column(whole, 1));
  assert.deepEqual(column(await server.whole(simulate, { ...request, draw: false }), 1), column(whole, 1));

  const { x } = whole[0].header.drawing.shapes.find(({ name }) => name === "upper").points[0].position;
  const { columns, drawingSeries } = whole[2].batch;
  columns[1].values.forEach((angle, i) => assert.ok(Math.abs(drawingSeries[x.series].values[i] - Math.sin(angle)) < 1e-14));
});

test("a body that is placed keeps its speed, and its rates turn only if they would break a constraint", async (t) => {
  const server = await Server.start(t);
  const place = async (catalogName, x, y, settings = []) => {
    const { body } = await server.unary("SimulationService/PlaceBody", { model: { catalogName }, settings, shape: "bob", x, y });
    return Object.fromEntries(body.settings.map(({ name, value }) => [name, Number(value)]));
  };
  assert.deepEqual(await place("swinging-atwood-chaotic", 0, -0.5), { r: 0.5 });
  const swinging = [{ name: "theta0", value: "0" }, { name: "x'", value: "1" }];
  const turned = await place("pendulum-cartesian", 3, -4, swinging);
  assert.ok(Math.hypot(turned["x'"] - 0.8, turned["y'"] - 0.6) < 1e-4, JSON.stringify(turned));
});

test("the directions and the grip of a drag have three numbers each", async (t) => {
  const server = await Server.start(t);
  const request = { model: { catalogName: "tennis-racket" }, shape: "tip", x: 0.1, y: 0.2 };
  for (const [fields, message] of [[{ right: [1, 0] }, /`right` has three numbers or none, not 2/], [{ grip: [0, 0, "NaN"] }, /must be finite/]]) {
    const { status, body } = await server.unary("SimulationService/PlaceBody", { ...request, ...fields });
    assert.equal(status, 400);
    assert.match(body.message, message);
  }
});

test("bad input is told its place and cause", async (t) => {
  const server = await Server.start(t);
  const text = "coordinates: [x]\nlagrangian: x'^2 - y\ninitial: {x: 1}";
  const { status, body } = await server.unary("SimulationService/DescribeModel", { model: { text } });
  assert.equal(status, 400);
  assert.equal(body.details[0].type, "atwood.v1.Diagnostic");
  assert.deepEqual([body.details[0].debug.line, body.details[0].debug.column], [2, 20]);
  assert.equal((await server.unary("SimulationService/DescribeModel", { model: { catalogName: "nope" } })).status, 404);
  assert.match((await server.unary("SimulationService/DescribeModel", { modle: {} })).body.message, /modle/);

  const post = (type, bytes, headers) => server.post("SimulationService/ListModels", type, bytes, headers);
  for (const garbled of ["", "{", "[1]", "\xff", `${'{"a":'.repeat(10_000)}1`]) {
    assert.equal((await post("application/json", garbled)).status, 400, garbled.slice(0, 9));
  }
  assert.equal((await post("application/json; charset=utf-8", "{}")).status, 200);
  assert.equal((await post("text/plain", "{}")).status, 415);
  assert.equal((await post("application/json", "{}", { "Content-Encoding": "br" })).status, 501);
  assert.equal((await post("application/json", "{}", { "Connect-Timeout-Ms": "soon" })).status, 400);
  assert.equal((await server.post("SimulationService/Nothing", "application/json", "{}")).status, 404);
  assert.match(await (await server.post(simulate, "application/connect+json", "{}")).text(), /in an envelope/);
});

test("quotas and deadlines hold, and a client that leaves ends its call", async (t) => {
  const server = await Server.start(t, [...withSignIn(), "--user-streams", "1"]);
  const ann = bearer(tokenFor("ann"));
  const leave = new AbortController();
  await server.stream(simulate, endless, ann, leave.signal).next();
  const refusal = await server.unary("SimulationService/ListModels", {}, ann);
  assert.equal(refusal.status, 429);
  assert.ok(Number(refusal.headers.get("Retry-After")) >= 1);
  assert.equal(refusal.body.details[0].type, "google.rpc.RetryInfo");
  leave.abort();
  await eventually(async () => (await server.unary("SimulationService/ListModels", {}, ann)).status === 200);
  const late = await server.whole(simulate, endless, { ...ann, "Connect-Timeout-Ms": "300" });
  assert.equal(late.at(-1).error.code, "deadline_exceeded");
});

test("JSON that would cost its parser dear is refused before it is parsed", async (t) => {
  const server = await Server.start(t);
  const refusal = async (body) => (await (await server.post("SimulationService/DescribeModel", "application/json", body)).json()).message;
  const nested = `{"settings":${"[".repeat(20_000)}${"1,".repeat(20_000)}1${"]".repeat(20_000)}}`;
  assert.match(await refusal(nested), /nested too deeply/);
  assert.match(await refusal(`{}\0${nested}`), /zero byte/);
  assert.match(await refusal(`{"settings":[${"{},".repeat(600_000)}{}]}`), /too many values/);
  assert.match(await refusal(JSON.stringify({ preset: "x".repeat(2_600_000) })), /at most 2 MiB/);
});

test("a table of 20 MB fits in JSON", async (t) => {
  const server = await Server.start(t);
  const text = "model: atwood\nparts: {p: {kind: trajectory, columns: [x], until: 1 s}}";
  const rows = Array.from({ length: 21 }, (_, i) => `${i / 20},${2 + (9.8 / 6) * (i / 20) ** 2}\n`).join("");
  const file = Buffer.from(`t,x\n${rows}${`#${" ".repeat(998)}\n`.repeat(19_999)}`).toString("base64");
  const { body } = await server.unary("GradingService/GradeAnswer", { assignment: { text }, part: "p", answer: { file } });
  assert.equal(body.grade?.verdict, "VERDICT_CORRECT", body.message);
});

test("on SIGTERM health fails first, and then streams are handed over", async (t) => {
  const server = await Server.start(t, ["--drain", "60s"]);
  const stream = server.stream(simulate, endless);
  await stream.next();
  assert.equal((await fetch(`${server.url}healthz`)).status, 200);
  server.process.kill("SIGTERM");
  await eventually(async () => (await fetch(`${server.url}healthz`)).status === 503);
  server.process.kill("SIGTERM");
  let last;
  for await (last of stream);
  assert.equal(last.error.code, "unavailable");
  assert.equal(await server.exitCode(), 0);
});

for (const cause of ["expired", "retired"]) {
  test(`streams and uploads end once their token is ${cause}, whether or not they are read`, async (t) => {
    const folder = fs.mkdtempSync(`${scratch}/${cause}-`);
    const server = await Server.start(t, ["--data-dir", folder]);
    const command = (...words) => execFileSync(program, ["--data-dir", folder, ...words], { env, encoding: "utf8", stdio: "pipe" }).split(/\s/)[0];
    const headers = bearer(command("token", "--subject", "ada", "--expires", cause === "expired" ? "4s" : "1h"));
    const [paced, stalled] = await Promise.all([endless, { ...endless, speed: undefined }].map((request) => server.post(simulate, "application/connect+json", envelope(JSON.stringify(request)), headers)));
    const upload = server.raw(`POST /atwood.v1.SimulationService/DescribeModel HTTP/1.1\r\nAuthorization: ${headers.Authorization}\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{`);
    await eventually(async () => (await server.metric('atwood_open_calls{method="DescribeModel"}')) === 1);
    if (cause === "retired") {
      const old = command("key", "list");
      command("key", "rotate");
      command("key", "retire", old);
    }

    const why = new RegExp(`"unauthenticated".*${cause}.* during the call`);
    assert.match(await upload, why);
    await eventually(async () => (await server.metric('atwood_calls_total{code="UNAUTHENTICATED",method="Simulate"}')) === 2);
    for (const stream of [paced, stalled]) assert.match((await stream.text()).slice(-200), why);
  });
}
