// `atwood-server course` and `atwood-server move-database`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { engines, newCampus, newStorage, toss, User } from "./campus.mjs";
import { contentsOf, copyOfSample, fillEveryTable, schemaOf, sql } from "./databases.mjs";
import { lti, Platform } from "./platform.mjs";
import { env, program, root, Server } from "./server.mjs";

function run(status, ...words) {
  const result = spawnSync(program, words, { env, encoding: "utf8", timeout: 60_000 });
  assert.equal(result.status, status, result.stderr);
  return status === 0 ? result.stdout : result.stderr;
}

const move = (status, { folder }, { postgres }) => run(status, "move-database", "--data-dir", folder, "--database-url", postgres.url);

// Copies of the first attempt in `course`, each with an answer.
function addAttempts(storage, course, count) {
  const columns = Object.keys(schemaOf(storage).attempts).filter((column) => column !== "id");
  sql(storage, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
    INSERT INTO attempts (${columns}) SELECT ${columns.map((column) => (column === "request_id" ? "'copy ' || i" : column))}
    FROM n, attempts WHERE id = (SELECT MIN(id) FROM attempts WHERE course = '${course}');
    INSERT INTO answers (attempt, content) SELECT id, excerpt FROM attempts WHERE request_id LIKE 'copy %'`);
}

for (const engine of engines) {
  test(`${engine}: courses are listed with their sizes, and archived while a server runs`, async (t) => {
    const server = await newCampus(t, engine);
    const course = (status, ...words) => run(status, "course", ...words, ...server.flags);
    const header = "course,assignments,students,attempts,bytes,last_attempt,archived,title\n";
    assert.equal(course(0, "list"), header);
    const [emmy, ada, bo, carl] = await Promise.all([["emmy", "instructor"], ["ada"], ["bo"], ["carl", "instructor", "=waves, 2"]].map((who) => User.named(server, ...who)));
    await Promise.all([emmy.publish(), carl.publish()]);
    for (const [student, part] of [[ada, "lagrangian"], [ada, "motion"], [bo, "lagrangian"]]) await student.submit(part);
    const rows = new RegExp(`^${header}"'=waves, 2",1,0,0,(\\d+),,,\nmechanics,1,2,3,(\\d+),20\\S+Z,,\n$`);
    assert.match(course(0, "list"), rows);
    const bytes = () => Number(course(0, "list").match(rows)[2]);
    const before = bytes();
    sql(server, `UPDATE answers SET content = ${server.postgres ? "content || decode(repeat('00', 1000), 'hex')" : "zeroblob(length(content) + 1000)"}`);
    assert.equal(bytes(), before + 3000);

    assert.match(course(1, "archive", "Mechanics"), /there is no course `Mechanics`/);
    course(0, "archive", "mechanics");
    assert.match(course(0, "list"), /^mechanics,.*Z,20\S+Z,$/m);
    await assert.rejects(bo.submit("motion"), { code: "failed_precondition", message: /archived/ });
    assert.match(await emmy.gradebook(), /^ada,,,5,/m);
    await carl.publish({ assignmentId: "second" });
    course(0, "unarchive", "mechanics");
    assert.equal((await bo.submit("motion")).standing.points, 5);
  });

  test(`${engine}: erasing needs --force, empties every table of that course, and touches no other`, async (t) => {
    const storage = await newStorage(t, engine);
    run(0, "new-database", ...storage.flags);
    const schema = schemaOf(storage);
    // Erasing finds a course's rows by this column. A table without it must belong to no course.
    const shared = ["migrations", "nonces", "platforms", "revocations", "signing_keys"];
    const owned = Object.keys(schema).filter((table) => !shared.includes(table));
    assert.deepEqual(owned.filter((table) => !schema[table].course), ["answers"]);
    const contents = () => contentsOf(storage, Object.fromEntries(owned.map((table) => [table, schema[table]])));
    fillEveryTable(storage, "kept", 100_000);
    const kept = contents();
    fillEveryTable(storage, "doomed", 200_000);
    addAttempts(storage, "doomed", 5500);

    const erase = (status, ...more) => run(status, "course", "erase", "doomed", ...more, ...storage.flags);
    assert.match(erase(1), /nothing was erased.*1 assignment, 1 student and 5501 attempts.*--force/);
    assert.deepEqual(sql(storage, "SELECT COUNT(*) FROM answers"), ["5502"]);
    erase(0, "--force");
    assert.deepEqual(contents(), kept);
    assert.match(erase(1, "--force"), /there is no course/);
    if (!storage.postgres) assert.ok(!fs.readFileSync(`${storage.folder}/atwood.db`).includes("copy 5"));
  });
}

test("a move takes every table, and the server goes on from PostgreSQL alone", async (t) => {
  const source = await newCampus(t);
  const target = await newStorage(t, "PostgreSQL");
  const [emmy, ada] = await Promise.all([User.named(source, "emmy", "instructor"), User.named(source, "ada")]);
  await emmy.publish();
  await ada.submit("lagrangian");
  const seen = (server) => Promise.all([new User(server, emmy.token).gradebook(), new User(server, ada.token).speed(), new User(server, ada.token).attempts(), fetch(`${server.url}lti/keys`).then((reply) => reply.json())]);
  const before = await seen(source);
  assert.match(move(1, source, target), /nothing was moved.*a server or another program is using it/);
  await ada.submit("lagrangian", "m y'^2");
  before[2] = await ada.attempts();
  // Its latest work is then still in the log.
  await source.stop("SIGKILL");

  fillEveryTable(source, "Софья", 9_000_000_000_000);
  addAttempts(source, "Софья", 700);
  sql(source, `UPDATE answers SET content = randomblob(1500000) WHERE attempt BETWEEN 9000000000001 AND 9000000000004;
    DELETE FROM attempts WHERE id = 9000000000700; DELETE FROM answers WHERE attempt = 9000000000700;
    UPDATE signing_keys SET number = -1 WHERE number = 9000000000000`);
  const contents = contentsOf(source);
  assert.match(move(0, source, target), /^moved \d+ rows/);
  assert.deepEqual(contentsOf(target), contents);
  for (const words of [["--listen", "127.0.0.1:0", "--metrics", "off"], ["revoke", "--subject", "ada"]]) assert.match(run(1, ...words, ...source.flags), /moved to PostgreSQL/);

  sql(target, "DELETE FROM signing_keys WHERE number = -1");
  const moved = await Server.start(t, [...source.flags, "--database-url", target.postgres.url]);
  assert.deepEqual(await seen(moved), before);
  assert.equal((await new User(moved, ada.token).submit("motion")).attempt.id, "9000000000701");
});

test("a released server's database is moved whole or not at all, and never onto other data", async (t) => {
  const [source, twin] = await Promise.all([copyOfSample(t, "SQLite", "8321dc2"), copyOfSample(t, "SQLite", "8321dc2")]);
  const target = await newStorage(t, "PostgreSQL");
  // SQLite keeps a value of any type in any column.
  sql(source, "INSERT INTO nonces VALUES ('n', 'soon')");
  assert.match(move(1, source, target), /nothing was moved: the table `nonces`: its copy differs/);
  assert.deepEqual(schemaOf(target), {});
  sql(source, "DELETE FROM nonces WHERE nonce = 'n'");

  sql(target, "CREATE TABLE payroll AS SELECT 1");
  assert.match(move(1, source, target), /has data already, in the table `payroll`/);
  sql(target, "DROP TABLE payroll");
  run(0, "new-database", ...target.flags);
  const original = contentsOf(source);
  move(0, source, target);
  assert.deepEqual(contentsOf(source), original);
  run(0, "new-database", ...twin.flags);
  const migrated = contentsOf(twin);
  assert.deepEqual(contentsOf(target), migrated);
  assert.match(move(1, twin, target), /has data already/);
  assert.deepEqual(contentsOf(target), migrated);
});

test("an archived course refuses every change, by a call or by a launch", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Canvas", server);
  const [prof, ada] = [await platform.launch(server, "prof"), await platform.launch(server, "ada")];
  await prof.publish();
  const { attempt } = await ada.submit("motion");
  const state = () => Promise.all([prof.call("GetAssignment", { assignmentId: "toss" }), prof.call("ListStudents"), prof.gradebook(), ada.attempts()]);
  const before = await state();
  run(0, "course", "archive", (await prof.call("ListAssignments")).course, ...server.flags);

  const archived = { code: "failed_precondition", message: /archived/ };
  const methods = [...fs.readFileSync(`${root}/proto/atwood/v1/course.proto`, "utf8").matchAll(/rpc (?!List|Get|Export|Preview)(\w+)/g)].map(([, name]) => name);
  assert.ok(methods.includes("SetMark"));
  for (const method of methods) {
    const request = { PublishAssignment: { assignmentId: "toss", assignment: { text: toss } }, FlagAnswer: { attemptId: attempt.id } }[method];
    await assert.rejects(prof.call(method, request), archived, method);
  }
  await assert.rejects(platform.pick(server, "prof", { assignmentId: "toss" }), archived);
  for (const user of ["prof", "bob"]) await platform.launch(server, user, 0, { [`${lti}custom`]: { assignment: "toss", due: "2099-01-01T00:00:00Z" } });
  assert.deepEqual(await state(), before);
});
