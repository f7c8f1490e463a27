// Compressed requests, on both ports.

import assert from "node:assert/strict";
import test from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { Channel, flaggedCompressed, withString } from "./grpc.mjs";
import { envelope, Server } from "./server.mjs";

const pendulum = JSON.stringify({ model: { catalogName: "pendulum" } });
const describe = "SimulationService/DescribeModel";
// A gibibyte of spaces, in a mebibyte.
const huge = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(1 << 20, " "))));

test("Connect: a request in gzip gets the answer of the plain one, within the same limits", async (t) => {
  const server = await Server.start(t, ["--user-upload-bytes", "1MiB"]);
  const post = async (body, encoding = "gzip", type = "application/json", method = describe) => {
    const response = await server.post(method, type, body, { "Content-Encoding": encoding });
    return `${response.status} ${await response.text()}`;
  };
  const [plain, packed] = [await post(pendulum, "identity"), gzipSync(pendulum)];
  assert.match(plain, /^200/);
  assert.equal(await post(packed), plain);
  assert.equal(await post(Buffer.concat([gzipSync(pendulum.slice(0, 9)), gzipSync(pendulum.slice(9))]), "GZIP"), plain);
  assert.equal(await post(gzipSync(pendulum.padEnd(1 << 20))), plain);
  assert.match(await post("", "gzip", "application/proto", "SimulationService/ListModels"), /^200/);

  for (const broken of [pendulum, packed.subarray(0, -1), Buffer.concat([packed, Buffer.from("more")]), Buffer.from(packed).fill(0, packed.length - 8)]) {
    assert.match(await post(broken), /^400.*not valid gzip/);
  }
  assert.match(await post(packed, "br"), /^501.*`gzip`/);
  assert.match(await post(huge), /^429.*at most 2 MiB/);
  const overQuota = pendulum.padEnd(2 << 20);
  assert.match(await post(overQuota, "identity"), /^429/);
  assert.equal(await post(gzipSync(overQuota)), await post(overQuota, "identity"));

  const stream = async (body, headers) => (await server.post("SimulationService/Simulate", "application/connect+json", body, headers)).text();
  const [request, named] = [JSON.stringify({ model: { catalogName: "nope" } }), { "Connect-Content-Encoding": "gzip" }];
  const expected = await stream(envelope(request));
  assert.match(expected, /not_found/);
  assert.equal(await stream(flaggedCompressed(gzipSync(request)), named), expected);
  assert.equal(await stream(envelope(request), named), expected);
  assert.equal(await stream(gzipSync(envelope(request)), { "Content-Encoding": "gzip" }), expected);
  assert.match(await stream(flaggedCompressed(gzipSync(request))), /Connect-Content-Encoding/);
  assert.match(await stream(flaggedCompressed(huge), named), /at most 2 MiB/);
});

test("gRPC: a request in gzip or deflate gets the answer of the plain one, and unpacking stops at the limit", async (t) => {
  const channel = new Channel(t, await Server.start(t));
  const request = withString(1, withString(1, "pendulum"));
  const call = (body, encoding, path = `/atwood.v1.${describe}`) => channel.call(path, body, { "grpc-encoding": encoding });
  const plain = await call(envelope(request), "gzip");
  assert.equal(plain.code, 0, plain.message);
  assert.deepEqual((await call(flaggedCompressed(gzipSync(request)), "gzip")).messages, plain.messages);
  assert.deepEqual((await call(flaggedCompressed(deflateSync(request)), "deflate")).messages, plain.messages);
  assert.match((await call(flaggedCompressed(request), "gzip")).message, /not valid gzip/);
  assert.match((await call(flaggedCompressed(huge), "gzip")).message, /at most 2 MiB/);

  const check = (bytes) => call(flaggedCompressed(gzipSync(bytes)), "gzip", "/grpc.health.v1.Health/Check");
  assert.equal((await check(withString(1, "readiness"))).code, 0);
  assert.match((await check(Buffer.alloc(1 << 20))).message, /at most 16 KiB/);
});
