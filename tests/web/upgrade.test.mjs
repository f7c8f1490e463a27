// Databases that earlier servers wrote, opened by this one.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { engines, toss, User } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { contentsOf, copyOfSample, samples, schemaOf, sql } from "./databases.mjs";
import { Platform } from "./platform.mjs";
import { children, env, eventually, program, Server } from "./server.mjs";

const released = JSON.parse(fs.readFileSync(`${samples}/8321dc2.json`, "utf8"));

// Gives a server on a copy of the database, and a way to run SQL on that copy.
async function restored(t, engine, name) {
  const storage = await copyOfSample(t, engine, name);
  return { server: await Server.start(t, storage.flags), run: (text) => sql(storage, text) };
}

// Both start a server, and give it once it has done all of the migration but record it.
// `release` then removes what held it there.
const stalledInMigration = {
  async SQLite(_t, storage, start) {
    // The trigger writes more than SQLite's cache holds, and then counts for ever.
    sql(storage, `CREATE TRIGGER stall AFTER INSERT ON migrations BEGIN
      INSERT INTO nonces SELECT replace(hex(zeroblob(200000)), '00', 'uncommitted rows: ' || COUNT(*)), 0 FROM posted_scores;
      SELECT COUNT(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n); END`);
    const server = start();
    const log = `${storage.folder}/atwood.db-wal`;
    // Only the migration makes the table that has been counted.
    await eventually(() => fs.existsSync(log) && /uncommitted rows: [1-9]/.test(fs.readFileSync(log, "latin1")));
    return { server, release: () => sql(storage, "DROP TRIGGER stall") };
  },
  async PostgreSQL(t, storage, start) {
    const holder = spawn("psql", ["--no-psqlrc", "--quiet", storage.postgres.url]);
    children.add(holder);
    cleanUp(t, () => holder.kill("SIGKILL"));
    holder.stdin.write("BEGIN; LOCK migrations IN SHARE MODE; SELECT 'held';\n");
    await once(holder.stdout, "data");
    const server = start();
    await eventually(() => sql(storage, `SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid)
      WHERE query LIKE 'INSERT INTO migrations%' AND wait_event_type = 'Lock'
        AND relation = 'assignments'::regclass AND mode = 'AccessExclusiveLock' AND granted`).length);
    const release = () => {
      holder.stdin.end();
      return once(holder, "close");
    };
    return { server, release };
  },
};

async function assertAsReleased(emmy) {
  for (const [assignmentId, csv] of Object.entries(released.gradebooks)) assert.equal(await emmy.gradebook({ assignmentId }), csv);
  assert.equal(released.values.length, 18);
  for (const { values, ...request } of released.values) {
    const { parameters, initialValues } = (await emmy.call("GetAssignment", request)).problem;
    assert.deepEqual(Object.fromEntries([...parameters, ...initialValues].map(({ name, value = 0 }) => [name, value])), values, JSON.stringify(request));
  }
}

for (const engine of engines) {
  test(`${engine}: a server that is killed while it migrates changes nothing, and the next changes no stored value`, async (t) => {
    const storage = await copyOfSample(t, engine, "8321dc2");
    const schema = schemaOf(storage);
    const before = contentsOf(storage);
    assert.ok(before.attempts.length > 20);
    const { server, release } = await stalledInMigration[engine](t, storage, () => {
      const child = spawn(program, ["--listen", "127.0.0.1:0", "--metrics", "off", ...storage.flags], { env, stdio: "ignore" });
      children.add(child);
      cleanUp(t, () => child.kill("SIGKILL"));
      return child;
    });
    server.kill("SIGKILL");
    assert.deepEqual(await once(server, "exit"), [null, "SIGKILL"]);
    await release();
    assert.deepEqual([schemaOf(storage), contentsOf(storage)], [schema, before]);

    const next = await Server.start(t, storage.flags);
    assert.deepEqual(contentsOf(storage, schema), { ...before, migrations: ["migrations|1", "migrations|2"] });
    await assertAsReleased(await User.named(next, "emmy", "instructor"));
  });

  test(`${engine}: a database of the first schema opens whole`, async (t) => {
    const { server } = await restored(t, engine, "schema-1");
    const operator = await User.named(server, "olga", "operator", "");
    const expected = JSON.parse(fs.readFileSync(`${samples}/schema-1.json`, "utf8"));
    assert.ok(expected.length >= 6);
    for (const { method, request, matches } of expected) assert.match(JSON.stringify(await operator.call(method, request)), new RegExp(matches), method);
    assert.equal((await (await User.named(server, "ada")).submit("lagrangian")).standing.points, 9);
  });

  test(`${engine}: a released server's database keeps its grades, values and limits, through a correction too`, async (t) => {
    const { server } = await restored(t, engine, "8321dc2");
    const [emmy, ada] = await Promise.all([User.named(server, "emmy", "instructor"), User.named(server, "ada")]);
    await assertAsReleased(emmy);
    const { assignment } = await emmy.publish({}, toss.replace("Write L.", "Find L."));
    assert.deepEqual([assignment.version, assignment.attemptLimit], [3, undefined]);
    assert.equal((await ada.submit("motion")).repeated, true);
    await assertAsReleased(emmy);
    for (const assignmentId of ["toss", "rolling-cylinder"]) assert.equal((await emmy.call("GetAssignment", { assignmentId })).faults, undefined);
  });

  test(`${engine}: an assignment that would now be refused keeps its grades, and says what to mend`, async (t) => {
    const { server } = await restored(t, engine, "8321dc2");
    const [emmy, ada] = await Promise.all([User.named(server, "emmy", "instructor"), User.named(server, "ada")]);
    const machine = { assignmentId: "machine" };
    const { faults, text } = await emmy.call("GetAssignment", machine);
    assert.match(JSON.stringify(faults), /3\*m/);
    const shown = await ada.call("GetAssignment", machine);
    assert.deepEqual([shown.faults, shown.standing.points], [undefined, 1]);
    for (const command of ["show", "gradebook"]) {
      const { status, stderr } = spawnSync(`${path.dirname(program)}/atwood`, ["course", command, "machine"], { encoding: "utf8", env: { ...env, ATWOOD_SERVER: server.address, ATWOOD_TOKEN: emmy.token } });
      assert.match(`${status} ${stderr}`, /^0 Fault: machine:3:.*3\*m[^]*Mend the file/);
    }

    await assert.rejects(ada.submit("acceleration", "4.9", machine), { code: "failed_precondition", message: /no attempt was used/ });
    await assert.rejects(emmy.call("RegradeAssignment", machine), { code: "failed_precondition", message: /nothing was regraded.*3\*m/ });
    assert.equal((await ada.attempts(machine)).length, 2);
    assert.equal(await emmy.gradebook(machine), released.gradebooks.machine);

    // Ada had answered for three times the mass, and the others for the 3 that they were shown.
    await emmy.publish({ ...machine, force: true }, text.replace("M: 3 m", "M: 3*m"));
    assert.equal((await emmy.call("GetAssignment", machine)).faults, undefined);
    assert.deepEqual(await emmy.call("RegradeAssignment", machine), { attempts: 6, raised: 1, spared: 2 });
  });

  test(`${engine}: scores that a released server sent to Canvas are known from those set by hand`, async (t) => {
    const { server, run } = await restored(t, engine, "8321dc2");
    const platform = await Platform.start(t, "Canvas", server, { clientId: "10000000000042" });
    for (const table of ["posted_scores", "outbox", "gradebook_columns"]) run(`UPDATE ${table} SET line_item = '${platform.urlOf(0)}'`);
    const names = ["ann", "ben", "cat"];
    for (const userId of names) platform.results.set(`0 ${userId}`, { userId, scoreGiven: 3, scoreMaximum: 10 });
    platform.gradeByHand("ben", 15);
    run("UPDATE outbox SET next_try_at = 0");
    const prof = await platform.launch(server, "prof");
    await prof.publish({}, toss.replace("points: 3", "points: 13"));
    await eventually(async () => platform.scoreOf("cat") === "15/20" && (await prof.all("ListUnsentScores", {}, "scores")).every(({ failures }) => failures));
    assert.deepEqual(names.map((name) => platform.scoreOf(name)), ["13/20", "15/100", "15/20"]);
  });
}
