// The tests' own PostgreSQL must fail in words: a suite that hangs says nothing.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { Postgres } from "./postgres.mjs";
import { eventually, hasEnded } from "./server.mjs";

test("it stops even if it is told to while its files are being made", async (t) => {
  const postgres = new Postgres(t);
  const starting = Promise.allSettled([postgres.resume()]);
  await eventually(() => fs.existsSync(`${postgres.folder}/data`));
  await postgres.crash();
  await starting;
  assert.ok(hasEnded(postgres.process));
});

test("it says why it cannot start", async (t) => {
  const postgres = new Postgres(t);
  fs.mkdirSync(`${postgres.folder}/data`); // It then passes for a database, and is none.
  await assert.rejects(postgres.resume(), /did not start: .*\/data/s);
});
