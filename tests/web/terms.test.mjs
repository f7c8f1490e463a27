// Release times, late credit, withholding, marks, flags and assistants, on both databases.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { engines, newCampus, right, toss, User } from "./campus.mjs";
import { Platform } from "./platform.mjs";
import { env, eventually, program, root, scratch, tokenFor } from "./server.mjs";

const id = { assignmentId: "toss" };
const hours = (count) => new Date(Date.now() + count * 3_600_000).toISOString();
const refused = (promise, code, message = /./) => assert.rejects(promise, { code, message });
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-12, `${actual} is not ${expected}`);
const standingOf = async (user, more) => (await user.call("GetAssignment", { ...id, ...more })).standing;
const pointsOf = async (user, more) => (await standingOf(user, more)).points ?? 0;
const perDay = { penalty: 0.1, period: "86400s" };
const solved = `${toss}solution: By Newton.\n`;
const wrongLagrangian = "m y'^2/2 + m g y";

for (const engine of engines) {
  test(engine, async (t) => {
    const server = await newCampus(t, engine);
    let courses = 0;
    async function classroom(terms) {
      const course = `course-${courses++}`;
      const roles = { emmy: "instructor", tom: "assistant", ada: "student", bob: "student" };
      const users = Object.fromEntries(await Promise.all(Object.entries(roles).map(async ([name, role]) => [name, await User.named(server, name, role, course)])));
      const set = (more, text = solved) => users.emmy.publish(more, text);
      const mark = (by, part, points, more) => by.call("SetMark", { ...id, student: "ada", part, points, ...more });
      await set(terms);
      return { ...users, set, mark };
    }

    await t.test("until it opens, an assignment is to a student as one that was never published", async () => {
      const { emmy, tom, ada, set } = await classroom();
      const { attempt } = await ada.submit("motion", right.motion, { requestId: "once" });
      await emmy.publish({ assignmentId: "a" });
      await set({ openTime: hours(1) });
      const answer = { part: "motion", answer: { text: right.motion }, requestId: "once" };
      for (const [method, more] of [["GetAssignment"], ["ListAttempts"], ["SubmitAnswer", answer], ["SubmitAnswer", { part: "no", requestId: "2" }], ["PreviewSubmission", { part: "no" }]]) {
        const [hidden, absent] = await Promise.all(["toss", "tosh"].map((assignmentId) => ada.call(method, { assignmentId, ...more }).catch((error) => error)));
        assert.deepEqual([hidden.code, hidden.message], ["not_found", absent.message.replace("tosh", "toss")]);
      }
      for (const method of ["GetSubmittedAnswer", "FlagAnswer"]) await refused(ada.call(method, { attemptId: attempt.id }), "not_found", /no such attempt/);
      const page = await ada.call("ListAssignments", { pageSize: 1 });
      assert.deepEqual([page.assignments.length, page.nextPageToken], [1, undefined]);
      assert.equal((await tom.call("ListAssignments")).assignments.length, 2);
      assert.equal(await pointsOf(tom, { student: "ada" }), 3);
      await refused(set({ dueTime: hours(0.5) }), "invalid_argument", /due before it opens/);
      assert.ok((await set()).assignment.openTime);
      await set({ openTime: hours(-1) });
      assert.equal(await pointsOf(ada), 3);
      assert.equal((await set({ alwaysOpen: true })).assignment.openTime, undefined);
    });

    await t.test("a late answer loses a share for each period begun since the student's own due time", async () => {
      const dueTime = hours(-25);
      const { emmy, ada, bob, set } = await classroom({ dueTime, lateRule: perDay });
      const { attempt, standing } = await ada.submit("motion");
      assert.deepEqual([attempt.latePenalty, attempt.grade.points], [0.2, 3]);
      near(standing.points, 2.4);
      assert.equal(Date.parse(standing.closeTime) - Date.parse(dueTime), 9 * 86_400_000);
      assert.doesNotMatch(JSON.stringify(await ada.call("GetAssignment", id)), /Newton|"closed"/);
      await bob.submit("motion");
      await emmy.call("SetExtension", { ...id, student: "ada", dueTime: hours(-1) });
      assert.match(await emmy.gradebook(), /\nada,,,2.7,.*\nbob,,,2.4,/);
      await emmy.call("SetExtension", { ...id, student: "ada", dueTime: hours(1) });
      assert.deepEqual([await pointsOf(ada), (await ada.attempts())[0].latePenalty], [3, undefined]);

      await set({ lateRule: { penalty: 0.5, limit: "86400s" } });
      await refused(bob.submit("lagrangian"), "failed_precondition", /was due at .* late answers until/);
      assert.match(JSON.stringify(await bob.call("GetAssignment", id)), /Newton/);
      const { lateRule: open, endedLateRule: ended } = (await set({ neverLate: true })).assignment;
      assert.deepEqual([open, ended], [undefined, { penalty: 0.5 }]);
      const next = await User.named(server, "emmy", "instructor", "next-term");
      await next.call("CopyCourse", { fromCourse: (await emmy.call("ListAssignments")).course });
      assert.equal((await next.call("GetAssignment", id)).assignment.endedLateRule, undefined);
      assert.equal(await pointsOf(bob), 1.5);
      for (const lateRule of [{ penalty: 1.5 }, { penalty: "NaN" }, { period: "0s" }, { limit: "-5s" }]) await refused(set({ lateRule }), "invalid_argument", /late rule/);
    });

    await t.test("a rule that takes no late answer, and has taken none, leaves no penalty behind", async () => {
      for (const changes of [[{ neverLate: true }, { dueTime: hours(-1) }], [{ neverLate: true, dueTime: hours(-1) }], [{ lateRule: { penalty: 1 } }, { dueTime: hours(-1) }]]) {
        const { ada, set } = await classroom({ dueTime: hours(1), lateRule: { penalty: 0.5 } });
        await ada.submit("motion");
        for (const change of changes) assert.equal((await set(change)).assignment.endedLateRule, undefined);
        assert.equal(await pointsOf(ada), 3);
      }
    });

    await t.test("a late answer counts only if it beats a punctual one after its penalty", async () => {
      const { ada, set } = await classroom();
      const { attempt } = await ada.submit("motion", "y'' = g");
      await set({ dueTime: attempt.submitTime, lateRule: { penalty: 0.75 } });
      assert.equal((await ada.submit("motion")).standing.points, 1.5);
      await set({ lateRule: { penalty: 0.25 } });
      assert.equal(await pointsOf(ada), 2.25);
    });

    await t.test("while scores are withheld, right and wrong answers look alike, and the last counts", async () => {
      const { emmy, tom, ada, bob, set, mark } = await classroom({ dueTime: hours(1), withholding: "WITHHOLDING_SCORES" });
      const personal = new Set(["id", "student", "submitTime", "text", "answerBytes"]);
      async function sit(user, lagrangian, motion) {
        const seen = [await user.submit("motion", motion), await user.submit("lagrangian", lagrangian, { requestId: "once" })];
        seen.push(await user.submit("lagrangian", lagrangian, { requestId: "once" }), await user.submit("lagrangian", lagrangian));
        // Bob's equations now follow through and earn more, which Ada's do not.
        seen.push(await user.submit("motion", motion), await user.submit("motion", motion), await user.attempts(), await standingOf(user));
        return JSON.stringify(seen, (key, value) => (personal.has(key) ? undefined : value));
      }
      await mark(tom, "height", 1, { comment: "Good." });
      const seen = await sit(ada, right.lagrangian, right.motion);
      assert.equal(seen, await sit(bob, wrongLagrangian, "y'' = g"));
      assert.doesNotMatch(seen, /verdict|"score|"points|feedback|latex/);
      assert.equal((await bob.attempts()).length, 3);
      assert.match((await bob.submit("motion", "y'' = (")).attempt.grade.feedback, /./);
      assert.equal(await pointsOf(tom, { student: "ada" }), 6);

      await ada.submit("lagrangian", "y");
      assert.equal(await pointsOf(tom, { student: "ada" }), 4);
      assert.equal((await ada.submit("lagrangian")).repeated, undefined);
      await ada.submit("lagrangian", wrongLagrangian);
      await ada.submit("motion", "y'' = g");
      await emmy.call("SetExtension", { ...id, student: "bob", dueTime: hours(2) });
      await set({ dueTime: hours(-1) });
      assert.deepEqual([await pointsOf(ada), (await standingOf(bob)).withheld], [5, true]);
      assert.equal((await ada.attempts()).at(-1).grade.followedThrough, true);
      await set({ withholding: "WITHHOLDING_NOTHING" });
      await emmy.call("RegradeAssignment", id);
      assert.deepEqual([await pointsOf(ada), await pointsOf(bob)], [5, 4]);
    });

    await t.test("an answer that a regrade gives back no longer replaces the one before", async () => {
      const { emmy, ada, set } = await classroom();
      await set({ withholding: "WITHHOLDING_SCORES", force: true }, solved.replace("m: 2 kg", "m: 2 kg, k: 1"));
      await ada.submit("motion");
      await ada.submit("motion", "y'' = 7 k g");
      assert.ok((await pointsOf(emmy, { student: "ada" })) < 3);
      await set({ force: true });
      await emmy.call("RegradeAssignment", id);
      assert.equal(await pointsOf(emmy, { student: "ada" }), 3);
    });

    await t.test("while feedback is withheld, verdicts and points are given, but no remark", async () => {
      const { tom, ada, set, mark } = await classroom({ withholding: "WITHHOLDING_FEEDBACK" });
      const { attempt } = await ada.submit("motion", "y'' = g");
      assert.deepEqual([attempt.withheld, attempt.grade.points, attempt.grade.feedback], ["WITHHOLDING_FEEDBACK", 1.5, undefined]);
      await mark(tom, "motion", 2, { comment: "Mind the sign." });
      const remarks = async () => [(await ada.attempts())[0].grade.feedback, (await standingOf(ada)).parts[1].mark.comment].filter(Boolean).length;
      assert.deepEqual([await remarks(), await pointsOf(ada)], [0, 2]);
      await set({ dueTime: hours(-1) });
      assert.equal(await remarks(), 2);
    });

    await t.test("a mark stands through a regrade, settles a flag, and leaves a record", async () => {
      const { emmy, tom, ada, bob, set, mark } = await classroom();
      const { attempt } = await ada.submit("motion", "y'' = g");
      await refused(bob.call("FlagAnswer", { attemptId: attempt.id }), "not_found");
      await refused(ada.call("FlagAnswer", { attemptId: attempt.id, note: "x".repeat(4097) }), "invalid_argument", /4 KiB/);
      for (const note of ["Hm.", "My y points down.\0"]) await ada.call("FlagAnswer", { attemptId: attempt.id, note });
      const flags = async () => (await tom.all("ListFlags", {}, "flags")).map(({ student, part, note }) => [student, part, note]);
      assert.deepEqual([await flags(), (await standingOf(ada)).parts[1].flagged], [[["ada", "motion", "My y points down.\0"]], true]);
      for (const points of [-1, 3.5, "NaN"]) await refused(mark(tom, "motion", points), "invalid_argument", /from 0 to 3/);
      await refused(mark(tom, "notion", 1), "invalid_argument", /unknown part/);
      for (let i = 0; i < 2; i++) await mark(tom, "motion", 2.5, { comment: "Say so." });
      await mark(emmy, "table", 0);
      await mark(emmy, "height", 1, { student: "cy" });
      await ada.submit("motion");
      await emmy.call("RegradeAssignment", id);
      assert.match(await tom.gradebook(), /\nada,,,2.5,10,,2.5,,0\ncy,,,1,10,,,1,\n$/);
      const { mark: shown, flagged } = (await standingOf(ada)).parts[1];
      assert.deepEqual([shown.comment, shown.marker, flagged, await flags()], ["Say so.", undefined, undefined, []]);

      await refused(set({}, solved.replace(/ {2}height.*\n/, "")), "failed_precondition", /no part `height`/);
      await set({}, solved.replace("points: 3", "points: 6"));
      assert.equal(await pointsOf(ada), 5);
      assert.equal((await mark(emmy, "motion")).standing.points, 6);
      const record = async () => (await tom.all("ListMarks", { ...id, student: "ada", pageSize: 1 }, "marks")).map(({ marker, part, points }) => [marker, part, points]);
      assert.deepEqual(await record(), [["tom", "motion", 2.5], ["emmy", "table", 0], ["emmy", "motion", undefined]]);
      await ada.call("FlagAnswer", { attemptId: attempt.id });
      await emmy.call("DeleteStudent", { student: "ada" });
      assert.deepEqual([await record(), await flags()], [[], []]);
    });

    await t.test("an assistant may see and mark, and nobody else but an instructor of the course", async () => {
      const { tom, ada, mark } = await classroom();
      const { attempt } = await ada.submit("motion");
      const { course } = await ada.call("ListAssignments");
      const stranger = await User.named(server, "otto", "instructor", "another");
      const hers = { ...id, student: "ada" };
      const calls = { SetMark: { ...hers, part: "motion" }, ListMarks: hers, ListFlags: {}, ListScores: id, ExportGradebook: {}, GetCommonMistakes: id };
      for (const [method, request] of Object.entries(calls)) {
        for (const user of [ada, stranger]) await refused(user.call(method, { course, ...request }), "permission_denied");
        await tom.call(method, request);
      }
      await refused(stranger.call("FlagAnswer", { course, attemptId: attempt.id }), "permission_denied");
      await refused(stranger.call("FlagAnswer", { attemptId: attempt.id }), "not_found");
      for (const method of ["PublishAssignment", "SetExtension", "RegradeAssignment", "DeleteStudent", "ResendScores", "DismissScores"]) await refused(tom.call(method), "permission_denied");
      await refused(mark(tom, "motion", 3, { student: "tom" }), "permission_denied");
      assert.equal((await tom.call("GetSubmittedAnswer", { attemptId: attempt.id })).answer.text, right.motion);
      assert.match(JSON.stringify((await tom.call("GetAssignment", hers)).problem), /Newton/);
      assert.deepEqual([(await tom.submit("motion")).kept, (await tom.call("ListAssignments")).mayTeach], [undefined, undefined]);
    });
  });
}

test("a platform gets marks and lifted penalties, and withheld scores when their time comes", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", server);
  const prof = await platform.launch(server, "prof");
  await prof.publish({ dueTime: hours(-1), lateRule: { penalty: 0.5, limit: "7200s" }, withholding: "WITHHOLDING_SCORES" });
  const [ada, bob] = [await platform.launch(server, "ada"), await platform.launch(server, "bob")];
  const student = (await ada.submit("motion")).standing.student;
  await prof.call("SetMark", { ...id, student: (await standingOf(bob)).student, part: "table", points: 4 });
  const closes = Date.now() + 2500;
  await prof.publish({ dueTime: new Date(closes - 7_200_000).toISOString() });
  await eventually(() => platform.posts.length > 0);
  assert.ok(Date.now() > closes);
  await eventually(() => platform.scoreOf("ada") === "1.5/10" && platform.scoreOf("bob") === "4/10");
  await prof.call("SetExtension", { ...id, student, dueTime: hours(1) });
  await prof.publish({ withholding: "WITHHOLDING_NOTHING" });
  await eventually(() => platform.scoreOf("ada") === "3/10");
  await prof.call("SetMark", { ...id, student, part: "motion", points: 1 });
  await eventually(() => platform.scoreOf("ada") === "1/10");
});

test("the manual's terms and marks run as they are shown", async (t) => {
  const server = await newCampus(t);
  const [emmy, tom, ada] = [["emmy", "instructor"], ["tom", "assistant"], ["ada", "student"]].map(([name, role]) => {
    const own = { PATH: `${path.dirname(program)}:${env.PATH}`, TZ: "Europe/Oslo", ATWOOD_SERVER: server.address, ATWOOD_TOKEN: tokenFor(name, role, "phys201") };
    return (command, succeeds = true) => {
      const { status, stdout, stderr } = spawnSync("sh", ["-ec", command], { cwd: root, encoding: "utf8", env: { ...env, ...own } });
      assert.equal(status === 0, succeeds, `${command}\n${stderr}`);
      return stdout + stderr;
    };
  });
  const manual = fs.readFileSync(`${root}/docs/terms.md`, "utf8");
  const [scheduling, opening, flagging, marking] = [...manual.matchAll(/```sh by=.*\n([^`]*)```/g)].map(([, commands]) => commands);
  assert.ok(emmy(scheduling).includes(/```text\n([^]*?)```/.exec(manual)[1]));
  assert.match(ada("atwood course list"), /no assignments/);
  assert.match(emmy(opening), /^Due 2099[^]*Feedback is withheld/);
  assert.match(ada(flagging), /Feedback is withheld for now[^]*Flagged attempt 1, at `solid`/);
  assert.match(tom(marking), /week3 +ada +solid +1 +I [^]*0.5 of 1 .*marked by hand[^]*solid +0.5 +tom +Right/);
  assert.match(tom("atwood course mark week3 --student ada --part solid --comment Again"), /0.5 of 1[^]*Again/);
  assert.match(tom("atwood course mark week3 --student ada --part solid --points 0.25"), /0.25 of 1[^]*Again/);
  assert.doesNotMatch(tom('atwood course mark week3 --student ada --part solid --comment ""'), /Again/);
  assert.match(tom("atwood course terms week3 --due none", false), /instructor/);

  fs.writeFileSync(`${scratch}/toss.yaml`, toss);
  assert.match(emmy(`atwood course publish ${scratch}/toss.yaml --due 2020-01-01 --late 50% --withhold scores`), /loses 50%\.\nScores are withheld until the instructor/);
  assert.match(ada(`atwood course submit toss --part motion --answer "y'' = -g"`), /^Kept.*\nIt was late, and loses 50%[^]*in all +\? of 10/);
  assert.match(emmy('atwood course terms toss --late "2.5% per 12 hours for 1 week" --withhold none'), /2.5% for each 12 hours begun, and is taken for 1 week\.\n$/);
  assert.match(emmy("atwood course terms toss --late none"), /no longer taken, but some were. A late answer loses 2.5% for each 12 hours begun\.\n$/);
  for (const rule of ["10", "150%", "nan%", "10%/", "10%/0 days", "10%/fortnight", "10% for ever"]) assert.match(emmy(`atwood course terms toss --late "${rule}"`, false), /--late/);
});
