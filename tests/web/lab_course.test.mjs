// The pages of a course in Chromium: in a platform's frame, and with roster tokens.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { blue, Lab, launch } from "./browser.mjs";
import { newCampus, newStorage, right, tableFor, toss, User } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { invite, modes, Platform } from "./platform.mjs";
import { eventually, patience, retireKey, root, scratch, Server } from "./server.mjs";

// A browser that blocks the cookies of a frame from another site. Without `partitioned` it also
// refuses those that are kept for the one site, as Safari may.
async function visit(t, platform, user, link, { partitioned = true } = {}) {
  // Chromium takes a page that a test has altered for a public one, and would keep it from loopback.
  const browser = await launch(["--test-third-party-cookie-phaseout", "--disable-features=LocalNetworkAccessChecks"]);
  cleanUp(t, () => browser.close());
  const context = await browser.newContext({ viewport: { width: 1300, height: 900 }, reducedMotion: "reduce" });
  context.setDefaultTimeout(patience);
  const page = await context.newPage();
  if (!partitioned) {
    await page.route(`${platform.tool}lti/login*`, async (route) => {
      const response = await fetch(route.request().url(), { method: route.request().method(), body: route.request().postData() });
      const headers = Object.fromEntries([...response.headers].filter(([name]) => name !== "set-cookie"));
      await route.fulfill({ headers, body: await response.text() });
    });
  }
  await page.goto(`${platform.origin}/course?user=${user}&link=${link}`);
  return Lab.within(await eventually(() => page.frame("tool")));
}

async function answer(lab, part, text) {
  const card = lab.page.getByRole("region", { name: part });
  await lab.field(`Answer to ${part}`).fill(text);
  await card.getByRole("button", { name: "Submit" }).click();
  return card;
}

for (const mode of modes) {
  test(`${mode}: an instructor links an assignment, a student answers it, and the score arrives`, async (t) => {
    const server = await newCampus(t);
    const platform = await Platform.start(t, mode, server);
    // Canvas offers its storage, so there no cookie is needed at all.
    const browser = { partitioned: mode === "Moodle" };
    const prof = await visit(t, platform, "prof", "pick", browser);
    await prof.click("New assignment");
    assert.equal(await prof.page.evaluate(() => ((document.cookie = "a=b; Secure; SameSite=None"), document.cookie)), "");
    await prof.field("Start from").selectOption("rolling-cylinder");
    await prof.field("Attempts at each part").fill("2");
    await prof.click("Publish");
    await prof.sees("Write the Lagrangian in x and phi");
    await prof.click("Link to this assignment");
    await eventually(() => platform.links[1]);
    assert.deepEqual([platform.links[1].title, platform.links[1].lineItem.scoreMaximum], ["A cylinder rolls down a slope", 10]);

    const ada = await visit(t, platform, "ada", 1, browser);
    await (await answer(ada, "solid", "2/3 g sin α")).getByText("Correct: 1 of 1 point").first().waitFor();
    assert.doesNotMatch(ada.page.url(), /token/);
    await eventually(() => platform.scoreOf("ada", 1) === "1/10");
    const teacher = await visit(t, platform, "prof", 1, browser);
    await teacher.click("Scores and mistakes");
    await teacher.page.getByRole("row", { name: "Name of ada – – 1 – – – 1" }).waitFor();
  });
}

test("a link can lead to a set-up of the lab; and with no cookie and no storage, a button opens a new window", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", server);
  const prof = await visit(t, platform, "prof", "pick");
  await prof.click("Gallery");
  await prof.page.getByRole("link", { name: "Massive against massless string" }).click();
  await prof.sees("Stops at 1.18 s");
  await prof.click("Link to this set-up");
  await eventually(() => platform.links[1]);
  assert.equal(platform.links[1].lineItem, undefined);

  const framed = await visit(t, platform, "ada", 1, { partitioned: false });
  const [window] = await Promise.all([framed.page.page().waitForEvent("popup"), framed.click("Open in a new window")]);
  const ada = Lab.within(window);
  await ada.sees("massless string: Stops at 1.11 s");
  await ada.shows(ada.stage, blue);
});

test("a platform is registered in its own frame, and takes a link that was picked in a new window", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", server, { registration: "none" });
  const browser = await launch();
  cleanUp(t, () => browser.close());
  const settings = await browser.newPage();
  await settings.goto(`${platform.origin}/setup/page?${new URLSearchParams({ address: await invite(server) })}`);
  await settings.getByText("The tool is waiting to be turned on").waitFor({ timeout: patience });

  const frame = await visit(t, platform, "prof", "pick", { partitioned: false });
  const [window] = await Promise.all([frame.page.page().waitForEvent("popup"), frame.click("Open in a new window")]);
  const prof = Lab.within(window);
  await prof.click("Gallery");
  await Promise.all([window.waitForEvent("close"), prof.click("Link to this set-up")]);
  await frame.sees("Added link 1");
});

test("a student sees their own variant, a preview, feedback and the attempts left, and uploads a table", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "ada")];
  await emmy.publish({ attemptLimit: 2, dueTime: "2099-06-15T12:00:00Z" }, toss.replace("Write L.", "<img src=x onerror=alert(1)>"));
  const lab = await Lab.open(t, server.url, { token: ada.token });
  await lab.click("Course");
  await lab.click("A toss");
  for (const text of [`y' = ${await ada.speed()} m/s`, /due Jun 1\d, 2099/, "<img src=x onerror=alert(1)>"]) await lab.sees(text);

  await lab.field("Answer to lagrangian").fill("½ m ẏ² + m g y");
  const card = lab.page.getByRole("region", { name: "lagrangian" });
  await card.locator("annotation", { hasText: "\\dot{y}" }).waitFor({ state: "attached" });
  await lab.page.reload();
  assert.equal(await lab.field("Answer to lagrangian").inputValue(), "½ m ẏ² + m g y");
  await card.getByRole("button", { name: "Submit" }).dblclick();
  for (const text of ["Partly right: 1 of 2 points", /sign/, "1 attempt left"]) await card.getByText(text).first().waitFor();
  await answer(lab, "lagrangian", "m y'^2/2 - <b>");
  await card.getByText("Not readable, so no attempt was used").waitFor();
  await answer(lab, "lagrangian", right.lagrangian);
  await card.getByText("0 attempts left").waitFor();
  assert.ok(await card.getByRole("button", { name: "Submit" }).isDisabled());

  const table = lab.page.getByRole("region", { name: "table" });
  // The same file, first wrong and then written again.
  for (const [speed, left] of [[1, "1 attempt left"], [await ada.speed(), "0 attempts left"]]) {
    fs.writeFileSync(`${scratch}/toss.csv`, tableFor(speed));
    await lab.field("File for table").setInputFiles(`${scratch}/toss.csv`);
    await eventually(async () => (await lab.field("File for table").inputValue()) === "");
    await lab.sees("21 times were read");
    await table.getByRole("button", { name: "Submit" }).click();
    await table.getByText(left).waitFor();
  }
  await lab.sees("6 of 10 points in all");
  assert.equal((await ada.attempts()).length, 4);
  await lab.page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await lab.page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the same equations are graded anew after a Lagrangian, and an answer to old values costs nothing", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "ada")];
  await emmy.publish();
  const lab = await Lab.open(t, server.url, { token: ada.token, view: "course", assignment: "toss" });
  await (await answer(lab, "motion", "y'' = g")).getByText("1 attempt so far").waitFor();
  const again = () => lab.page.getByRole("region", { name: "motion" }).getByRole("button", { name: "Submit" }).click();
  await again();
  await lab.sees("You have submitted this already");
  await lab.page.reload();
  await again();
  await lab.sees("You have submitted this already");
  await answer(lab, "lagrangian", "m y'^2/2 + m g y");
  await lab.sees("2.5 of 10 points in all");
  await again();
  await lab.sees("4 of 10 points in all");

  const height = (await ada.speed()) - 5;
  await emmy.publish({ force: true }, toss.replace("from: 6 m/s, to: 30", "from: 40 m/s, to: 50"));
  await answer(lab, "height", String(height));
  await lab.sees("changed your values");
  await lab.sees(`y' = ${await ada.speed()} m/s`);
  assert.equal((await ada.attempts()).length, 3);
});

test("an instructor corrects, checks, regrades and extends, and sees the class's mistakes", async (t) => {
  const server = await newCampus(t);
  const emmy = await User.named(server, "emmy", "instructor");
  await emmy.publish({ attemptLimit: 1 }, toss.replace("answer: y,", "answer: -y,"));
  const students = await Promise.all(["<i>ada</i>", "bob"].map((name) => User.named(server, name)));
  for (const student of students) await student.submit("motion", "y'' = g");
  await students[1].submit("height", String((await students[1].speed()) - 5));

  const lab = await Lab.open(t, server.url, { token: emmy.token, view: "course", assignment: "toss", tab: "scores" });
  await lab.page.getByRole("row", { name: "<i>ada</i> – 1.5 – – 1.5" }).waitFor();
  await lab.sees("2 students in motion");
  await lab.click("Edit");
  await lab.sees("follow_through");
  await lab.field("Assignment text").fill(toss.replace("answer: y,", "answer: zeta,"));
  await lab.click("Check");
  assert.equal(await lab.page.locator(".cm-lintRange-error").textContent(), "zeta");
  await lab.field("Assignment text").fill(toss);
  await lab.click("Check");
  await lab.sees("The check found no error");
  await lab.click("Publish");
  await lab.sees("Graded by an earlier version: 3 attempts");
  await lab.click("Regrade");
  await lab.sees("Regraded 3 attempts: 1 raised, 0 lowered");
  assert.match(await lab.csv(), /^bob,,,2.5,10,,1.5,1,$/m);

  await lab.click("bob");
  await lab.field("Extra attempts").fill("2");
  await lab.click("Give the extension");
  await lab.page.getByRole("region", { name: "motion" }).getByText("2 attempts left").waitFor();

  await lab.click("All assignments");
  await lab.click("New assignment");
  await lab.field("Assignment text").fill(toss);
  await lab.field("Id").fill("toss");
  await lab.click("Publish");
  await lab.sees("choose another id");
});

test("an instructor sees a score that the platform refused", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", server);
  const prof = await platform.launch(server, "prof");
  await prof.publish();
  await (await platform.launch(server, "dropped<b>")).submit("motion");
  await eventually(async () => (await prof.call("ListUnsentScores")).scores[0].failures);
  const lab = await visit(t, platform, "prof", 0);
  await lab.sees(/Name of dropped<b>, toss: The user seems not to be a student .* status 400: Incorrect score received.*dropped<b>/);
  await lab.click("Give up");
  await lab.page.getByRole("region", { name: "Unsent scores" }).waitFor({ state: "detached" });
});

test("drafts outlast Back, the Gallery and a reload, and are hidden from the next user of the tab", async (t) => {
  const server = await newCampus(t);
  const [emmy, carl] = await Promise.all(["emmy", "carl"].map((name) => User.named(server, name, "instructor")));
  await emmy.publish();
  const lab = await Lab.open(t, server.url, { token: emmy.token, view: "edit" });
  await lab.sees("coordinates");
  await lab.field("Model text").fill("title: hidden model");
  await lab.click("Course");
  await lab.click("New assignment");
  await lab.field("Assignment text").fill("title: hidden key");
  const terms = { Id: "week2", Due: "2099-06-15T12:00", "Attempts at each part": "3" };
  for (const [label, value] of Object.entries(terms)) await lab.field(label).fill(value);
  await lab.page.goBack();
  await lab.click("A toss");
  await lab.field("Answer to motion").fill("hidden answer");
  await lab.click("Gallery");
  await lab.page.reload();
  await lab.sees("hidden model");

  await lab.page.goto(`${server.url}#view=course&tab=write&token=${carl.token}`);
  await lab.holds("Assignment text", "");
  for (const landmark of ["Comparisons", "Submit", "New assignment", "coordinates"]) {
    await lab.page.goBack();
    await lab.sees(landmark);
    assert.doesNotMatch(await lab.page.evaluate(() => document.body.innerText + [...document.querySelectorAll("textarea")].map((each) => each.value)), /hidden (model|answer)/);
  }

  await lab.page.goto(`${server.url}#view=course&tab=write&token=${emmy.token}`);
  await lab.click("Discard draft");
  await lab.holds("Assignment text", "");
  await lab.click("Undo discard");
  await lab.holds("Assignment text", "title: hidden key");
  for (const [label, value] of Object.entries(terms)) assert.equal(await lab.field(label).inputValue(), value);
  await lab.click("All assignments");
  await lab.click("A toss");
  assert.equal(await lab.field("Answer to motion").inputValue(), "hidden answer");
  await lab.click("Discard draft");
  await lab.page.reload();
  assert.equal(await lab.field("Answer to motion").inputValue(), "");
});

test("an editor that was left open replaces a newer version only when told to, and keeps its text", async (t) => {
  const server = await newCampus(t);
  const emmy = await User.named(server, "emmy", "instructor");
  const stored = () => emmy.call("GetAssignment", { assignmentId: "toss" });
  const asking = (words) => toss.replace("Write L.", words);
  await emmy.publish({ attemptLimit: 0 });
  const lab = await Lab.open(t, server.url, { token: emmy.token, view: "course", assignment: "toss", tab: "write" });
  assert.equal(await lab.field("Attempts at each part").inputValue(), "");
  await lab.field("Assignment text").fill(asking("Mine."));
  await emmy.publish({ attemptLimit: 7 }, asking("Theirs."));
  await lab.click("Publish");
  await lab.sees("version 2 is newer than the one that you edited");
  assert.equal((await stored()).text, asking("Theirs."));

  await lab.page.reload();
  await lab.holds("Assignment text", asking("Mine."));
  await lab.click("Discard draft");
  await lab.holds("Assignment text", asking("Theirs."));
  await lab.click("Undo discard");
  // The leave to replace one version does not cover the next.
  await emmy.publish({}, asking("Theirs again."));
  await lab.click("Replace version 2");
  await lab.click("Replace version 3");
  await lab.sees("Commonest mistakes");
  const { text, assignment } = await stored();
  assert.deepEqual([text, assignment.version, assignment.attemptLimit], [asking("Mine."), 4, 7]);
});

test("a new assignment has 5 attempts unless that is lifted, and takes no id that is in use unasked", async (t) => {
  const server = await newCampus(t);
  const emmy = await User.named(server, "emmy", "instructor");
  const stored = (assignmentId) => emmy.call("GetAssignment", { assignmentId });
  const lab = await Lab.open(t, server.url, { token: emmy.token, view: "course", tab: "write" });
  assert.equal(await lab.field("Attempts at each part").inputValue(), "5");
  const mine = toss.replace("Write L.", "Mine.");
  await lab.field("Assignment text").fill(mine);
  await lab.field("Id").fill("toss");
  await emmy.publish();
  await lab.click("Publish");
  await lab.sees("the course has an assignment toss already");
  assert.equal((await stored("toss")).text, toss);
  await lab.field("Id").fill("second");
  await lab.click("Publish");
  await lab.sees("in all");
  assert.equal((await stored("second")).assignment.attemptLimit, 5);

  await lab.click("All assignments");
  await lab.click("New assignment");
  await lab.holds("Assignment text", "");
  await lab.field("Assignment text").fill(mine);
  await lab.field("Id").fill("toss");
  await lab.field("No limit").check();
  await lab.click("Replace it");
  await lab.sees("in all");
  const { text, assignment, drawSecret } = await stored("toss");
  assert.deepEqual([text, assignment.attemptLimit], [mine, undefined]);

  await lab.click("Edit");
  await lab.sees("drawn with a secret");
  const [request] = await Promise.all([lab.page.waitForRequest(/CheckAssignment/), lab.click("Check")]);
  assert.ok(drawSecret && request.postDataBuffer().includes(drawSecret));
});

test("a fresh link, in the page or in the address bar, takes over from a dead one and keeps the answers", async (t) => {
  const server = await newCampus(t);
  await (await User.named(server, "emmy", "instructor")).publish();
  let ada = await User.named(server, "ada");
  const lab = await Lab.open(t, server.url, { token: ada.token, view: "course", assignment: "toss" });
  await lab.field("File for table").setInputFiles({ name: "toss.csv", mimeType: "text/csv", buffer: Buffer.from(tableFor(await ada.speed())) });
  await lab.sees("21 times were read");
  const ways = {
    lagrangian: async (link, card) => (await card.getByLabel("Token").fill(link), card.getByLabel("Token").press("Enter")),
    motion: (link) => lab.page.goto(link),
  };
  for (const [part, paste] of Object.entries(ways)) {
    retireKey(server.keyFile);
    // The server may have read the key file when it had the new key and still the old one.
    await eventually(() => ada.speed().then(() => false, () => true));
    ada = await User.named(server, "ada");
    await eventually(() => ada.speed().catch(() => false));
    const card = await answer(lab, part, right[part]);
    await card.getByText("Please sign in.").waitFor();
    await paste(`${server.url}#view=course&token=${ada.token}`, card);
    await eventually(async () => (await lab.page.getByRole("alert").count()) === 0);
    assert.equal(await lab.field(`Answer to ${part}`).inputValue(), right[part]);
    await card.getByRole("button", { name: "Submit" }).click();
    await card.getByText("1 attempt so far").waitFor();
    assert.doesNotMatch(lab.page.url(), /token/);
  }
  await lab.page.getByRole("region", { name: "table" }).getByRole("button", { name: "Submit" }).click();
  await lab.sees("9 of 10 points in all");

  // After a reload, an expired token shows nothing of the course, and the draft is still kept.
  await lab.field("Answer to height").fill("12 m");
  const expired = await User.named(server, "ada", "student", "mechanics", Math.floor(Date.now() / 1000) - 3600);
  await lab.page.goto(`${server.url}#view=course&token=${expired.token}`);
  await lab.page.reload();
  await lab.sees(/expired/);
  await lab.enter("Token", `${server.url}#view=course&token=${ada.token}`);
  assert.equal(await lab.field("Answer to height").inputValue(), "12 m");
});

test("an answer that is still being sent is not sent in the name of the next user", async (t) => {
  const server = await newCampus(t);
  await (await User.named(server, "emmy", "instructor")).publish();
  const [ada, bob] = await Promise.all(["ada", "bob"].map((name) => User.named(server, name)));
  const lab = await Lab.open(t, server.url, { token: ada.token, view: "course", assignment: "toss" });
  await lab.page.route(/SubmitAnswer/, (route) => (route.request().headers().authorization.endsWith(ada.token) ? route.abort() : route.continue()));
  await answer(lab, "motion", right.motion);
  await lab.sees("Your answer has not been accepted yet");
  await lab.page.goto(`${server.url}#view=course&assignment=toss&token=${bob.token}`);
  await lab.page.getByText("The connection is lost").waitFor({ state: "detached" });
  assert.deepEqual(await bob.attempts(), []);
});

test("another assignment takes the place of a published one only with force", async (t) => {
  const server = await newCampus(t);
  const emmy = await User.named(server, "emmy", "instructor");
  const stored = async () => (await emmy.call("GetAssignment", { assignmentId: "toss" })).text;
  await emmy.publish();
  const lab = await Lab.open(t, server.url, { token: emmy.token, view: "course", assignment: "toss", tab: "write" });
  const other = "title: A swing\nmodel: pendulum\nparts: {motion: {kind: equations}}";
  await lab.field("Assignment text").fill(other);
  await lab.click("Publish");
  await lab.sees("give it an id of its own");
  assert.equal(await stored(), toss);
  await lab.field("Force").check();
  await lab.click("Publish");
  await lab.sees("Commonest mistakes");
  assert.equal(await stored(), other);
});

test("an assignment that would now be refused tells its instructor, and no student, what to mend", async (t) => {
  const storage = await newStorage(t);
  fs.cpSync(`${root}/tests/data/databases/8321dc2.sqlite`, `${storage.folder}/atwood.db`);
  // The platform that these scores are owed to is gone, and its port may be anybody's.
  execFileSync("sqlite3", [`${storage.folder}/atwood.db`, "DELETE FROM outbox"]);
  const server = await Server.start(t, storage.flags);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "ada")];
  const lab = await Lab.open(t, server.url, { token: ada.token, view: "course", assignment: "machine" });
  const faults = lab.page.getByRole("region", { name: "Faults" });
  await lab.sees("in all");
  assert.equal(await faults.count(), 0);

  await lab.page.goto(`${server.url}#view=course&assignment=machine&token=${emmy.token}`);
  await faults.getByText("3*m").first().waitFor();
  await lab.click("Edit");
  await lab.sees("anyone who has this text can work them out");
  await faults.waitFor();
  const { text } = await emmy.call("GetAssignment", { assignmentId: "machine" });
  await emmy.publish({ assignmentId: "machine", force: true }, text.replace("M: 3 m", "M: 3*m"));
  await lab.page.reload();
  await lab.field("Assignment text").getByText("3*m").waitFor();
  assert.equal(await faults.count(), 0);
});

test("a student says which column is which", async (t) => {
  const server = await newCampus(t);
  await (await User.named(server, "emmy", "instructor")).publish();
  const ada = await User.named(server, "ada");
  const rows = tableFor(await ada.speed()).trim().split("\n").slice(1).map((row) => row.split(","));
  const buffer = Buffer.from(`<b>probe</b>,noise,clock\n${rows.map(([time, y]) => `${100 * y},1,${time}\n`).join("")}`);
  const lab = await Lab.open(t, server.url, { token: ada.token, view: "course", assignment: "toss" }, { viewport: { width: 360, height: 740 } });
  await lab.field("File for table").setInputFiles({ name: "toss.csv", mimeType: "text/csv", buffer });
  await lab.field("Column for t").selectOption({ label: "3: clock" });
  await lab.field("Column for y").selectOption({ label: "1: <b>probe</b>" });
  await lab.enter("Unit of y", "cm");
  await lab.sees("21 times were read");
  assert.equal(await lab.page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal((await ada.attempts()).length, 0);
  await lab.page.getByRole("region", { name: "table" }).getByRole("button", { name: "Submit" }).click();
  await lab.sees("4 of 10 points in all");
});
