// `atwood-server revoke`.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { base64url, SignJWT } from "jose";
import { engines, newCampus, User } from "./campus.mjs";
import { sql } from "./databases.mjs";
import { children, env, eventually, program, scratch, Server, tokenFor } from "./server.mjs";

const run = (...words) => spawnSync(program, words, { env, encoding: "utf8" });
const placeOf = ({ postgres, folder }) => (postgres ? ["--database-url", postgres.url] : ["--data-dir", folder]);
const revoked = { code: "unauthenticated", message: /revoked/ };

// Whether a call that needs no database is served.
async function simulates(server, token) {
  const { status, body } = await server.unary("SimulationService/ListModels", {}, { Authorization: `Bearer ${token}` });
  if (status !== 200) assert.match(body.message, /revoked/);
  return status === 200;
}

function revoke(storage, subject) {
  const result = run("revoke", "--subject", subject, ...placeOf(storage));
  assert.equal(result.status, 0, result.stderr);
  return result;
}

function minted({ keyFile }, claims) {
  const [{ k }] = JSON.parse(fs.readFileSync(keyFile, "utf8")).keys;
  return new SignJWT({ role: "student", aud: "atwood", ...claims }).setProtectedHeader({ alg: "HS256" }).setExpirationTime("2d").sign(base64url.decode(k));
}

for (const engine of engines) {
  test(`${engine}: one person's tokens and streams end on every replica, and a new token works at once`, async (t) => {
    const first = await newCampus(t, engine);
    const second = await Server.start(t, first.flags);
    const now = Math.floor(Date.now() / 1000);
    const [emmy, ada] = [tokenFor("emmy", "instructor", "mechanics"), tokenFor("ada", "student", "mechanics")];
    const others = await Promise.all([{}, { iat: now, nbf: now + 50 }, { iat: now + 50, nbf: now + 50 }, { iat: now + 86400 }].map((times) => minted(first, { sub: "emmy", ...times })));
    for (const token of others) assert.ok(await simulates(first, token));
    await new User(first, emmy).publish();
    assert.deepEqual(sql(first, "SELECT subject FROM staff"), ["emmy"]);

    const endless = { model: { catalogName: "pendulum" }, endTime: 1e9, frameInterval: 0.1, speed: 1 };
    const [hers, anothers] = [emmy, ada].map((token) => first.stream("SimulationService/Simulate", endless, { Authorization: `Bearer ${token}` }));
    await Promise.all([hers.next(), anothers.next()]);
    const grpc = spawn(`${path.dirname(program)}/atwood`, ["run", "pendulum", "--until", "10000", "--every", "0.1", "--speed", "1"], { env: { ...env, ATWOOD_SERVER: second.address, ATWOOD_TOKEN: emmy } });
    children.add(grpc);
    let complaint = "";
    grpc.stderr.on("data", (text) => (complaint += text));
    const closed = once(grpc, "close");
    await once(grpc.stdout, "data");

    const last = tokenFor("emmy");
    assert.equal(revoke(first, "emmy").stderr, "");
    const fresh = tokenFor("emmy", "student", "mechanics");
    // Whether or not this replica knows yet, the old token must not put her back on the staff.
    await new User(second, emmy).call("ListAssignments").catch(() => {});
    assert.deepEqual(sql(first, "SELECT subject FROM staff"), []);

    let end;
    for await (const message of hers) end = message;
    assert.match(JSON.stringify(end.error), /unauthenticated.*revoked/);
    assert.notEqual((await closed)[0], 0);
    assert.match(complaint, /revoked/);
    for (const server of [first, second]) {
      for (const token of [emmy, last, ...others]) await assert.rejects(new User(server, token).call("ListAssignments"), revoked);
      for (const token of [fresh, ada]) assert.equal((await new User(server, token).call("ListAssignments")).assignments.length, 1);
    }
    await assert.rejects(new User(first, others[0]).call("ListAssignments"), { message: /`iat`/ });
    assert.equal(await first.metric('atwood_open_calls{method="Simulate"}'), 1);
    await anothers.return();

    revoke(first, "emmy");
    await second.stop();
    fs.rmSync(`${first.keyFile}.revoked`);
    const restarted = await Server.start(t, first.flags);
    assert.deepEqual(await Promise.all([emmy, fresh, ada].map((token) => simulates(restarted, token))), [false, false, true]);
  });
}

test("a revocation holds while the database is away, through a restart too", async (t) => {
  const server = await newCampus(t, "PostgreSQL");
  const [eve, ada] = ["eve", "ada"].map((name) => tokenFor(name, "student", "mechanics"));
  assert.match(revoke(server, "eve").stderr, /no course has a record of `eve`/);
  await eventually(() => fs.existsSync(`${server.keyFile}.revoked`));
  await server.postgres.crash();
  const failed = run("revoke", "--subject", "ada", ...placeOf(server));
  assert.deepEqual([failed.status, failed.stdout], [1, ""]);
  await assert.rejects(new User(server, ada).call("ListAssignments"), { code: "unavailable" });
  for (const each of [server, await Server.start(t, server.flags)]) {
    assert.deepEqual(await Promise.all([eve, ada].map((token) => simulates(each, token))), [false, true]);
  }

  // A replica that has never seen the list opens no course before it has.
  fs.rmSync(`${server.keyFile}.revoked`);
  const newcomer = await Server.start(t, server.flags);
  await server.postgres.resume();
  const outcome = () => new User(newcomer, eve).call("ListAssignments").then(() => "served", ({ code }) => code !== "unavailable" && code);
  assert.equal(await eventually(outcome), "unauthenticated");
});

test("a revocation that would reach nobody is refused", () => {
  const nowhere = ["--data-dir", `${scratch}/nowhere`];
  for (const [words, status, cause] of [
    [["--subject", "ada", ...nowhere], 1, /atwood.db is missing/],
    [["--subject", "ada"], 2, /--data-dir/],
    [nowhere, 2, /--subject/],
    [["--subject", "ada", "--subject", "bo", ...nowhere], 2, /--subject/],
    [["--subject", "a\nb", ...nowhere], 2, /control character/],
  ]) {
    const result = run("revoke", ...words);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, cause);
  }
  assert.ok(!fs.existsSync(nowhere[1]));
});
