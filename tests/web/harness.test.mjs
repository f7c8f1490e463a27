// What the other suites stand on must fail in words, since a suite that hangs says nothing.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { cleanUp } from "./clean_up.mjs";
import { freePort } from "./ports.mjs";
import { Postgres } from "./postgres.mjs";
import { eventually, hasEnded, Server } from "./server.mjs";

test("PostgreSQL stops even if it is told to while its files are being made", async (t) => {
  const postgres = new Postgres(t);
  const starting = Promise.allSettled([postgres.resume()]);
  await eventually(() => fs.existsSync(`${postgres.folder}/data`));
  await postgres.crash();
  await starting;
  assert.ok(hasEnded(postgres.process));
});

test("PostgreSQL says why it cannot start", async (t) => {
  const postgres = new Postgres(t);
  fs.mkdirSync(`${postgres.folder}/data`); // It then passes for a database, and is none.
  await assert.rejects(postgres.resume(), /did not start: .*\/data/s);
});

test("a clean-up that fails is reported, and the server is stopped all the same", async () => {
  const hooks = [];
  const failing = { after: (hook) => hooks.push(hook) };
  cleanUp(failing, () => assert.fail("the page threw"));
  const server = await Server.start(failing);
  await assert.rejects(hooks[0](), /the page threw/);
  const ended = hasEnded(server.process);
  await server.stop();
  assert.ok(ended);
});

test("no port is given out twice", async () => {
  const ports = await Promise.all(Array.from({ length: 400 }, freePort));
  assert.equal(new Set(ports).size, ports.length);
});
