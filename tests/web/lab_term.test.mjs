// The pages of a course through a term, in Chromium: times, marks, the class list, deletion and copying.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { Lab } from "./browser.mjs";
import { newCampus, newStorage, right, toss, User } from "./campus.mjs";
import { Platform } from "./platform.mjs";
import { env, eventually, program, Server } from "./server.mjs";

const inOslo = { timezoneId: "Europe/Oslo", locale: "en-GB" };
const [second, hour] = [1000, 3_600_000];
const fromNow = (milliseconds) => new Date(Date.now() + milliseconds).toISOString();

// The page's clock is three hours slow. It runs, and a test can put it forward.
async function open(t, server, user, fields = {}) {
  const lab = await Lab.open(t, server.url, {}, inOslo);
  await lab.page.clock.install({ time: Date.now() - 3 * hour });
  await become(lab, server, user, fields);
  return lab;
}

async function become(lab, server, user, fields = {}) {
  await lab.page.goto("about:blank");
  await lab.page.goto(`${server.url}#${new URLSearchParams({ view: "course", token: user.token, ...fields })}`);
}

// Nobody touches the page, and only time passes.
function comesBySelf(lab, locator) {
  return eventually(async () => {
    if (await locator.first().isVisible()) return true;
    await lab.page.clock.fastForward(30 * second);
    return locator.first().waitFor({ timeout: second }).then(() => true, () => false);
  });
}

const region = (lab, name) => lab.page.getByRole("region", { name, exact: true });
const submitIn = (card) => card.getByRole("button", { name: "Submit" });
const buttons = (lab) => lab.page.locator("main button").allTextContents();

async function answer(lab, part, text) {
  await lab.field(`Answer to ${part}`).fill(text);
  await submitIn(region(lab, part)).click();
  return region(lab, part);
}

test("terms are set in the instructor's zone, and the student's page opens, warns and closes by the server's clock", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "Åda <b>")];
  const stored = async () => (await emmy.call("GetAssignment", { assignmentId: "toss" })).assignment;
  const lab = await open(t, server, emmy, { tab: "write" });
  await lab.field("Assignment text").fill(toss);
  await lab.field("Take late answers").check();
  const fields = { Id: "toss", Opens: "2099-01-15T09:00", Due: "2099-06-15T17:00", "Penalty in %": "25", "Hours late at most": "48" };
  for (const [label, value] of Object.entries(fields)) await lab.field(label).fill(value);
  await lab.field("Withhold until it closes").selectOption("scores and feedback");
  await lab.sees("Europe/Oslo time");
  await lab.click("Publish");
  await lab.sees("Students cannot see this until 15 Jan 2099, 09:00 CET.");
  await lab.sees("lose 25% of their points for each day begun, and are taken until 17 Jun 2099, 17:00 CEST.");
  const { openTime, dueTime, lateRule, withholding } = await stored();
  assert.deepEqual(
    [openTime, dueTime, lateRule, withholding],
    ["2099-01-15T08:00:00Z", "2099-06-15T15:00:59Z", { penalty: 0.25, period: "86400s", limit: "172800s" }, "WITHHOLDING_SCORES"],
  );
  await lab.click("Edit");
  for (const [label, value] of Object.entries(fields)) assert.equal(await lab.field(label).inputValue(), value);

  await become(lab, server, ada, { assignment: "toss" });
  await lab.page.getByRole("banner").getByText("Åda <b> (student) · mechanics").waitFor();
  await lab.sees("has no assignment");
  await emmy.publish({ alwaysOpen: true, dueTime: fromNow(-25 * hour) });
  await comesBySelf(lab, lab.page.getByText("it loses 50%, and earns at most 1.5 of 3 points"));
  const card = await answer(lab, "motion", right.motion);
  await card.getByText("Its result is withheld").first().waitFor();
  await card.getByText("1 attempt so far").waitFor();
  assert.doesNotMatch(await lab.page.locator("main").textContent(), /Correct|Not readable|of 10 points/);

  // From here on the page's clock only runs, and its next usual fetch is 20 s away or more.
  await emmy.publish({ dueTime: fromNow(3 * second - 48 * hour) });
  await lab.page.reload();
  await card.getByText(/This assignment closed on .* CES?T/).waitFor({ timeout: 19 * second });
  assert.ok(await submitIn(card).isDisabled());
  await card.getByText("1 attempt so far").click();
  await card.getByText("It was late, and loses 50%, so it counts as 1.5 points").waitFor();
});

test("a regrade leaves one verdict; a flag reaches an assistant, who marks it and is offered nothing more", async (t) => {
  const storage = await newStorage(t);
  const server = Object.assign(await Server.start(t, [...storage.flags, "--user-upload-bytes", "1MiB"]), storage);
  const [emmy, tom, ada] = await Promise.all([["emmy", "instructor"], ["tom", "assistant"], ["ada"]].map((who) => User.named(server, ...who)));
  await emmy.publish({ attemptLimit: 1 }, toss.replace("answer: y,", "answer: -y,"));
  const lab = await open(t, server, ada, { assignment: "toss", student: "bob" });
  await lab.sees("Up to 1 MiB");
  await lab.field("File for table").setInputFiles({ name: "big.csv", mimeType: "text/csv", buffer: Buffer.alloc(2 << 20) });
  await lab.sees("larger than the 1 MiB that the server takes");
  const height = await answer(lab, "height", String((await ada.speed()) - 5));
  await height.getByText("You have used all your attempts at this part.").waitFor();
  await emmy.publish();
  await emmy.call("RegradeAssignment", { assignmentId: "toss" });
  await comesBySelf(lab, height.getByText("✓ Correct"));
  assert.deepEqual([...new Set(await height.locator(".feedback > b").allTextContents())], ["✓ Correct: 1 of 1 point"]);

  const motion = await answer(lab, "motion", "y'' = g");
  await motion.getByText("1 attempt so far").click();
  await motion.getByRole("button", { name: "Flag for review" }).click();
  await lab.field("Why should a person look at it?").fill("<img src=x> my y points `down`");
  await lab.click("Send the flag");
  await lab.sees("You have flagged an answer");

  await become(lab, server, tom);
  await lab.sees("<img src=x> my y points `down`");
  assert.deepEqual(await buttons(lab), ["A toss", "Class list", "CSV", "CSV for Canvas", "CSV for Moodle", "ada: toss, motion"]);
  await lab.click("ada: toss, motion");
  await motion.getByText("<img src=x> my y points").waitFor();
  for (const points of ["2", "2.5"]) {
    await lab.field("Points for motion").fill(points);
    await lab.field("Comment on motion").fill("<i>Fair</i> enough");
    await motion.getByRole("button", { name: "Save the mark" }).click();
    await motion.getByText(`tom gave ${points}`, { exact: true }).waitFor();
  }
  await motion.getByText("since replaced").waitFor();
  assert.doesNotMatch((await buttons(lab)).join(), /Edit|Delete|extension/);
  await lab.click("Back to the class");
  await lab.page.getByRole("row", { name: "ada – ✎ 2.5 1 – 3.5" }).waitFor();
  assert.doesNotMatch((await buttons(lab)).join(), /Regrade|ada: /);
  await (await User.named(server, "bob")).submit("motion");
  await comesBySelf(lab, lab.page.getByRole("row", { name: "bob – 3 – – 3" }));

  await become(lab, server, emmy, { assignment: "toss", student: "ada" });
  await lab.sees("tom gave 2.5");
  await become(lab, server, ada, { assignment: "toss" });
  for (const text of ["Marked by hand: 2.5 of 3 points", "<i>Fair</i> enough", "3.5 of 10 points in all"]) await lab.sees(text);
});

test("a class list of 3,000 is previewed and imported, and one who has not begun gets an extension", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "s7")];
  await emmy.publish({ dueTime: "2099-06-15T12:00:00Z" });
  await ada.submit("motion");
  const rows = Array.from({ length: 3000 }, (_, i) => `s${i},${i === 2999 ? "Zoë <b>Müller</b>" : `Student ${i}`},s${i}@example.edu\n`);
  const lab = await open(t, server, emmy);
  await lab.click("Class list");
  await lab.field("From a file").setInputFiles({ name: "roll.csv", mimeType: "text/csv", buffer: Buffer.from(`Username,Name,Email\n${rows.join("")}`) });
  await lab.sees("roll.csv would add 2999 students; 1 already in the course, 0 left out.");
  assert.equal((await emmy.call("ListStudents")).students.length, 1);
  await lab.click("Import the list");
  await lab.sees("3000 students");

  await become(lab, server, emmy, { assignment: "toss", tab: "scores" });
  await lab.field("Show").selectOption("not begun (2999)");
  await lab.click("Next");
  await lab.sees("101–200 of 2999");
  assert.equal(await lab.page.locator("tbody tr").count(), 100);
  for (const [platform, layout] of [["Canvas", "GRADEBOOK_LAYOUT_CANVAS"], ["Moodle", "GRADEBOOK_LAYOUT_MOODLE"]]) {
    const [download] = await Promise.all([lab.page.waitForEvent("download"), lab.click(`CSV for ${platform}`)]);
    assert.equal(fs.readFileSync(await download.path(), "utf8"), await emmy.gradebook({ assignmentId: "toss", layout, pageSize: 1000 }));
  }
  await lab.field("Find a student").fill("muller");
  await lab.click("Zoë <b>Müller</b>");
  await lab.sees("has not begun");
  await lab.field("Due later, at").fill("2099-07-01T12:00");
  await lab.click("Give the extension");
  await lab.sees("Saved: due 1 Jul 2099, 12:00 CEST");
  assert.equal((await emmy.call("GetAssignment", { assignmentId: "toss", student: "s2999" })).standing.dueTime, "2099-07-01T10:00:59Z");
  await lab.page.setViewportSize({ width: 360, height: 740 });
  assert.deepEqual(await lab.page.locator("html, main").evaluateAll((all) => all.map((each) => each.scrollWidth <= 360)), [true, true]);
  await lab.click("Back to the class");
  assert.equal(await lab.field("Find a student").inputValue(), "muller");

  const platform = await Platform.start(t, "Canvas", server);
  platform.members.list = [{ sub: "lise", name: "Lise Meitner" }];
  await become(lab, server, await platform.launch(server, "prof"), { tab: "class" });
  await lab.click("From the platform");
  await lab.sees("The platform's list would add 1 student");
  await lab.click("Import the list");
  await lab.sees("Lise Meitner");
});

test("an assignment is deleted after two questions, restored, and copied to next year's course", async (t) => {
  const server = await newCampus(t);
  const [emmy, later, ada] = await Promise.all([["emmy", "instructor"], ["emmy", "instructor", "next-year"], ["ada"]].map((who) => User.named(server, ...who)));
  await emmy.publish({ dueTime: "2099-01-15T16:00:59Z" });
  await ada.submit("motion");
  const lab = await open(t, server, emmy, { assignment: "toss" });
  await lab.click("Delete…");
  await lab.click("Delete it");
  await lab.sees("Students have worked on “A toss”");
  assert.equal((await ada.attempts()).length, 1);
  await lab.click("Delete it with their work");
  await lab.sees("“A toss” has been deleted.");
  await assert.rejects(ada.attempts(), { code: "not_found" });
  await lab.click("Undo");
  await region(lab, "Assignments").getByText("A toss").waitFor();
  assert.equal((await ada.attempts()).length, 1);

  await become(lab, server, later);
  await lab.click("From another course");
  await lab.field("From").selectOption("mechanics (1 assignment)");
  await lab.field("Move the times").selectOption("by a number of days");
  await lab.field("Days").fill("182");
  await lab.click("Copy the assignments");
  await lab.sees("Copied 1 assignment: toss.");
  await lab.click("All assignments");
  await lab.sees("due 16 Jul 2099, 17:00 CEST");
  await lab.click("Gallery");
  await lab.sees("emmy (instructor) · next-year");

  execFileSync(program, ["course", "archive", "mechanics", ...server.flags], { env, stdio: "pipe" });
  await become(lab, server, emmy, { assignment: "toss" });
  await region(lab, "motion").getByText("This course is archived, so it takes no more answers.").waitFor();
  assert.doesNotMatch((await buttons(lab)).join(), /Edit|Delete/);
});
