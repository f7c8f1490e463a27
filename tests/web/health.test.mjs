// Liveness, readiness, and the quotas of the calls that need no token.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";
import { newCampus, User } from "./campus.mjs";
import { Channel, withString } from "./grpc.mjs";
import { env, envelope, envelopes, eventually, program, Server } from "./server.mjs";

const [serving, notServing, exhausted] = [1, 2, 8];
const check = (channel, service = "") => channel.call("/grpc.health.v1.Health/Check", envelope(withString(1, service)));
const command = (server, ...flags) => spawnSync(program, ["health", "--listen", server.address, ...flags], { env, encoding: "utf8" });
const statusOf = async (server, path) => Number((await server.raw(`GET ${path} HTTP/1.0\r\n\r\n`)).split(" ")[1]);

test("readiness follows the database, and liveness and simulations do not", async (t) => {
  const server = await newCampus(t, "PostgreSQL");
  const channel = new Channel(t, server);
  const ask = async (path, flags, services) => [
    (await statusOf(server, path)) === 200,
    command(server, ...flags).status === 0,
    ...(await Promise.all(services.map(async (service) => (await check(channel, service)).messages[0][1] === serving))),
  ];
  const live = () => ask("/healthz", ["--live"], ["", "atwood.v1.SimulationService", "atwood.v1.GradingService"]);
  const ready = () => ask("/readyz", [], ["readiness", "atwood.v1.CourseService", "atwood.v1.LtiService"]);
  const [yes, no] = [Array(5).fill(true), Array(5).fill(false)];
  const watch = envelopes({ body: channel.open("/grpc.health.v1.Health/Watch", envelope(withString(1, "readiness"))) });
  const next = async () => (await watch.next()).value?.bytes[1];

  assert.equal(await next(), serving);
  assert.deepEqual([await live(), await ready()], [yes, yes]);
  await server.postgres.crash();
  assert.equal(await next(), notServing);
  assert.deepEqual([await live(), await ready()], [yes, no]);
  assert.match(command(server).stderr, /its database does not answer/);
  assert.ok((await (await User.named(server, "ada")).call("SimulationService/ListModels")).models.length > 0);
  await server.postgres.resume();
  assert.equal(await next(), serving);
  assert.deepEqual(await ready(), yes);
  server.process.kill("SIGTERM");
  assert.deepEqual([await next(), await next(), await server.exitCode()], [notServing, undefined, 0]);
});

test("a flood of health checks or of reflection is refused, while probes and users are served", async (t) => {
  const server = await Server.start(t);
  const flood = new Channel(t, server);
  const refused = await eventually(async () => (await Promise.all(Array.from({ length: 30 }, () => check(flood)))).find(({ code }) => code !== 0));
  assert.equal(refused.code, exhausted);
  assert.ok(Number(refused.metadata["grpc-retry-pushback-ms"]) > 0);

  const answers = await server.raw(`${"GET /readyz HTTP/1.1\r\n\r\n".repeat(1000)}GET /readyz HTTP/1.0\r\n\r\n`);
  assert.ok(answers.match(/HTTP\/1.1 200/g).length >= 100);
  assert.match(answers, /HTTP\/1.1 429[^]*Retry-After: 1/);

  const reflect = (channel, count) => channel.call("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", Buffer.concat(Array(count).fill(envelope(withString(7, "*")))));
  const many = await reflect(flood, 2000);
  assert.equal(many.code, exhausted);
  assert.ok(many.messages.length >= 99);

  const other = new Channel(t, server);
  const few = await reflect(other, 3);
  assert.deepEqual([few.code, few.messages.length], [0, 3]);
  assert.match(String(few.messages[2]), /atwood.v1.SimulationService/);
  assert.deepEqual([(await check(other, "readiness")).messages[0][1], await statusOf(server, "/readyz"), command(server).status], [serving, 200, 0]);
  assert.equal((await flood.call("/atwood.v1.SimulationService/ListModels", envelope(""))).code, 0);
  assert.ok((await server.metric('atwood_refusals_total{reason="tokenless_calls"}')) >= 3);
});
