// Scores on their way to a platform's gradebook.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import test from "node:test";
import { engines, newCampus, toss } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { modes, Platform, services } from "./platform.mjs";
import { closeListener, eventually } from "./server.mjs";

async function classroom(t, mode, engine) {
  const server = await newCampus(t, engine);
  const platform = await Platform.start(t, mode, server);
  const prof = await platform.launch(server, "prof");
  await prof.publish();
  const unsent = () => prof.all("ListUnsentScores", { pageSize: 1 }, "scores");
  const failure = (pattern) => eventually(async () => (await unsent()).find(({ error }) => pattern.test(error)));
  return { server, platform, prof, unsent, failure };
}

for (const [i, mode] of modes.entries()) {
  test(`${mode}: the latest score arrives, after a lost reply, a revoked token and a regrade too`, async (t) => {
    const { server, platform, prof, unsent } = await classroom(t, mode, engines[i]);
    const ada = await platform.launch(server, "ada");
    await platform.launch(server, "idle");
    const arrives = (score) => eventually(async () => platform.scoreOf("ada") === score && (await unsent()).length === 0);
    await ada.submit("motion", "y'' = g");
    await arrives("1.5/10");
    await ada.submit("motion");
    await ada.submit("lagrangian");
    await arrives("5/10");
    assert.ok(platform.posts.every(({ status }) => status === 200));
    assert.equal([...platform.tokens.values()].filter((scopes) => scopes.some((scope) => scope.endsWith("/score"))).length, 1);

    platform.repliesToLose = 1;
    await ada.submit("height", String((await ada.speed()) - 5));
    await arrives("6/10");
    platform.tokens.clear();
    await prof.publish({}, toss.replace("points: 3", "points: 13").replace("answer: y,", "answer: -y,"));
    await arrives("16/20");
    await prof.call("RegradeAssignment", { assignmentId: "toss" });
    await arrives("15/20");
    assert.deepEqual([...platform.scores.keys()], ["0 ada"]);
    // Canvas is read first, and refuses the revoked token there.
    assert.deepEqual([...new Set(platform.posts.map(({ status }) => status))], mode === "Canvas" ? [200] : [200, 401]);
    assert.match(await prof.gradebook(), /^lti:\w+,"Name of ada",ada,15,20,/m);
  });

  test(`${mode}: the instructor sees what failed and why, and can have it sent again`, async (t) => {
    const { server, platform, prof, failure, unsent } = await classroom(t, mode, engines[i]);
    platform.withholdsScope = true;
    await (await platform.launch(server, "ada")).submit("motion");
    assert.equal((await failure(/does not let this tool send scores/)).name, "Name of ada");
    platform.withholdsScope = false;
    assert.equal((await prof.call("ResendScores")).scores, 1);
    await eventually(() => platform.scoreOf("ada") === "3/10");

    await (await platform.launch(server, "dropped")).submit("motion");
    const { id, student } = await failure(mode === "Canvas" ? /status 422/ : /status 400/);
    assert.deepEqual(await prof.call("DismissScores", { ids: [id] }), { scores: 1 });
    assert.equal((await prof.attempts({ student })).length, 1);
    await prof.publish({ assignmentId: "other" });
    const bob = await platform.launch(server, "bob");
    await bob.submit("motion", "y'' = -g", { assignmentId: "other" });
    await failure(/no column/);
    platform.links.push({ custom: { assignment: "other" }, lineItem: {} });
    await platform.launch(server, "cy", 1);
    await eventually(async () => platform.scoreOf("bob", 1) === "3/10" && (await unsent()).length === 0);
    // By now the column is known, even if a launch does not name it.
    await (await platform.launch(server, "di", 1, { [services]: undefined })).submit("motion", "y'' = -g", { assignmentId: "other" });
    await eventually(() => platform.scoreOf("di", 1) === "3/10");
  });

  test(`${mode}: a link that is pointed at another assignment gets no more of the first one's scores`, async (t) => {
    const { server, platform, prof, unsent } = await classroom(t, mode, engines[i]);
    await (await platform.launch(server, "ada")).submit("motion");
    await eventually(() => platform.scoreOf("ada") === "3/10");
    await prof.publish({ assignmentId: "other" });
    platform.links[0].custom.assignment = "other";
    await (await platform.launch(server, "ada")).submit("lagrangian", "m y'^2/2 - m g y", { assignmentId: "other" });
    await eventually(async () => platform.scoreOf("ada") === "2/10" && (await unsent()).length === 0);
    await prof.publish({}, toss.replace("points: 3", "points: 4"));
    assert.deepEqual([await unsent(), platform.scoreOf("ada")], [[], "2/10"]);
  });
}

test("Canvas: new work shows as submitted at its own time, a correction does not, and used attempts stop no score", async (t) => {
  const { server, platform, prof, unsent } = await classroom(t, "Canvas");
  const ada = await platform.launch(server, "ada");
  const arrives = (score) => eventually(async () => platform.scoreOf("ada") === score && (await unsent()).length === 0);
  const submission = (attempts, { attempt }) => ({ attempts, submittedAt: Date.parse(attempt.submitTime) });
  platform.repliesToLose = 1;
  const first = await ada.submit("motion");
  await arrives("3/10");
  assert.deepEqual(platform.submissions.get("0 ada"), submission(1, first));
  await ada.submit("motion", "y'' = 2 g");
  await prof.publish({}, toss.replace("points: 3", "points: 13"));
  await arrives("13/20");
  assert.deepEqual(platform.submissions.get("0 ada"), submission(1, first));

  platform.allowedAttempts = 2;
  const second = await ada.submit("lagrangian");
  await arrives("15/20");
  await ada.submit("height", String((await ada.speed()) - 5));
  await arrives("16/20");
  assert.deepEqual(platform.submissions.get("0 ada"), submission(2, second));
});

for (const engine of engines) {
  test(`Canvas, ${engine}: a grade that was set by hand stays until the teacher clears it`, async (t) => {
    const { server, platform, prof, unsent } = await classroom(t, "Canvas", engine);
    const [ada, bob, cy] = await Promise.all(["ada", "bob", "cy"].map((name) => platform.launch(server, name)));
    // Waits until each score has been delivered or has failed, and at most `count` have failed.
    const settled = (count) => eventually(async () => {
      const scores = await unsent();
      return scores.every(({ failures }) => failures) && scores.length <= count && scores;
    });
    const grades = () => ["ada", "bob", "cy"].map((name) => platform.scoreOf(name));
    await Promise.all([ada.submit("motion"), cy.submit("motion")]);
    await settled(0);
    platform.gradeByHand("ada", 85);
    platform.gradeByHand("bob", 0);
    platform.gradeByHand("cy", 50);
    await Promise.all([ada.submit("lagrangian"), bob.submit("motion"), cy.submit("lagrangian")]);
    const held = await settled(2);
    assert.deepEqual(grades(), ["85/100", "0/100", "50/100"]);
    assert.match(held.find(({ name }) => name === "Name of ada").error, /has 8.5 of 10, which was set by hand.* for 5 of 10 instead, clear/);

    // It stays after its score was given up, and after the student's own has passed through it.
    await prof.call("DismissScores", { ids: held.map(({ id }) => id) });
    await Promise.all(["ada", "bob"].map((name) => platform.launch(server, name)));
    await cy.submit("height", String((await cy.speed()) - 5));
    assert.equal((await settled(3)).length, 3);
    assert.deepEqual(grades(), ["85/100", "0/100", "50/100"]);
    platform.gradeByHand("ada", undefined);
    await prof.call("ResendScores");
    await eventually(() => platform.scoreOf("ada") === "5/10");
  });
}

test("Canvas: nothing is written while its grade cannot be read, and throttling is no refusal", async (t) => {
  const { server, platform, failure } = await classroom(t, "Canvas");
  platform.throttles = true;
  await (await platform.launch(server, "ada")).submit("motion");
  await failure(/Rate Limit Exceeded/);
  assert.deepEqual(platform.posts, []);
  assert.ok((await server.metric('atwood_score_posts_total{outcome="failed"}')) > 0);
  platform.throttles = false;
  await eventually(() => platform.scoreOf("ada") === "3/10");
});

test("Canvas: without leave to read results, only empty cells are filled, and the instructor is told", async (t) => {
  const { server, platform, prof, unsent, failure } = await classroom(t, "Canvas");
  platform.withholdsResults = true;
  platform.gradeByHand("bob", 85);
  const [ada, bob] = await Promise.all(["ada", "bob"].map((name) => platform.launch(server, name)));
  await Promise.all([ada.submit("motion"), bob.submit("motion")]);
  await eventually(async () => (await unsent()).length === 0);
  await ada.submit("lagrangian");
  await failure(/administrator can allow `Can view submission data`/);
  assert.deepEqual([platform.scoreOf("ada"), platform.scoreOf("bob")], ["3/10", "85/100"]);
  platform.withholdsResults = false;
  await prof.call("ResendScores");
  await eventually(() => platform.scoreOf("ada") === "5/10");
});

test("the server calls no host that is not the platform's, and follows no redirect", async (t) => {
  const { server, platform, prof, failure } = await classroom(t, "Canvas");
  let calls = 0;
  const bystander = http.createServer((request, response) => response.end(String(++calls)));
  await once(bystander.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => closeListener(bystander));
  const elsewhere = `http://127.0.0.1:${bystander.address().port}`;

  platform.redirectsTo = `${elsewhere}/scores`;
  await (await platform.launch(server, "ada")).submit("motion");
  await failure(/status 307/);
  for (const lineitem of [`${elsewhere}/item`, `${platform.origin}@${new URL(elsewhere).host}/item`]) {
    await (await platform.launch(server, lineitem, 0, { [services]: { lineitem } })).submit("motion");
  }
  await failure(/has not registered as an origin/);
  await failure(/not a plain URL/);
  assert.equal(calls, 0);
  await platform.register(server, { origins: [elsewhere] });
  await prof.call("ResendScores");
  await eventually(() => calls > 0);
});
