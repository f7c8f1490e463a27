// The class list, from a file and from a platform, and the gradebooks that platforms import.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { engines, newCampus, toss, User } from "./campus.mjs";
import { importToCanvas, importToMoodle, rowsOf } from "./gradebook_imports.mjs";
import { modes, Platform } from "./platform.mjs";
import { env, program, root, scratch, tokenFor } from "./server.mjs";

const sample = (name) => fs.readFileSync(`${root}/tests/data/rosters/${name}`);
const load = (user, file, more = {}) => user.call("ImportClassList", { file: Buffer.from(file).toString("base64"), ...more });
const counts = ({ added = 0, known = 0, dropped = 0 }) => [added, known, dropped];
const classOf = (user) => user.all("ListStudents", { pageSize: 100 }, "students");
const firstCells = (csv) => rowsOf(csv).slice(1).map(([first]) => first);
const [canvas, moodle] = [{ layout: "GRADEBOOK_LAYOUT_CANVAS" }, { layout: "GRADEBOOK_LAYOUT_MOODLE" }];
const users = [
  { id: "11", sisId: "00123", login: "ada", email: "ada@school.example" },
  { id: "12", sisId: "00456", login: "emmy", email: "emmy@school.example" },
  { id: "13", sisId: "07890", login: "zoe", email: "zoe@school.example" },
];

for (const engine of engines) {
  test(`a class list shows who has not begun, and keeps the work of those who leave, on ${engine}`, async (t) => {
    const server = await newCampus(t, engine);
    const [prof, ada] = [await User.named(server, "prof", "instructor"), await User.named(server, "ada")];
    await prof.publish({ dueTime: "2099-01-01T00:00:00Z" });
    await ada.submit("lagrangian");
    assert.deepEqual(counts(await load(prof, sample("registrar.csv"), { preview: true })), [2, 1, 0]);
    assert.deepEqual(await classOf(prof), [{ student: "ada" }]);
    assert.deepEqual(counts(await load(prof, sample("registrar.csv"))), [2, 1, 0]);
    assert.deepEqual(counts(await load(prof, sample("registrar.csv"))), [0, 3, 0]);
    await ada.submit("motion");
    assert.deepEqual((await classOf(prof))[1], { student: "emmy", name: "Emmy Noether", email: "emmy@school.example", studentNumber: "00456", section: "001, L02" });
    assert.equal(await prof.gradebook({}), 'student,name,platform_user,total,out_of,toss\nada,"Ada Lovelace",,5,10,5\nemmy,"Emmy Noether",,0,10,\nzoe,"Zoë Müller",,0,10,\n');
    assert.ok((await prof.call("SetExtension", { assignmentId: "toss", student: "zoe", extraAttempts: 1 })).known);

    assert.deepEqual(counts(await load(prof, "zoe\n")), [0, 1, 2]);
    assert.deepEqual((await classOf(prof)).map(({ name, dropped }) => [name, dropped]), [["Ada Lovelace", true], ["Emmy Noether", true], ["Zoë Müller", undefined]]);
    assert.deepEqual(firstCells(await prof.gradebook()), ["ada", "zoe"]);
    assert.deepEqual(firstCells(await prof.gradebook(moodle)), ["zoe@school.example"]);
    await load(prof, sample("canvas.csv"));
    assert.deepEqual(firstCells(await prof.gradebook()), ["ada", "emmy", "zoe"]);
    await prof.call("DeleteStudent", { student: "emmy" });
    assert.deepEqual((await classOf(prof)).map(({ student }) => student), ["ada", "zoe"]);

    // Neither a slip of the hand nor a visitor changes a platform's file.
    const files = () => Promise.all([canvas, moodle].map((layout) => prof.gradebook(layout)));
    const before = await files();
    const mark = (student) => prof.call("SetMark", { assignmentId: "toss", student, part: "table", points: 1 });
    await assert.rejects(mark("Ada"), { code: "not_found", message: /no student `Ada`/ });
    await (await User.named(server, "guest")).submit("motion");
    await mark("guest");
    assert.deepEqual(await files(), before);
    assert.deepEqual((await prof.call("ExportGradebook", moodle)).notes, ["The file leaves out those who are not on the class list: `guest`."]);
    assert.deepEqual(firstCells(await prof.gradebook()), ["ada", "guest", "zoe"]);
    await load(prof, "ada\nguest\n");
    assert.deepEqual(firstCells(await prof.gradebook(moodle)), ["ada", "guest"]);
  });
}

test("files as they are exported give one class, with the subjects of their tokens", async (t) => {
  const server = await newCampus(t);
  const text = sample("registrar.csv").toString();
  const files = [
    sample("registrar.xlsx"), sample("canvas.csv"), Buffer.from(text.replaceAll(",", ";").replaceAll("\n", "\r\n;;\r\n"), "latin1"),
    Buffer.from(`\uFEFF${text.replaceAll(",", "\t")}`, "utf16le"), text.replaceAll(",", "|"), `Physics 301\nEmail:,prof@school.example\n\n${text}Total: 4\n`,
    'Name,EMPLID,Login,Role\n"Lovelace, Ada",="00123",ada,Student\nEmmy Noether,00456,emmy,\n"Müller,Zoë",07890,zoe,Learner\nA Parent,,pa,Observer\n',
  ];
  for (const [i, file] of files.entries()) {
    const prof = await User.named(server, "prof", "instructor", `course-${i}`);
    await load(prof, file);
    const students = await classOf(prof);
    assert.deepEqual(students.map(({ student, name, studentNumber }) => `${student} ${name} ${studentNumber}`), ["ada Ada Lovelace 00123", "emmy Emmy Noether 00456", "zoe Zoë Müller 07890"], `file ${i}`);
    fs.writeFileSync(`${scratch}/roster`, file);
    const { stdout } = spawnSync(program, ["token", "--key-file", server.keyFile, "--roster", `${scratch}/roster`], { env, encoding: "utf8" });
    assert.deepEqual(firstCells(stdout), ["ada", "emmy", "zoe"]);
  }

  const prof = await User.named(server, "prof", "instructor");
  await load(prof, sample("registrar.xlsx"), { subjectColumn: "student id" });
  const refusals = [
    [text, /line 2 would add `ada`, whom the course seems to have as `00123`/], ["ID\n123\n", /would add `123`.*leading zeros/],
    ["who,when\nada,1\n", /cannot tell which column has the subjects; line 1 has `who` and `when`/], ["email,E-mail\na,b\n", /two columns are called/],
    ["login,name\nada,Ada Lovelace\nada,Ada Byron\n", /line 3: `ada` is also on line 2/], ["login,role\nprof,Teacher\n", /only staff/], ["", /empty/],
    ["a\n".repeat(100_001), /over 100000 lines/],
  ];
  for (const [file, message] of refusals) await assert.rejects(load(prof, file), message);
  await assert.rejects(prof.call("ImportClassList", { fromPlatform: true }), /did not come from a learning platform/);
  assert.deepEqual(firstCells(await prof.gradebook({})), ["00123", "00456", "07890"]);

  const [student, assistant, stranger] = [await User.named(server, "ada"), await User.named(server, "tom", "assistant"), await User.named(server, "otto", "instructor", "optics")];
  const [course, denied] = [{ course: "mechanics" }, { code: "permission_denied" }];
  for (const user of [student, assistant, stranger]) await assert.rejects(load(user, text, course), denied);
  for (const user of [student, stranger]) await assert.rejects(user.call("ListStudents", course), denied);
  assert.equal((await classOf(assistant)).length, 3);
});

test("Canvas and Moodle import the gradebook as it is", async (t) => {
  const server = await newCampus(t);
  const prof = await User.named(server, "prof", "instructor");
  const titles = { toss: "A toss", again: "A toss", exam: "Exam (2027)", last: "Final Score sheet", part: "Section", ways: "Up, down; up" };
  for (const [assignmentId, title] of Object.entries(titles)) await prof.publish({ assignmentId }, toss.replace("A toss", JSON.stringify(title)));
  const headings = ["A toss [again]", "Exam (2027) [exam]", "last", "Section_", "A toss [toss]", "Up, down; up"];
  await (await User.named(server, "ada")).submit("lagrangian");
  await (await User.named(server, "zoe")).submit("motion", undefined, { assignmentId: "exam" });
  const grades = { "11 A toss [toss]": 2, "13 Exam (2027) [exam]": 3 };
  const outOf = Object.fromEntries(headings.map((heading) => [heading, 10]));

  // With no list, then with a registrar's whose `ID` is not Canvas's, and then with Canvas's own.
  const registrars = "ID,login,name,email\n12,ada,Ada,\n11,zoe,Points Possible,zoe@school.example\n";
  for (const file of [undefined, registrars, sample("canvas.csv")]) {
    if (file) await load(prof, file);
    assert.deepEqual(importToCanvas(await prof.gradebook({ ...canvas, pageSize: 1 }), users, [{ id: "2027", title: "Essay" }]), { grades, outOf });
    const csv = await prof.gradebook({ ...moodle, pageSize: 2 });
    assert.deepEqual(importToMoodle(csv, users, file ? "Username" : "Subject", "login", headings.map((heading) => heading.replace("_", ""))), grades);
    assert.ok(!csv.includes("Email address"), "a column with a gap would give grades to the wrong student");
  }
  const byIdAlone = users.map(({ id }) => ({ id }));
  assert.deepEqual(importToCanvas(await prof.gradebook({ ...canvas, assignmentId: "toss" }), byIdAlone), { grades: { "11 A toss [toss]": 2 }, outOf: { "A toss [toss]": 10 } });
  // The platform still has the column of a deleted one, unless that had no work.
  const headingOf = async (assignmentId) => rowsOf(await prof.gradebook({ ...canvas, assignmentId }))[0].at(-1);
  await prof.call("DeleteAssignment", { assignmentId: "toss", force: true });
  assert.equal(await headingOf("again"), "A toss [again]");
  await prof.call("RestoreAssignment", { assignmentId: "toss" });
  await prof.call("DeleteAssignment", { assignmentId: "again" });
  assert.equal(await headingOf("toss"), "A toss");
  await assert.rejects(prof.gradebook({ layout: 9 }), { code: "invalid_argument" });
});

test("a platform's file of the whole course has nothing that students may not yet see", async (t) => {
  const server = await newCampus(t);
  const prof = await User.named(server, "prof", "instructor");
  const publish = (assignmentId, terms) => prof.publish({ assignmentId, ...terms }, toss.replace("A toss", assignmentId));
  const later = "2099-01-01T00:00:00Z";
  await publish("exam", { dueTime: later, withholding: "WITHHOLDING_SCORES" });
  await publish("next", { openTime: later });
  await publish("sheet", { withholding: "WITHHOLDING_FEEDBACK" });
  for (const name of ["ada", "zoe"]) {
    for (const assignmentId of ["exam", "sheet"]) await (await User.named(server, name)).submit("motion", undefined, { assignmentId });
  }
  const exported = async (more) => {
    const { csv, notes } = await prof.call("ExportGradebook", { ...moodle, ...more });
    return [rowsOf(csv).map((row) => row.slice(2).join(" ")), notes.join(" ")];
  };
  const unreleased = "The file leaves out what is not yet released: `next`.";
  assert.deepEqual(await exported(), [["sheet", "3", "3"], `${unreleased} The file leaves out scores that are still withheld: \`exam\`.`]);
  assert.deepEqual(await exported({ assignmentId: "exam" }), [["exam", "3", "3"], "The file shows students scores that are still withheld: `exam`."]);
  await prof.call("SetExtension", { assignmentId: "exam", student: "zoe", dueTime: later });
  await publish("exam", { dueTime: new Date(Date.now() - 1000).toISOString() });
  assert.deepEqual(await exported(), [["exam sheet", "3 3", "- 3"], `${unreleased} The file leaves out the withheld scores in \`exam\` of those who have more time: \`zoe\`.`]);
  assert.match(await prof.gradebook({}), /exam,next,sheet/);
});

for (const mode of modes) {
  test(`${mode} lists its learners, and neither a launch nor a file doubles them`, async (t) => {
    const server = await newCampus(t);
    const platform = await Platform.start(t, mode, server);
    const { members } = platform;
    const fromPlatform = (user) => user.call("ImportClassList", { fromPlatform: true });
    members.withheld = true;
    const prof = await platform.launch(server, "prof");
    await prof.publish();
    await assert.rejects(fromPlatform(prof), /allow Names and Roles/);
    await assert.rejects(load(prof, sample("registrar.csv")), /take the list from the platform first/);
    await assert.rejects(prof.call("SetMark", { assignmentId: "toss", student: "ada", part: "table", points: 1 }), /no student `ada`/);
    members.withheld = false;
    await (await platform.launch(server, "ada")).submit("lagrangian");
    assert.ok((await prof.call("ListStudents")).hasPlatformList);

    const learners = [{ sub: "ada" }, { sub: "emmy", email: "e@elsewhere.example", number: "456" }, { sub: "z", name: "Zoë Müller" }, ...Array.from({ length: 250 }, (_, i) => ({ sub: `s${i}` }))];
    members.list = [
      { sub: "prof", roles: ["Instructor"] }, { sub: "tutor", roles: ["Learner", "Instructor"] }, { sub: "parent", roles: ["Mentor"] }, { sub: "left", status: "Inactive" },
      { sub: "dummy", roles: ["Learner", "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"] }, ...learners,
    ];
    members.failsFrom = 50;
    await assert.rejects(fromPlatform(prof), { code: "failed_precondition", message: /status 401/ });
    const elsewhere = await Platform.start(t, mode, server);
    Object.assign(members, { failsFrom: Infinity, pagesAt: elsewhere.origin });
    await assert.rejects(fromPlatform(prof), /has not registered as an origin/);
    assert.equal((await classOf(prof)).length, 1);
    members.pagesAt = "";
    assert.deepEqual(counts(await fromPlatform(prof)), [252, 1, 0]);

    const imported = await load(prof, `${sample("registrar.csv")}22222,Late,Lou,lou,lou@school.example,002,Enrolled\n`);
    assert.deepEqual(counts(imported), [0, 3, 0]);
    assert.match(imported.notes.at(-1), /Not added.*`Lou Late`/);
    await load(prof, "Student,ID,Section\nPoints Possible,,\nName of s0,456,S\n");
    assert.deepEqual((await classOf(prof)).filter(({ section }) => section === "S").map(({ platformUser }) => platformUser), ["s0"]);
    const z = (await classOf(prof)).find(({ platformUser }) => platformUser === "z");
    assert.equal(z.studentNumber, "07890");
    await prof.call("SetExtension", { assignmentId: "toss", student: z.student, extraAttempts: 2 });
    assert.equal((await (await platform.launch(server, "z")).submit("motion")).standing.extraAttempts, 2);
    assert.deepEqual((await classOf(prof)).map(({ platformUser }) => platformUser).sort(), learners.map(({ sub }) => sub).sort());

    const known = learners.map(({ sub, number }) => ({ id: sub, sisId: number, name: `Name of ${sub}` }));
    const grades = mode === "Canvas" ? importToCanvas(await prof.gradebook(canvas), known).grades : importToMoodle(await prof.gradebook(moodle), known, "User ID", "id", ["A toss"]);
    assert.deepEqual(grades, { "ada A toss": 2, "z A toss": 3 });

    // One who comes back is listed again by their launch.
    Object.assign(members, { list: learners.slice(1), anonymous: true });
    assert.deepEqual(counts(await fromPlatform(prof)), [0, 252, 1]);
    await platform.launch(server, "ada");
    assert.ok((await classOf(prof)).every(({ dropped, name }) => !dropped && name));
    members.withheld = true;
    await assert.rejects(fromPlatform(prof), /does not let this tool read the class list/);
  });
}

test("the manual's commands run as they are shown", async (t) => {
  const server = await newCampus(t);
  const own = { PATH: `${path.dirname(program)}:${env.PATH}`, ATWOOD_SERVER: server.address, ATWOOD_TOKEN: tokenFor("prof", "instructor", "mechanics") };
  const shell = (command) => spawnSync("sh", ["-ec", command], { cwd: scratch, encoding: "utf8", env: { ...env, ...own } });
  await (await User.named(server, "prof", "instructor")).publish();
  await (await User.named(server, "guest")).submit("lagrangian");
  fs.writeFileSync(`${scratch}/class.xlsx`, sample("registrar.xlsx"));
  const manual = fs.readFileSync(`${root}/docs/class-lists.md`, "utf8");
  const { status, stdout, stderr } = shell([...manual.matchAll(/```sh by=.*\n([^`]*)```/g)].map(([, commands]) => commands).join(""));
  assert.equal(status, 0, stderr);
  assert.match(stdout, /column `NetID` of the sheet `Class`[^]*Would add 3 students[^]*Added 3 students; 0 already in the course; 1 no longer listed[^]*guest +dropped\nzoe +Zoë Müller/);
  assert.match(stderr, /not on the class list: `guest`/);
  assert.deepEqual(importToCanvas(fs.readFileSync(`${scratch}/canvas.csv`, "utf8"), users), { grades: {}, outOf: { "A toss": 10 } });
  assert.deepEqual(importToMoodle(fs.readFileSync(`${scratch}/moodle.csv`, "utf8"), users, "Email address", "email", ["A toss"]), {});
  assert.match(shell("atwood course gradebook --for blackboard").stderr, /canvas or moodle/);
  assert.match(shell("atwood course students --from-platform").stderr, /did not come from a learning platform/);
});
