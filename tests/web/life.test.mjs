// Deleting, restoring and copying, by hand and as a platform does it; and a platform's times.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { engines, newCampus, toss, User } from "./campus.mjs";
import { lti, modes, Platform } from "./platform.mjs";
import { env, eventually, program, root, tokenFor } from "./server.mjs";

const [hour, day] = [3_600_000, 86_400_000];
const began = Math.floor(Date.now() / 1000) * 1000;
const after = (milliseconds) => new Date(began + milliseconds).toISOString().replace(".000", "");
const listOf = async (user, request) => (await user.call("ListAssignments", request)).assignments ?? [];
const idsOf = async (user, request) => (await listOf(user, request)).map(({ id }) => id);
const shown = (user, assignmentId = "toss") => user.call("GetAssignment", { assignmentId });
const [missing, denied, invalid, unready] = ["not_found", "permission_denied", "invalid_argument", "failed_precondition"].map((code) => ({ code }));
const id = { assignmentId: "toss" };

for (const engine of engines) {
  test(`${engine}: deleting and copying`, async (t) => {
    const server = await newCampus(t, engine);
    const member = (name, role, course) => User.named(server, name, role, course);

    await t.test("a deleted assignment is gone from everything, and comes back whole", async () => {
      const [emmy, ada] = [await member("emmy", "instructor"), await member("ada")];
      await emmy.publish({ dueTime: after(day) });
      await emmy.publish({ assignmentId: "spare", dueTime: after(-day) });
      await ada.submit("motion");
      await emmy.call("SetExtension", { ...id, student: "ada", extraAttempts: 2 });
      const state = () => Promise.all([shown(ada), ada.attempts(), listOf(ada), emmy.gradebook({})]);
      const before = await state();
      await assert.rejects(emmy.call("DeleteAssignment", id), /has students' work: 1 attempt/);
      for (const force of [true, false]) assert.deepEqual(await emmy.call("DeleteAssignment", { ...id, force }), { attempts: 1 });
      assert.deepEqual([await idsOf(ada), await idsOf(emmy), await idsOf(emmy, { deleted: true })], [["spare"], ["spare"], ["toss"]]);
      assert.match(await emmy.gradebook({}), /out_of,spare\r?\nada,.*,0,10,\r?\n/);
      for (const call of [() => shown(ada), () => ada.submit("motion"), () => ada.attempts(), () => emmy.gradebook()]) await assert.rejects(call, missing);
      await assert.rejects(emmy.publish({ force: true }, toss.replace("A toss", "Another")), /deleted assignment with students' work/);
      for (let i = 0; i < 2; i++) assert.deepEqual(await emmy.call("RestoreAssignment", id), { attempts: 1 });
      assert.deepEqual(await state(), before);

      await emmy.call("SetExtension", { assignmentId: "spare", student: "ada", extraAttempts: 2 });
      await emmy.call("DeleteAssignment", { assignmentId: "spare" });
      const { assignment } = await emmy.publish({ assignmentId: "spare", baseVersion: 0 }, toss.replace("A toss", "Another"));
      assert.deepEqual([assignment.title, assignment.dueTime, await idsOf(emmy, { deleted: true })], ["Another", undefined, []]);
      assert.equal((await emmy.call("GetAssignment", { assignmentId: "spare", version: 1 })).text, toss);
      assert.equal((await shown(ada, "spare")).standing.extraAttempts, undefined);
      await assert.rejects(emmy.call("RestoreAssignment", { assignmentId: "never" }), missing);
    });

    await t.test("only the course's instructors may, and a stranger learns nothing", async () => {
      const stranger = await member("max", "instructor", "optics");
      for (const user of [await member("ada"), await member("tim", "assistant"), stranger]) {
        for (const [method, request] of [["DeleteAssignment", id], ["RestoreAssignment", id], ["CopyCourse", { fromCourse: "optics" }], ["ListTaughtCourses", {}], ["ListAssignments", { deleted: true }]]) {
          await assert.rejects(user.call(method, { course: "mechanics", ...request }), denied, method);
        }
      }
      await listOf(await member("max", "assistant"));
      const [real, unreal] = await Promise.all(["mechanics", "nothing"].map((fromCourse) => stranger.call("CopyCourse", { fromCourse }).catch((error) => error)));
      assert.deepEqual([real.code, real.message], [denied.code, unreal.message]);
      assert.deepEqual(await stranger.call("ListTaughtCourses"), {});
      assert.deepEqual((await stranger.call("ListAssignments")).caller, { subject: "max", role: "ROLE_INSTRUCTOR", uploadBytes: String(20 << 20) });
      assert.equal((await (await member("ada")).call("ListAssignments")).caller.uploadBytes, String(8 << 20));
    });

    await t.test("a copy has the terms and figures, a new draw, the same local hours, and no work", async () => {
      const [old, next] = [await member("lise", "instructor", "2020"), await member("lise", "instructor", "2021")];
      const files = { "a.svg": btoa('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"></svg>') };
      await old.publish();
      await (await member("ada", "student", "2020")).submit("motion");
      const terms = { attemptLimit: 2, lateRule: { penalty: 0.25 }, withholding: "WITHHOLDING_FEEDBACK", openTime: "2020-01-13T08:00:00Z", dueTime: "2020-04-03T15:00:00Z" };
      await old.publish({ ...terms, assignment: { text: `${toss}figure: {file: a.svg, alt: A ball.}\n`, files } });
      await old.publish({ assignmentId: "dropped" });
      await old.call("DeleteAssignment", { assignmentId: "dropped" });
      assert.deepEqual((await next.call("ListTaughtCourses")).courses, [{ course: "2020", assignments: 1 }]);
      const request = { fromCourse: "2020", timeZone: "Europe/Oslo" };
      for (const bad of [{ fromCourse: "" }, { fromCourse: "2021" }, { timeZone: "Mars/Tharsis" }, { timeZone: "../zoneinfo/UTC" }, { shift: "-1700000000s" }, { shift: "99999999999s" }, { firstLocalTime: "soon" }]) {
        await assert.rejects(next.call("CopyCourse", { ...request, ...bad }), invalid, JSON.stringify(bad));
      }
      assert.deepEqual((await next.call("CopyCourse", { ...request, firstLocalTime: "2099-08-24" })).copied, ["toss"]);
      const [original, copy] = [await shown(old), await shown(next)];
      assert.deepEqual(copy.assignment, { ...original.assignment, version: 1, openTime: "2099-08-24T07:00:00Z", dueTime: "2099-11-13T16:00:00Z" });
      assert.deepEqual([copy.text, copy.files], [original.text, files]);
      assert.notEqual(copy.drawSecret, original.drawSecret);
      assert.doesNotMatch(await next.gradebook(), /ada/);
      assert.deepEqual(await idsOf(await member("ada", "student", "2021")), []);
      const again = await next.call("CopyCourse", request);
      assert.deepEqual([again.copied, again.skipped, await shown(next)], [undefined, ["toss"], copy]);

      const olga = await member("olga", "operator", "2022");
      assert.equal(parseInt((await olga.call("CopyCourse", { fromCourse: "2020" })).shift) % (7 * 86_400), 0);
      const wait = Date.parse((await shown(olga)).assignment.openTime) - began;
      assert.ok(wait > 0 && wait <= 7 * day + hour, String(wait));
      await assert.rejects(olga.call("CopyCourse", { fromCourse: "nothing" }), missing);
    });
  });
}

test("the manual's commands delete, restore and copy", async (t) => {
  const server = await newCampus(t);
  const run = (course, command, expected = 0) => {
    const own = { PATH: `${path.dirname(program)}:${env.PATH}`, TZ: "Europe/Oslo", ATWOOD_SERVER: server.address, ATWOOD_TOKEN: tokenFor("emmy", "instructor", course) };
    const { status, stdout, stderr } = spawnSync("sh", ["-ec", command], { encoding: "utf8", env: { ...env, ...own } });
    assert.equal(status, expected, `${command}\n${stderr}`);
    return stdout + stderr;
  };
  const emmy = new User(server, tokenFor("emmy", "instructor", "phys201"));
  await emmy.publish({ assignmentId: "week3", dueTime: "2099-01-15T16:00:00Z" });
  await new User(server, tokenFor("ada", "student", "phys201")).submit("motion", "y'' = -g", { assignmentId: "week3" });
  const manual = fs.readFileSync(`${root}/docs/reuse.md`, "utf8");
  const [deleting, copying] = [...manual.matchAll(/```sh by=.*\n([^`]*)```/g)].map(([, commands]) => commands);
  assert.match(run("phys201", "atwood course delete week3", 1), /--force/);
  assert.match(run("phys201", deleting), /Deleted `week3`, with 1 attempt[^]*\nweek3 [^]*Restored `week3`, with 1 attempt/);
  assert.match(run("autumn", copying), /phys201 +1[^]*Copied 1 assignment: week3[^]*Europe\/Oslo[^]*2099-08-27 17:00:00 CEST/);
  assert.match(run("spring", "atwood course copy --from phys201 --shift 52w; atwood course list"), /364 days later[^]*2100-01-14 17:00:00 CET/);
  assert.match(run("summer", "atwood course copy --from phys201 --first '2099-06-01 09:30'; atwood course list"), /2099-06-01 09:30:00 CEST/);
  assert.match(run("spring", "atwood course copy --from phys201 --shift 52", 2), /such as 52w/);
});

for (const [i, mode] of modes.entries()) {
  test(`${mode}: a course's links, times and copies`, async (t) => {
    const server = await newCampus(t, engines[i]);
    const platform = await Platform.start(t, mode, server);
    // A launch from the course `context`, by the link to `assignment`.
    const launch = (user, context, assignment, custom = {}, from = platform, claims = {}) =>
      from.launch(server, user, 0, { [`${lti}context`]: { id: context, title: `Title of ${context}` }, [`${lti}custom`]: { assignment, ...custom }, ...claims });

    await t.test("a deleted assignment's score waits until it is restored", async () => {
      const prof = await platform.launch(server, "prof");
      await prof.publish();
      await (await platform.launch(server, "ada")).submit("motion");
      await eventually(() => platform.scoreOf("ada") === "3/10");
      await prof.call("DeleteAssignment", { ...id, force: true });
      platform.links.push({ ...platform.links[0] }, { ...platform.links[0], custom: { assignment: "other" } });
      await platform.launch(server, "ada", 1);
      await prof.publish({ assignmentId: "other" });
      await (await platform.launch(server, "bob", 2)).submit("motion", "y'' = -g", { assignmentId: "other" });
      await eventually(async () => platform.scoreOf("bob", 2) === "3/10" && !(await prof.call("ListUnsentScores")).scores);
      assert.equal(platform.scoreOf("ada", 1), undefined);
      await prof.call("RestoreAssignment", id);
      await eventually(() => platform.scoreOf("ada", 1) === "3/10");
    });

    await t.test("an assignment that has a link is reached only through it", async () => {
      const prof = await launch("prof", "old", "exam");
      for (const assignmentId of ["toss", "exam", "unlinked"]) await prof.publish({ assignmentId, dueTime: after(-400 * day) });
      const ada = await launch("ada", "old", "toss");
      assert.deepEqual([await idsOf(ada), await idsOf(await launch("ada", "old"))], [["toss", "unlinked"], ["unlinked"]]);
      assert.deepEqual(await idsOf(await launch("ada", "old", "exam")), ["exam", "unlinked"]);
      for (const method of ["GetAssignment", "ListAttempts", "PreviewSubmission"]) await assert.rejects(ada.call(method, { assignmentId: "exam" }), missing);
      await assert.rejects(ada.submit("motion", "y'' = -g", { assignmentId: "exam" }), missing);
      const { name, courseTitle } = (await prof.call("ListAssignments")).caller;
      assert.deepEqual([name, courseTitle], ["Name of prof", "Title of old"]);
    });

    await t.test("a copied course works for a student who comes first, and only on its own platform", async () => {
      const history = { context_history: "unknown,old" };
      const ada = await launch("ada", "new", "toss", history);
      assert.equal((await ada.submit("motion")).standing.points, 3);
      assert.deepEqual(await idsOf(await launch("prof-2", "new", undefined, history)), ["toss"]);
      const prof = await launch("prof", "new", "toss", history);
      assert.deepEqual([await idsOf(prof), await idsOf(ada)], [["exam", "toss", "unlinked"], ["toss", "unlinked"]]);
      await prof.call("DeleteAssignment", { assignmentId: "exam" });
      await assert.rejects(shown(await launch("ada", "new", "exam", history), "exam"), missing);
      assert.deepEqual(await idsOf(await launch("prof", "new", "toss", history, await Platform.start(t, mode, server))), []);
      assert.deepEqual(await idsOf(await launch("prof", "blank", "toss", { context_history: "$Context.id.history" })), []);

      const taught = async () => (await prof.call("ListTaughtCourses")).courses.some(({ title }) => title === "Title of old");
      const older = await launch("prof", "old");
      assert.ok(await taught());
      await launch("prof", "old", "toss", {}, platform, { [`${lti}roles`]: ["http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"] });
      await listOf(older);
      assert.ok(!(await taught()));
    });

    await t.test("an instructor's launch sets the class's times, and a student's only their own", async () => {
      const come = (user, times) => launch(user, "timed", "toss", times);
      const dueOf = async (user) => (await shown(user)).standing.dueTime;
      const prof = await come("prof");
      await prof.publish({ dueTime: after(day), lateRule: { penalty: 0.5 } });
      const [ada, bob] = [await come("ada", { due: after(9 * day) }), await come("bob", { due: "$ResourceLink.submission.endDateTime", opens: "" })];
      assert.deepEqual([await dueOf(ada), await dueOf(bob), (await listOf(ada))[0].extendedDueTime], [after(9 * day), after(day), after(9 * day)]);
      const cy = await come("cy", { due: after(-hour) });
      assert.equal((await cy.submit("motion")).standing.points, 1.5);

      const times = { due: after(9 * day), earliest_due: after(2 * day), all_dues: `${after(2 * day)},,${after(9 * day)}` };
      await come("prof", times);
      assert.deepEqual([await dueOf(ada), await dueOf(bob), (await shown(cy)).standing.points], [after(9 * day), after(2 * day), 3]);
      await prof.publish({ dueTime: after(3 * day) });
      await come("prof", times);
      assert.equal(await dueOf(await come("bob", { due: after(2 * day) })), after(3 * day));

      await come("prof", { opens: after(day), due: after(4 * day) });
      await assert.rejects(shown(bob), missing);
      assert.equal(await dueOf(await come("bob", { opens: after(-day) })), after(4 * day));
      await assert.rejects(shown(ada), missing);
      const early = await come("di", { opens: after(-day), due: after(-hour) });
      await prof.publish({ neverLate: true });
      await assert.rejects(early.submit("motion"), unready);

      // A copy's release time keeps its distance from the due time that the platform gives.
      const { assignment } = await shown(await launch("prof", "next", "toss", { context_history: "timed", due: after(104 * day) }));
      assert.deepEqual([assignment.openTime, assignment.dueTime], [after(101 * day), after(104 * day)]);
    });

    const solved = `${toss}solution: By Newton.\n`;
    const seesSolution = async (user, assignmentId) => JSON.stringify(await shown(user, assignmentId)).includes("Newton");
    const timesOf = async (user, assignmentId) => {
      const { assignment, standing } = await shown(user, assignmentId);
      return [assignment.openTime, standing.dueTime];
    };

    await t.test("a launch that echoes a link's times does not undo a later change", async () => {
      const prof = await platform.launch(server, "prof");
      const set = (opens, due) => prof.publish({ assignmentId: "moved", openTime: after(opens), dueTime: after(due) }, solved);
      await set(-day + 250, -hour + 250);
      const link = await platform.pick(server, "prof", { assignmentId: "moved" });
      const { available, submission } = platform.links[link];
      const come = (user) => platform.launch(server, user, link, { [`${lti}custom`]: { assignment: "moved", opens: available.startDateTime, due: submission.endDateTime } });
      await set(7 * day, 8 * day);
      const ada = await come("ada");
      await assert.rejects(shown(ada, "moved"), missing);
      assert.deepEqual(await timesOf(await come("prof"), "moved"), [after(7 * day), after(8 * day)]);
      await platform.pick(server, "prof", { assignmentId: "moved" });
      await assert.rejects(shown(ada, "moved"), missing);
      await set(-hour, 9 * day);
      assert.deepEqual(await timesOf(ada, "moved"), [after(-hour), after(9 * day)]);
    });

    await t.test("solutions wait for the class, a review sets no times, and a reused id has nobody's own", async () => {
      const prof = await launch("prof", "early", "toss");
      await prof.publish({ dueTime: after(day) }, solved);
      const ada = await launch("ada", "early", "toss", { due: after(-hour) });
      assert.deepEqual([(await shown(ada)).closed, await seesSolution(ada)], [true, false]);
      await launch("prof", "early", "toss", { opens: after(5 * day), due: after(9 * day) }, platform, { [`${lti}target_link_uri`]: `${platform.tool}lti/launch?review=ada&assignment=toss` });
      assert.deepEqual(await timesOf(prof), [undefined, after(day)]);
      await launch("prof", "early", "toss", { due: after(-2 * hour) });
      assert.ok(await seesSolution(ada));

      await prof.call("DeleteAssignment", id);
      await prof.publish({ dueTime: after(2 * day) }, solved);
      assert.deepEqual(await timesOf(ada), [undefined, after(2 * day)]);
      assert.deepEqual(await timesOf(await launch("prof", "early", "toss", { due: after(-2 * hour) })), [undefined, after(2 * day)]);
    });

    await t.test("a copy ignores the old course's times", async () => {
      const old = { opens: after(-202 * day), due: after(-200 * day) };
      await (await launch("prof", "last-year", "toss")).publish({ dueTime: old.due }, solved);
      for (const user of ["ada", "prof"]) {
        const { assignment, standing, closed } = await shown(await launch(user, "this-year", "toss", { context_history: "last-year", ...old }));
        assert.deepEqual([assignment.openTime, standing.dueTime, closed], [undefined, after(3 * day), undefined]);
      }
    });
  });
}
