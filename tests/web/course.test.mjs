// The calls of a course, on both databases.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { engines, newCampus, right, tableFor, toss, User } from "./campus.mjs";
import { env, eventually, patience, program, root, Server } from "./server.mjs";

const id = { assignmentId: "toss" };
const hours = (count) => new Date(Date.now() + count * 3_600_000).toISOString();
const refused = (promise, code, message = /./) => assert.rejects(promise, { code, message });
const verdictOf = ({ attempt }) => attempt.grade.verdict.replace("VERDICT_", "");

async function classroom(t, engine, terms) {
  const server = await newCampus(t, engine);
  const [emmy, ada, bob] = await Promise.all([User.named(server, "emmy", "instructor"), User.named(server, "ada"), User.named(server, "bob")]);
  await emmy.publish(terms);
  return { server, emmy, ada, bob };
}

for (const engine of engines) {
  test(`${engine}: publishing checks first, keeps every version, and leaves terms that are not given`, async (t) => {
    const { emmy } = await classroom(t, engine, { attemptLimit: 3, dueTime: "2099-01-02T03:04:05Z" });
    await refused(emmy.publish({}, toss.replace("at: 1 s", "at: stop")), "invalid_argument", /stop/);
    await refused(emmy.publish({}, toss.replace("ask: Write L.", "samples: [{answer: '0', verdict: correct}]")), "invalid_argument", /^assignment:11:/);
    await refused(emmy.publish({ assignmentId: "a b" }), "invalid_argument", /id/);
    const terms = { id: "toss", maxPoints: 10, withholding: "WITHHOLDING_NOTHING", dueTime: "2099-01-02T03:04:05Z", attemptLimit: 3 };
    assert.deepEqual((await emmy.publish()).assignment, { ...terms, title: "A toss", version: 1 });
    assert.deepEqual((await emmy.publish({}, toss.replace("A toss", "Up"))).assignment, { ...terms, title: "Up", version: 2 });
    assert.equal((await emmy.call("GetAssignment", { ...id, version: 1 })).text, toss);
    await refused(emmy.call("GetAssignment", { ...id, version: 3 }), "not_found");
    assert.deepEqual((await emmy.publish({ neverDue: true, attemptLimit: 0 })).assignment, { id: "toss", maxPoints: 10, title: "A toss", version: 3, withholding: terms.withholding });
  });

  test(`${engine}: the best attempt counts, an unreadable one is free, and a repeated request counts once`, async (t) => {
    const { emmy, ada } = await classroom(t, engine, { attemptLimit: 3 });
    const unreadable = await ada.submit("lagrangian", "m y'^2/2 - (");
    assert.deepEqual([verdictOf(unreadable), unreadable.kept, unreadable.standing.parts[0].attemptsLeft], ["INVALID", undefined, 3]);
    assert.equal(verdictOf(await ada.submit("lagrangian", "m y'^2/2 + m g y")), "PARTIAL");
    const first = await ada.submit("lagrangian", right.lagrangian, { requestId: "once" });
    assert.deepEqual(await ada.submit("lagrangian", right.lagrangian, { requestId: "once" }), first);
    const { standing } = await ada.submit("lagrangian", "y");
    assert.deepEqual(standing.parts[0], { part: "lagrangian", points: 2, maxPoints: 2, attempts: 3, attemptsLeft: 0 });
    await refused(ada.submit("lagrangian"), "failed_precondition", /no attempt left/);
    assert.deepEqual((await ada.submit("lagrangian", right.lagrangian, { requestId: "once" })).attempt, first.attempt);
    for (const part of ["motion", "\0"]) await refused(ada.submit(part, right.lagrangian, { requestId: "once" }), "already_exists");
    await refused(ada.submit("motion", right.motion, { requestId: "" }), "invalid_argument", /request_id/);
    await refused(ada.submit("lagrangain", "y"), "invalid_argument", /unknown part/);

    const file = Buffer.from(`\uFEFF${tableFor(await ada.speed())}`, "utf16le").toString("base64");
    const { attempt } = await ada.submit("table", "", { answer: { file } });
    assert.equal(attempt.grade.points, 4);
    assert.deepEqual(await ada.call("GetSubmittedAnswer", { attemptId: attempt.id }), { answer: { file } });
    assert.deepEqual((await ada.attempts({ pageSize: 1 })).map(({ text }) => text), ["m y'^2/2 + m g y", right.lagrangian, "y", undefined]);
    assert.equal((await emmy.submit("motion")).kept, undefined);
    assert.equal(await emmy.gradebook(), "student,name,platform_user,total,out_of,lagrangian,motion,height,table\nada,,,6,10,2,,,4\n");
  });

  test(`${engine}: a new assignment has five attempts and a secret draw, and a correction keeps both`, async (t) => {
    const { server, emmy, ada } = await classroom(t, engine);
    for (let guess = 1; guess <= 5; guess++) await ada.submit("height", `${guess}000 m`);
    await refused(ada.submit("height", "6000 m"), "failed_precondition", /no attempt left/);
    const names = ["ada", "bob", "cy", "di", "ed", "flo"];
    const speeds = (method, request) => Promise.all(names.map(async (student) => (await emmy.call(method, { ...request, student })).problem.initialValues[1].value));
    const drawn = await speeds("GetAssignment", id);
    assert.notDeepEqual(drawn, await speeds("GradingService/GetProblem", { assignment: { text: toss } }));
    const { drawSecret } = await emmy.call("GetAssignment", id);
    assert.deepEqual(drawn, await speeds("GradingService/GetProblem", { assignment: { text: toss, drawSecret } }));
    assert.ok(!JSON.stringify(await ada.call("GetAssignment", id)).includes(drawSecret));

    const { assignment } = await emmy.publish({ assignment: { text: toss.replace("Write L.", "Find L."), drawSecret: "chosen" } });
    assert.deepEqual([assignment.version, assignment.attemptLimit, await speeds("GetAssignment", id)], [2, 5, drawn]);
    await emmy.publish({ assignmentId: "again", attemptLimit: 0 });
    assert.notDeepEqual(await speeds("GetAssignment", { assignmentId: "again" }), drawn);
    assert.equal((await emmy.publish({ assignmentId: "again" })).assignment.attemptLimit, undefined);
    assert.ok(!server.log.includes(drawSecret));
  });

  test(`${engine}: an editor that has not seen the last version cannot replace it`, async (t) => {
    const { emmy } = await classroom(t, engine);
    const edit = (words, baseVersion) => emmy.publish({ baseVersion, force: true }, toss.replace("Write L.", words));
    await refused(edit("New.", 0), "aborted", /already has an assignment `toss`/);
    const outcomes = await Promise.allSettled(["One.", "Two.", "Three."].map((words) => edit(words, 1)));
    assert.deepEqual(outcomes.map(({ reason }) => reason?.code ?? "published").sort(), ["aborted", "aborted", "published"]);
    await refused(edit("Four.", 1), "aborted", /from version 1 of `toss`, but its last version is 2/);
    // The second is a request that was repeated because its reply was lost.
    for (const tries of [1, 2]) assert.equal((await edit("Four.", 2)).assignment.version, 3, `try ${tries}`);
  });

  test(`${engine}: the same answer again costs no attempt, unless it now earns more`, async (t) => {
    const { emmy, ada, bob } = await classroom(t, engine);
    const first = await ada.submit("motion", "y'' = g");
    await ada.submit("motion", "y'' = 3 g");
    const again = await ada.submit("motion", "y'' = g");
    assert.deepEqual([again.standing.parts[1].attempts, again.repeated, again.kept, again.attempt], [2, true, true, first.attempt]);
    const racing = await Promise.all([1, 2, 3, 4].map(() => bob.submit("motion", "y'' = g")));
    assert.deepEqual([racing.filter(({ repeated }) => !repeated).length, (await bob.attempts()).length], [1, 1]);

    await ada.submit("lagrangian", "m y'^2/2 + m g y");
    const followed = await ada.submit("motion", "y'' = g");
    assert.deepEqual([followed.repeated, followed.attempt.grade.followedThrough], [undefined, true]);
    const depth = `${5 - (await bob.speed())} m`;
    await bob.submit("height", depth);
    await emmy.publish({}, toss.replace("answer: y,", "answer: -y,"));
    assert.equal(verdictOf(await bob.submit("height", depth)), "CORRECT");
  });

  test(`${engine}: a table is kept with its column choices`, async (t) => {
    const { ada } = await classroom(t, engine);
    const text = tableFor(await ada.speed());
    const answer = { text, columns: [{ name: "t", column: "1" }, { name: "y", column: "2", unit: "m" }] };
    const { attempt } = await ada.submit("table", "", { answer, requestId: "once" });
    assert.deepEqual(await ada.call("GetSubmittedAnswer", { attemptId: attempt.id }), { answer });
    assert.equal((await ada.submit("table", "", { answer })).repeated, true);
    await refused(ada.submit("table", text, { requestId: "once" }), "already_exists");
    assert.equal((await ada.submit("table", text)).repeated, undefined);
    await refused(ada.submit("table", "", { answer: { text, columns: [{ name: "y", column: "y".repeat(9000) }] } }), "invalid_argument", /8 KiB/);
  });

  test(`${engine}: equations follow through from a Lagrangian with the best score, and from no other`, async (t) => {
    const { ada, bob } = await classroom(t, engine);
    await ada.submit("lagrangian", "m y'^2/2 + m g y");
    await ada.submit("lagrangian", "m y'^2/2 + 3 m g y");
    assert.equal((await ada.submit("lagrangian", "m y'^2/2 + m g y")).repeated, true);
    assert.equal((await ada.submit("motion", "y'' = g")).attempt.grade.followedThrough, true);
    await bob.submit("lagrangian");
    await bob.submit("lagrangian", "m y'^2/2 + m g y");
    assert.notEqual(verdictOf(await bob.submit("motion", "y'' = g")), "CORRECT");
  });

  test(`${engine}: the due time holds, except for one who has an extension`, async (t) => {
    const { emmy, ada, bob } = await classroom(t, engine, { attemptLimit: 1, dueTime: hours(1) });
    await ada.submit("motion", "y'' = 0", { requestId: "in time" });
    await emmy.publish({ dueTime: hours(-1) });
    await refused(ada.submit("lagrangian"), "failed_precondition", /was due at/);
    assert.equal((await ada.submit("motion", "y'' = 0", { requestId: "in time" })).kept, true);
    assert.equal((await ada.call("GetAssignment", id)).closed, true);

    assert.equal((await emmy.call("SetExtension", { ...id, student: "ada", dueTime: hours(1), extraAttempts: 1 })).known, true);
    assert.equal((await emmy.call("SetExtension", { ...id, student: "adda", extraAttempts: 1 })).known, undefined);
    assert.equal(verdictOf(await ada.submit("motion")), "CORRECT");
    const isExtended = async (user) => Date.parse((await user.call("ListAssignments")).assignments[0].extendedDueTime) > Date.now();
    assert.deepEqual([await isExtended(ada), await isExtended(bob)], [true, false]);
    await refused(ada.submit("motion"), "failed_precondition", /no attempt left/);
    await refused(bob.submit("motion"), "failed_precondition", /was due/);
    await emmy.call("SetExtension", { ...id, student: "ada" });
    await refused(ada.submit("lagrangian"), "failed_precondition", /was due/);
  });

  test(`${engine}: a regrade follows a corrected key, but never punishes a student for a changed variant`, async (t) => {
    const { emmy, ada, bob } = await classroom(t, engine);
    await emmy.publish({}, toss.replace("answer: y,", "answer: -y,"));
    await ada.submit("height", `${(await ada.speed()) - 5} m`);
    await bob.submit("height", `${5 - (await bob.speed())} m`);
    const heights = async () => (await emmy.all("ListScores", id, "standings")).map(({ points = 0 }) => points);
    assert.deepEqual(await heights(), [0, 1]);
    assert.equal((await emmy.publish()).outdatedAttempts, 2);
    assert.deepEqual(await emmy.call("RegradeAssignment", id), { attempts: 2, raised: 1, lowered: 1 });
    assert.deepEqual(await heights(), [1, 0]);

    const speed = await ada.speed();
    const faster = toss.replace("from: 6 m/s, to: 30", "from: 40 m/s, to: 50").replace("unit: m,", "unit: m, points: 5,");
    await refused(emmy.publish({}, faster), "failed_precondition", /other values/);
    await emmy.publish({ force: true }, faster);
    await refused(ada.submit("height", String(speed - 5), { version: 3 }), "failed_precondition", /no attempt was used/);
    assert.ok((await ada.speed()) > speed);
    assert.deepEqual(await emmy.call("RegradeAssignment", id), { attempts: 2, spared: 1 });
    assert.deepEqual(await heights(), [5, 0]);
    assert.equal((await emmy.call("ListScores", id)).outdatedAttempts, undefined);

    await refused(emmy.publish({}, faster.replace("height:", "altitude:")), "failed_precondition", /no part `height`/);
    await emmy.publish({ force: true }, faster.replace("height:", "altitude:"));
    assert.deepEqual(await emmy.call("RegradeAssignment", id), { attempts: 2 });
    assert.deepEqual(await heights(), [0, 0]);
    assert.equal((await ada.attempts()).length, 1);
  });

  test(`${engine}: lists come in pages, the gradebook holds no formula, and mistakes are counted by student`, async (t) => {
    const { server, emmy } = await classroom(t, engine);
    const names = ["=cmd|' /c calc'!A1", "Zoe", 'ann, "the first"', "bob", "é"];
    for (const name of names) {
      const student = await User.named(server, name);
      for (const text of name === "bob" ? ["y'' = -2 g", right.motion] : ["y'' = g", "y'' - g"]) await student.submit("motion", text);
    }
    await emmy.publish({ assignmentId: "total" });
    assert.deepEqual((await emmy.all("ListAssignments", { pageSize: 1 }, "assignments")).map((each) => each.id), ["toss", "total"]);
    assert.deepEqual((await emmy.all("ListScores", { ...id, pageSize: 2 }, "standings")).map(({ student }) => student), names);
    const lines = ["student,name,platform_user,total,out_of,toss,total_", `"'=cmd|' /c calc'!A1",,,1.5,20,1.5,`, "Zoe,,,1.5,20,1.5,", '"ann, ""the first""",,,1.5,20,1.5,', "bob,,,3,20,3,", "é,,,1.5,20,1.5,", ""];
    assert.equal(await emmy.gradebook({ pageSize: 2 }), lines.join("\n"));
    const { nextPageToken: pageToken } = await emmy.call("ExportGradebook", { pageSize: 2 });
    await emmy.publish({ assignmentId: "third" });
    await refused(emmy.call("ExportGradebook", { pageToken }), "aborted");
    await refused(emmy.call("ListAttempts", { ...id, pageToken: "AAAA" }), "invalid_argument", /page_token/);
    const { mistakes } = await emmy.call("GetCommonMistakes", id);
    assert.deepEqual(mistakes.map(({ students, example }) => [students, example.text]), [[4, "y'' = g"], [1, "y'' = -2 g"]]);
  });

  test(`${engine}: a student gets no key, no hidden model, nobody else's work and no other course`, async (t) => {
    const { server, emmy, ada, bob } = await classroom(t, engine);
    const { attempt } = await bob.submit("motion", "y'' = -g + 0*4242");
    const stranger = await User.named(server, "bob", "instructor", "optics");
    const seen = [await ada.call("ListAssignments"), await ada.call("GetAssignment", id), await ada.submit("lagrangian", "hidden_gaug"), await ada.submit("motion", "y'' = 0"), await ada.attempts()];
    seen.push(await ada.call("PreviewSubmission", { ...id, part: "lagrangian", answer: { text: "hiden_gauge" } }));
    assert.doesNotMatch(JSON.stringify(seen), /hidden_gauge|hidden-seed|m\*g\*y|4242|bob/);

    for (const method of ["GetAssignment", "ListAttempts"]) await refused(ada.call(method, { ...id, student: "bob" }), "permission_denied");
    await refused(ada.call("GetAssignment", { ...id, version: 1 }), "permission_denied");
    for (const user of [ada, stranger]) await refused(user.call("GetSubmittedAnswer", { attemptId: attempt.id }), "not_found");
    await refused(ada.call("SimulationService/DescribeModel", { model: { catalogName: "toss" } }), "not_found");
    assert.equal((await emmy.attempts({ student: "bob" })).length, 1);

    // From the .proto file, so that a new call is tested as soon as it is declared.
    const methods = [...fs.readFileSync(`${root}/proto/atwood/v1/course.proto`, "utf8").matchAll(/rpc (\w+)/g)].map(([, name]) => name);
    const courseless = await User.named(server, "ida", "instructor", "");
    for (const method of methods.filter((name) => name !== "ListExampleAssignments")) {
      const request = { course: "mechanics", ...(method === "PublishAssignment" && { assignment: { text: toss } }) };
      for (const user of [stranger, courseless]) await refused(user.call(method, request), "permission_denied", /course/);
    }
    await refused(stranger.call("GetAssignment", id), "not_found");
    assert.deepEqual(await stranger.call("DeleteStudent", { student: "bob" }), {});
    assert.equal(await stranger.gradebook({}), "student,name,platform_user,total,out_of\n");
    const operator = await User.named(server, "olga", "operator", "");
    assert.match(await operator.gradebook({ course: "mechanics" }), /^bob,,,3,/m);
  });

  test(`${engine}: racing submissions on two replicas never pass the limit, and one request counts once`, async (t) => {
    const { server, emmy } = await classroom(t, engine, { attemptLimit: 3 });
    const replicas = [server, await Server.start(t, server.flags)];
    for (const name of ["ada", "bob", "cy", "di"]) {
      const users = await Promise.all(replicas.map((replica) => User.named(replica, name)));
      const race = (count, submit) => Promise.allSettled(Array.from({ length: count }, (_, i) => submit(users[i % 2], i)));
      const outcomes = await race(24, (user, i) => user.submit("motion", `y'' = ${i} g`));
      assert.deepEqual(outcomes.map(({ reason }) => reason?.code ?? "kept").sort(), [...Array(21).fill("failed_precondition"), ...Array(3).fill("kept")]);
      const repeats = await race(12, (user) => user.submit("lagrangian", right.lagrangian, { requestId: "same" }));
      assert.equal(new Set(repeats.map(({ value }) => value.attempt.id)).size, 1);
      assert.equal((await emmy.attempts({ student: name })).length, 4);
    }
  });

  test(`${engine}: a deleted student is gone from all that is stored`, async (t) => {
    const { server, emmy, ada, bob } = await classroom(t, engine);
    await ada.submit("motion", "y'' = -g + 0*987654321");
    await bob.submit("lagrangian");
    const gradebook = await emmy.gradebook();

    await emmy.call("SetExtension", { ...id, student: "ada", extraAttempts: 1 });
    assert.deepEqual(await emmy.call("DeleteStudent", { student: "ada" }), { found: true, attempts: 1 });
    assert.equal(await emmy.gradebook(), gradebook.replace(/^ada.*\n/m, ""));
    const stored = server.postgres ? execFileSync("pg_dump", [server.postgres.url], { encoding: "latin1" }) : fs.readdirSync(server.folder).map((name) => fs.readFileSync(`${server.folder}/${name}`, "latin1")).join();
    assert.ok(stored.includes("bob"));
    assert.doesNotMatch(stored, new RegExp(`987654321|${Buffer.from("987654321").toString("hex")}|\tada\t|mechanics(toss)?ada`));
  });
}

test("another assignment under a published id is refused, and a correction is not", async (t) => {
  const { emmy, ada } = await classroom(t, "SQLite");
  await ada.submit("motion");
  const changed = (...pairs) => pairs.reduce((text, [from, to]) => text.replaceAll(from, to), toss);
  const retitled = ["A toss", "Week 2"];
  const others = [
    [/model and its values/, changed(["m*g*y", "k*y^2/2"], ["g: 10 m/s^2", "k: 3 N/m"])],
    [/description and its model/, changed(["m*g*y", "m*g*y/2"], ["model:", "description: On a slope.\nmodel:"])],
    [/another system/, "title: A toss\nmodel: pendulum\nparts: {lagrangian: {kind: lagrangian}, motion: {kind: equations}}"],
    [/questions are new/, `${toss.split("parts:")[0]}parts:\n  motion: {kind: formula, answer: y'', using: []}\n  speed: {kind: number, answer: y', at: 2 s}`],
    [/model and its values/, changed(["m*g*y", "m*g*y/2"], ["m: 2 kg", "m: 5 kg"])],
    [/model and its questions/, changed(["m*g*y", "m*g*y/2"], ["answer: y,", "answer: 2*y,"], ["Find y", "Find 2y"])],
    [/title and its model/, changed(retitled, ["m*g*y", "m*g*y/2"])],
    [/title and its values/, changed(retitled, ["m: 2 kg", "m: 5 kg"])],
    [/title and its questions/, changed(retitled, ["at: 1 s", "at: 2 s"], ["after 1 s", "after 2 s"])],
    [/title and its questions/, `${changed(retitled)}  speed: {kind: number, answer: y', at: 2 s}\n`],
  ];
  for (const [reason, text] of others) await refused(emmy.publish({}, text), "failed_precondition", new RegExp(`replace .toss. \\(.A toss.\\).*${reason.source}.*id of its own`));
  assert.equal((await emmy.call("GetAssignment", id)).text, toss);

  const corrections = [
    changed(retitled),
    changed(["m*g*y", "m*g*y/2"]),
    changed(["answer: y,", "answer: -y,"], ["Find y", "Find -y"], ["points: 4", "points: 5"]),
    changed(["model:", "description: Ignore the air.\nmodel:"], ["unit: m,", "unit: m, tolerance: 2%,"]),
    `${toss}  speed: {kind: number, answer: y', at: 2 s}\n`,
    changed(["\n", " # Checked.\r\n"]),
  ];
  for (const text of corrections) for (const each of [text, toss]) await emmy.publish({}, each);
  assert.equal((await emmy.publish({ force: true }, others[0][1])).assignment.version, 2 + 2 * corrections.length);
});

test("old attempts never stand against another question, wherever that is worded", async (t) => {
  const { emmy, ada } = await classroom(t, "SQLite");
  const homework = (description, ...parts) => `title: Homework
description: "${description}"
model: {parameters: {m: 2 kg, k: 8 N/m}, coordinates: [x], lagrangian: m*x'^2/2 - k*x^2/2, initial: {x: 1 m}}
parts:
${parts.map(([key, ask = ""], i) => `  ${"abcd"[i]}: {kind: number, answer: ${key}, ask: "${ask}"}\n`).join("")}`;
  const [period, omega, energy, force] = ["2*pi*sqrt(m/k)", "sqrt(k/m)", "k*x^2/2", "k*x"];
  const [first, second] = ["(a) Find the period. (b) Find omega.", "(a) Find the energy. (b) Find the force."];
  const cases = {
    described: {
      text: homework(first, [period], [omega]),
      others: [homework(second, [energy], [force]), homework("(a) Find the energy. (b) Find omega.", [energy], [omega])],
      corrections: [homework(first, [`2*${period}`], [`2*${omega}`]), homework(`${first} (c) Find the energy.`, [period], [omega], [energy])],
    },
    pointing: {
      text: homework(first, [period, "See above."], [omega, "See above."]),
      others: [homework(second, [energy, "See above."], [force, "See above."])],
      corrections: [],
    },
    unworded: {
      text: homework("", [period], [omega]),
      others: [homework("", [energy], [force])],
      corrections: [homework("", [`2*${period}`], [omega])],
    },
    asked: {
      text: homework("", [period, "Period?"], [omega, "Omega?"]),
      others: [homework("", [energy, "Energy?"], [omega, "Omega?"]), homework("", [energy, "Energy?"], [period, "Period?"], [omega, "Omega?"])],
      // Nobody has answered the second part, so the last of these may replace it.
      corrections: [homework("", [`2*${period}`, "Period?"], [omega, "Find omega."]), homework("", [period, "Period?"], [force, "Force?"])],
    },
  };
  for (const [assignmentId, { text, others, corrections }] of Object.entries(cases)) {
    await emmy.publish({ assignmentId }, text);
    assert.equal(verdictOf(await ada.submit("a", "3.1416 s", { assignmentId })), "CORRECT");
    for (const other of others) await refused(emmy.publish({ assignmentId }, other), "failed_precondition", /another (assignment|question).*force/);
    for (const correction of corrections) for (const each of [correction, text]) await emmy.publish({ assignmentId }, each);
    assert.equal((await emmy.publish({ assignmentId, force: true }, others[0])).assignment.version, 2 + 2 * corrections.length);
  }
});

test("while the database is away submissions fail clearly, simulation carries on, and nothing is lost", async (t) => {
  const { server, ada } = await classroom(t, "PostgreSQL");
  await ada.submit("lagrangian");
  await server.postgres.crash();
  await refused(ada.submit("motion"), "unavailable", /cannot reach its database/);
  const started = await Server.start(t, server.flags);
  for (const each of [server, started]) {
    const messages = await each.whole("SimulationService/Simulate", { model: { catalogName: "atwood" } }, { Authorization: `Bearer ${ada.token}` });
    assert.equal(messages.at(-2).summary.outcome, "OUTCOME_STOPPED");
    assert.ok((await each.metric("atwood_database_failures_total")) > 0);
  }
  await server.postgres.resume();
  await eventually(() => new User(started, ada.token).submit("motion").catch(() => false));
  assert.deepEqual((await eventually(() => ada.attempts().catch(() => false))).map(({ part }) => part), ["lagrangian", "motion"]);
});

test("a server does not start on a newer schema, or with a password on its command line", async (t) => {
  const server = await newCampus(t);
  await server.stop();
  assert.equal(fs.statSync(`${server.folder}/atwood.db`).mode & 0o077, 0);
  execFileSync("sqlite3", [`${server.folder}/atwood.db`, "INSERT INTO migrations VALUES (999)"]);
  const start = (flags) => spawnSync(program, ["--listen", "127.0.0.1:0", "--metrics", "off", ...flags], { env, encoding: "utf8", timeout: patience });
  const newer = start(server.flags);
  assert.deepEqual([newer.status, /schema 999/.test(newer.stderr)], [1, true]);
  const exposed = start([...server.flags.slice(0, 2), "--database-url", "postgresql://ann:hunter2@127.0.0.1:1/atwood"]);
  assert.deepEqual([exposed.status, /PGPASSWORD/.test(exposed.stderr), /hunter2/.test(exposed.stderr)], [2, true, false]);
  await refused(new User(await Server.start(t), "").call("ListAssignments"), "failed_precondition", /--key-file/);
});
