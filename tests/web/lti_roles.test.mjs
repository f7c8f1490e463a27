// What each of a platform's people may do, what a deep link carries, and review from the gradebook.

import assert from "node:assert/strict";
import test from "node:test";
import { decodeJwt } from "jose";
import { engines, newCampus, toss, User } from "./campus.mjs";
import { lti, modes, Platform } from "./platform.mjs";
import { eventually } from "./server.mjs";

const denied = { code: "permission_denied" };
const roleOf = (user) => decodeJwt(user.token).role;

for (const [i, mode] of modes.entries()) {
  test(`${mode}: an assistant opens a student's work from the gradebook, and cannot publish`, async (t) => {
    const server = await newCampus(t, engines[i]);
    const platform = await Platform.start(t, mode, server);
    await (await platform.launch(server, "prof")).publish();
    const link = await platform.pick(server, "prof", { assignmentId: "toss" });
    const ada = await platform.launch(server, "ada", link);
    await ada.submit("motion");
    await eventually(() => platform.scoreOf("ada", link));

    const review = async (user) => platform.finish(await platform.begin(user, `${link}/ada`));
    const { fields } = await review("assistant");
    assert.deepEqual(["view", "assignment", "student"].map((name) => fields.get(name)), ["course", "toss", decodeJwt(ada.token).sub]);
    const assistant = new User(server, fields.get("token"));
    assert.equal(roleOf(assistant), "assistant");
    assert.equal((await assistant.attempts({ student: fields.get("student") })).length, 1);
    await assert.rejects(assistant.publish(), denied);
    for (const user of ["bob", "observer", "designer"]) assert.equal((await review(user)).status, 403, user);
    const own = (await review("ada")).fields;
    assert.deepEqual([own.get("assignment"), own.get("student")], ["toss", null]);
    assert.equal((await new User(server, own.get("token")).attempts()).length, 1);
  });

  test(`${mode}: a link carries the assignment's times, and a maximum that the platform can keep`, async (t) => {
    const server = await newCampus(t);
    const platform = await Platform.start(t, mode, server);
    const prof = await platform.launch(server, "prof");
    const times = { openTime: "2098-01-08T08:00:00Z", dueTime: "2099-01-15T16:00:59Z" };
    for (const [points, inMoodle] of [[4.5, 11], [200, 100]]) {
      const assignmentId = `sheet${inMoodle}`;
      await prof.publish({ assignmentId, ...times }, toss.replace("points: 4", `points: ${points}`));
      const { available, submission, lineItem } = platform.links[await platform.pick(server, "prof", { assignmentId })];
      assert.deepEqual([available, submission], [{ startDateTime: times.openTime }, { endDateTime: times.dueTime }]);
      assert.equal(lineItem.scoreMaximum, platform.isCanvas ? 6 + points : inMoodle);
    }
    assert.doesNotMatch(server.log, /launch_refused/);
  });
}

test("designers and administrators select content, and neither they nor observers get at students by a link", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Canvas", server);
  const prof = await platform.launch(server, "prof");
  await prof.publish();
  await prof.publish({ assignmentId: "final", openTime: "2099-01-01T00:00:00Z" });
  await assert.rejects(platform.pick(server, "designer", { assignmentId: "final" }), { code: "not_found" });
  await platform.pick(server, "assistant", { assignmentId: "final" });
  for (const user of ["designer", "admin", "assistant"]) assert.equal(platform.links[await platform.pick(server, user, { assignmentId: "toss" })].custom.assignment, "toss");
  for (const user of ["designer", "admin", "observer"]) {
    const visitor = await platform.launch(server, user);
    await assert.rejects(visitor.gradebook(), denied);
    await assert.rejects(visitor.call("LtiService/CreateDeepLink", { assignmentId: "toss" }), denied);
  }
  await assert.rejects((await platform.launch(server, "designer", "pick")).gradebook(), denied);
  await assert.rejects(platform.launch(server, "observer", "pick"), /only the course's staff/);
  // An administrator of one faculty may be a student in another.
  await assert.rejects(platform.launch(server, "ada", "pick", { [`${lti}roles`]: [...platform.rolesOf("ada"), ...platform.rolesOf("admin")] }), /only the course's staff/);
});

test("without Moodle's class list, those who have selected content are the ones who edit", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", server);
  platform.members.withheld = true;
  const roles = () => Promise.all(["prof", "assistant", "admin"].map(async (user) => roleOf(await platform.launch(server, user))));
  assert.deepEqual(await roles(), ["instructor", "instructor", "instructor"]);
  await platform.launch(server, "prof", "pick");
  assert.deepEqual(await roles(), ["instructor", "assistant", "instructor"]);

  // The list, once there is one, takes a right away again, and is remembered.
  platform.members.withheld = false;
  await platform.launch(server, "assistant", "pick");
  assert.deepEqual(await roles(), ["instructor", "assistant", "instructor"]);
  platform.members.withheld = true;
  assert.deepEqual(await roles(), ["instructor", "assistant", "instructor"]);
});
