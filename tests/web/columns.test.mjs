// The columns of a platform's gradebook, and how what is sent to them follows an assignment's terms.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { engines, newCampus, toss } from "./campus.mjs";
import { modes, Platform } from "./platform.mjs";
import { eventually, Server } from "./server.mjs";

async function classroom(t, mode, engine, links) {
  const server = await newCampus(t, engine);
  const platform = await Platform.start(t, mode, server, links && { links });
  const prof = await platform.launch(server, "prof");
  const unsent = () => prof.call("ListUnsentScores");
  const note = (pattern) => eventually(async () => (await unsent()).notes?.find((text) => pattern.test(text)));
  const failure = (pattern) => eventually(async () => (await unsent()).scores?.find(({ error }) => pattern.test(error)));
  const arrives = (user, score, column) => eventually(async () => platform.scoreOf(user, column) === score && !(await unsent()).scores?.length);
  return { server, platform, prof, unsent, note, failure, arrives };
}

// They spend their time in waiting for the sender, which looks once a second.
describe("columns", { concurrency: true }, () => {
  for (const [i, mode] of modes.entries()) {
    test(`${mode}: the column of a replaced activity gets everyone's scores, and the instructor is told`, async (t) => {
      const { server, platform, prof, note, failure, arrives } = await classroom(t, mode, engines[i]);
      await prof.publish();
      const [ada, bob, cy] = await Promise.all(["ada", "bob", "cy"].map((name) => platform.launch(server, name)));
      await Promise.all([ada.submit("motion"), bob.submit("lagrangian")]);
      await arrives("bob", "2/10");
      delete platform.links[0].lineItem;
      await ada.submit("lagrangian");
      await failure(/column seems to have been deleted; .* 404: .*(does not|doesn't) exist/);

      platform.links.push({ custom: { assignment: "toss" }, lineItem: {} });
      await platform.launch(server, "prof", 1);
      await note(/`toss` has a new column in the gradebook, and its 2 earlier scores are sent there/);
      await arrives("ada", "5/10", 1);
      assert.deepEqual([platform.scoreOf("bob", 1), platform.scoreOf("cy", 1)], ["2/10", undefined]);
      // This student still has the old link's page open.
      await cy.submit("motion");
      await arrives("cy", "3/10", 1);
    });

    test(`${mode}: links without a column get one between them, though a reply is lost and two replicas look`, async (t) => {
      const others = Array.from({ length: 11 }, (_, n) => ({ custom: { assignment: `week${n}` }, lineItem: { resourceId: `week${n}` } }));
      const { server, platform, prof, note, failure, arrives } = await classroom(t, mode, engines[1 - i], [{ custom: { assignment: "toss" } }, { custom: { assignment: "toss" } }, ...others]);
      await Server.start(t, server.flags);
      platform.withholdsColumns = true;
      await prof.publish({}, toss.replace("points: 3", "points: 3.5"));
      const [ada, bob] = await Promise.all([platform.launch(server, "ada", 0), platform.launch(server, "bob", 1)]);
      await Promise.all([ada.submit("motion"), bob.submit("lagrangian")]);
      await note(/none could be made: the platform does not let this tool make columns/);

      Object.assign(platform, { withholdsColumns: false, repliesToLose: 1 });
      await prof.call("ResendScores");
      await arrives("ada", "3.5/10.5", 100);
      await note(/had no column in the gradebook, so atwood made one/);
      assert.deepEqual([platform.columnRequests, platform.gradeOf("bob", 100)], [1, "2/10.5"]);
      const { label, resourceId, submissionReview } = platform.columnAt(100);
      assert.deepEqual([label, resourceId, Boolean(submissionReview)], ["A toss", "toss", mode === "Moodle"]);

      // Not even Moodle keeps a teacher's grade apart in such a column.
      platform.gradeByHand("ada", 90, 100);
      await (await platform.launch(server, "ada", 0)).submit("lagrangian");
      await failure(/set by hand and is kept/);
      assert.deepEqual([platform.scoreOf("ada", 100), platform.columnRequests], ["90/100", 1]);
    });

    test(`${mode}: a teacher who has switched role is refused once, with the platform's reason`, async (t) => {
      const { server, platform, prof, failure, arrives, unsent } = await classroom(t, mode);
      await prof.publish();
      const roles = { "https://purl.imsglobal.org/spec/lti/claim/roles": ["http://purl.imsglobal.org/vocab/lis/v2/membership#Learner"] };
      await (await platform.launch(server, "professor", 0, roles)).submit("motion");
      const { id, nextTime } = await failure(mode === "Canvas" ? /switched role.*422: User not found in course/ : /switched role.*400: Incorrect score received/);
      assert.equal(nextTime, undefined);
      // A retry would have come before the second of these.
      const ada = await platform.launch(server, "ada");
      for (const [part, score] of [["motion", "3/10"], ["lagrangian", "5/10"]]) {
        await ada.submit(part);
        await eventually(() => platform.scoreOf("ada") === score);
      }
      assert.equal(platform.posts.filter(({ userId }) => userId === "professor").length, 1);
      await prof.call("ResendScores");
      await eventually(async () => (await unsent()).scores.find((score) => score.id === id).failures === 2);
      await prof.call("DismissScores", { ids: [id] });
      await arrives("ada", "5/10");
    });

    test(`${mode}: what is sent follows withholding, lateness and marks, also for one who never came`, async (t) => {
      const { server, platform, prof, note, arrives } = await classroom(t, mode, engines[i]);
      const [past, future] = [new Date(Date.now() - 60_000).toISOString(), "2099-01-01T00:00:00Z"];
      await prof.publish({ dueTime: future, withholding: "WITHHOLDING_SCORES" });
      await (await platform.launch(server, "ada")).submit("motion");
      await note(/`toss` withholds 1 score/);
      assert.deepEqual(platform.posts, []);
      await prof.publish({ dueTime: new Date(Date.now() + 2000).toISOString() });
      await arrives("ada", "3/10");
      await prof.publish({ dueTime: past, lateRule: { penalty: 0.1 }, withholding: "WITHHOLDING_NOTHING" });
      await arrives("ada", "2.7/10");

      platform.members.list = [{ sub: "ada", name: "Ada" }, { sub: "lise", name: "Lise" }];
      await prof.call("ImportClassList", { fromPlatform: true });
      const { student } = (await prof.call("ListStudents")).students.find(({ name }) => name === "Lise");
      await prof.call("SetMark", { assignmentId: "toss", student, part: "table", points: 4 });
      await arrives("lise", "4/10");
      assert.equal(platform.submissions.get("0 lise"), undefined);
      await prof.call("SetMark", { assignmentId: "toss", student, part: "table", comment: "That was another's sheet." });
      await arrives("lise", undefined);
    });
  }

  test("Canvas: a score waits for its column to be published, and holds up no other once its assignment is deleted", async (t) => {
    const links = ["toss", "other"].map((assignment) => ({ custom: { assignment }, lineItem: { isUnpublished: assignment === "toss" } }));
    const { server, platform, prof, failure, arrives } = await classroom(t, "Canvas", "SQLite", links);
    await Promise.all([prof.publish(), prof.publish({ assignmentId: "other" })]);
    await (await platform.launch(server, "ada")).submit("motion");
    assert.ok((await failure(/still unpublished/)).nextTime);
    await prof.call("DeleteAssignment", { assignmentId: "toss", force: true });
    await (await platform.launch(server, "ada", 1)).submit("lagrangian", undefined, { assignmentId: "other" });
    await arrives("ada", "2/10", 1);
    links[0].lineItem.isUnpublished = false;
    await prof.call("RestoreAssignment", { assignmentId: "toss" });
    await arrives("ada", "3/10");
  });
});
