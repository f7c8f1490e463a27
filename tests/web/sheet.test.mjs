// A sheet in a course, on both databases: its figures, choices and worked solutions.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { engines, newCampus, User } from "./campus.mjs";
import { env, program, scratch, Server } from "./server.mjs";

const sheet = `title: Week 4
seed: autumn
problems:
  race:
    figure: {file: figures/race.png, alt: Three bodies on a slope}
    solution: The ball has the least inertia.
    parts:
      winner: {kind: choice, options: {hoop: A hoop, disc: A disc, ball: A ball}, answer: ball, ask: Which wins?}
      loser: {kind: choice, attempts: 2, options: {hoop: A hoop, disc: A disc, ball: A ball}, answer: disc, ask: Which loses?}
  loop:
    parameters: {h: 1 m, R: 0.5 m}
    vary: {h: {from: 1 m, to: 2 m, step: 0.001 m}}
    parts:
      drop: {kind: number, answer: h - 2*R, unit: m, ask: How far above the top does it start?}
`;
// One pixel each.
const [black, white] = ["iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==", "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="];
const id = { assignmentId: "toss" };
const hours = (count) => new Date(Date.now() + count * 3_600_000).toISOString();
const refused = (promise, code, message) => assert.rejects(promise, { code, message });
const verdictOf = ({ attempt }) => attempt.grade.verdict.replace("VERDICT_", "");
const raceOf = async (user, more) => (await user.call("GetAssignment", { ...id, ...more })).problem.problems[0];
const labelOf = async (user, part, text) => (await raceOf(user)).parts[part].options.find((option) => option.text === text).label;

async function classroom(t, engine, terms) {
  const server = await newCampus(t, engine);
  const [emmy, ada, bob] = await Promise.all([User.named(server, "emmy", "instructor"), User.named(server, "ada"), User.named(server, "bob")]);
  await emmy.publish({ assignment: { text: sheet, files: { "figures/race.png": black } }, ...terms });
  return { server, emmy, ada, bob };
}

for (const engine of engines) {
  test(`${engine}: figures outlast a restart and a correction, and a new one makes a new version`, async (t) => {
    const { server, emmy, ada } = await classroom(t, engine);
    await refused(emmy.publish({ assignmentId: "other" }, sheet), "invalid_argument", /race.png` did not come/);
    assert.equal((await emmy.publish({}, sheet)).assignment.version, 1);
    assert.equal((await emmy.publish({}, sheet.replace("Which wins?", "Which is first?"))).assignment.version, 2);
    assert.equal((await raceOf(ada)).figure.content, black);
    const unused = Buffer.alloc(3 << 20).toString("base64");
    assert.equal((await emmy.publish({ assignment: { text: sheet, files: { "figures/race.png": white, unused } } })).assignment.version, 3);

    await server.stop();
    emmy.server = ada.server = await Server.start(t, server.flags);
    assert.deepEqual((await raceOf(ada)).figure, { mediaType: "image/png", content: white, alt: "Three bodies on a slope" });
    assert.equal((await raceOf(emmy, { version: 2 })).figure.content, black);
    assert.deepEqual((await emmy.call("GetAssignment", id)).files, { "figures/race.png": white });
    assert.equal((await ada.call("GetAssignment", id)).files, undefined);
  });

  test(`${engine}: a choice has one attempt unless it says otherwise, and the gradebook names every part`, async (t) => {
    const { emmy, ada } = await classroom(t, engine, { attemptLimit: 0 });
    assert.equal(verdictOf(await ada.submit("race.winner", "A cube")), "INVALID");
    const { standing } = await ada.submit("race.winner", await labelOf(ada, 0, "A hoop"));
    assert.deepEqual(standing.parts.map((part) => part.attemptsLeft), [0, 2, undefined]);
    await refused(ada.submit("race.winner", "A ball"), "failed_precondition", /no attempt left/);
    await emmy.call("SetExtension", { ...id, student: "ada", extraAttempts: 1 });
    const label = await labelOf(ada, 0, "A ball");
    assert.equal((await ada.call("PreviewSubmission", { ...id, part: "race.winner", answer: { text: "A ball" } })).reading.latex, `\\text{${label}}`);
    assert.equal(verdictOf(await ada.submit("race.winner", label)), "CORRECT");
    const h = (await ada.call("GetAssignment", id)).problem.problems[1].parameters[0].value;
    assert.equal(verdictOf(await ada.submit("loop.drop", `${h - 1} m`)), "CORRECT");
    assert.equal(await emmy.gradebook(), "student,name,platform_user,total,out_of,race.winner,race.loser,loop.drop\nada,,,2,3,1,,1\n");
  });

  test(`${engine}: a student sees the solution only after their own due time`, async (t) => {
    const { emmy, ada, bob } = await classroom(t, engine);
    const sees = async (user) => JSON.stringify(await user.call("GetAssignment", id)).includes("least inertia");
    assert.match((await raceOf(emmy)).solution, /least inertia/);
    assert.equal(await sees(ada), false);
    await emmy.publish({ dueTime: hours(1) }, sheet);
    assert.equal(await sees(ada), false);
    await emmy.call("SetExtension", { ...id, student: "bob", dueTime: hours(1) });
    await emmy.publish({ dueTime: hours(-1) }, sheet);
    assert.deepEqual([await sees(ada), await sees(bob)], [true, false]);
    const posed = async (withSolutions) => (await emmy.call("GradingService/GetProblem", { assignment: { text: sheet, files: { "figures/race.png": black } }, withSolutions })).problem.problems[0].solution;
    assert.deepEqual([await posed(false), await posed(true)], [undefined, "The ball has the least inertia."]);
  });

  test(`${engine}: a regrade follows the options that were picked, whatever their labels become`, async (t) => {
    const { server, emmy } = await classroom(t, engine);
    const students = await Promise.all(Array.from({ length: 12 }, (_, i) => User.named(server, `s${i + 10}`)));
    const picks = students.map((_, i) => ["A hoop", "A disc", "A ball"][i % 3]);
    for (const [i, student] of students.entries()) await student.submit("race.loser", await labelOf(student, 1, picks[i]));
    const mended = sheet.replace("answer: disc", "answer: hoop");
    const wider = mended.replace("attempts: 2, options: {", "attempts: 2, options: {a: A cube, b: A cone, ");
    await refused(emmy.publish({}, wider), "failed_precondition", /other values or options in `race.loser`/);
    await emmy.publish({ force: true }, wider);
    await refused(students[0].submit("race.loser", "A", { version: 1 }), "failed_precondition", /read the problem again/);
    assert.deepEqual(await emmy.call("RegradeAssignment", id), { attempts: 12, raised: 4, spared: 4 });
    for (const [i, student] of students.entries()) assert.equal((await student.attempts())[0].grade.score ?? 0, picks[i] === "A ball" ? 0 : 1);
    await emmy.publish({ force: true }, mended);
    assert.deepEqual(await emmy.call("RegradeAssignment", id), { attempts: 12, lowered: 4 });
  });
}

test("another sheet is told from a correction", async (t) => {
  const { emmy, ada } = await classroom(t, "SQLite");
  await refused(emmy.publish({}, sheet.replace("race:", "tops:").replace("loop:", "orbit:")), "failed_precondition", /most of its problems are new/);
  await emmy.publish({}, `${sheet}  extra: {parts: {half: {kind: formula, answer: 1/2}}}\n`);
  await ada.submit("loop.drop", "7 m");
  await refused(emmy.publish({}, sheet.replace("h - 2*R", "h").replace("How far above the top", "How high")), "failed_precondition", /another question in `loop.drop`/);
});

test("the command line publishes a sheet with its figures, and a student saves them", async (t) => {
  const { server, emmy, ada } = await classroom(t, "SQLite");
  const run = ({ token }, ...words) => {
    const { status, stdout, stderr } = spawnSync(`${path.dirname(program)}/atwood`, words, { cwd: scratch, encoding: "utf8", env: { ...env, ATWOOD_SERVER: server.address, ATWOOD_TOKEN: token } });
    assert.equal(status, 0, stderr);
    return stdout;
  };
  fs.mkdirSync(`${scratch}/week/figures`, { recursive: true });
  fs.writeFileSync(`${scratch}/week/week4.yaml`, sheet);
  fs.writeFileSync(`${scratch}/week/figures/race.png`, white, "base64");
  assert.match(run(emmy, "course", "publish", "week/week4.yaml"), /Published `week4`/);
  const shown = run(ada, "course", "show", "week4", "--figures", "saved");
  assert.equal(fs.readFileSync(`${scratch}/saved/race.png`, "base64"), white);
  assert.ok(shown.startsWith(run(emmy, "problem", "week4", "--student", "ada")), shown);
  assert.match(run(ada, "course", "submit", "week4", "--part", "race.winner", "--answer", /(\w)\) A ball/.exec(shown)[1]), /^CORRECT/);
});
