// A whole term on each platform, in Chromium: from the tool's registration to next year's course.

import assert from "node:assert/strict";
import test from "node:test";
import { Lab, launch } from "./browser.mjs";
import { engines, newCampus, right, toss } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { invite, modes, Platform } from "./platform.mjs";
import { eventually, patience } from "./server.mjs";

const day = 86_400_000;
// For a field of a browser whose zone is UTC.
const inDays = (days) => new Date(Date.now() + days * day).toISOString().slice(0, 16);
const region = (lab, name) => lab.page.getByRole("region", { name, exact: true });

async function newPage(t) {
  const browser = await launch(["--test-third-party-cookie-phaseout"]);
  const context = await browser.newContext({ viewport: { width: 1300, height: 1000 }, reducedMotion: "reduce", timezoneId: "UTC" });
  context.setDefaultTimeout(patience);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  cleanUp(t, async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

async function answer(lab, part) {
  await lab.field(`Answer to ${part}`).fill(right[part]);
  await region(lab, part).getByRole("button", { name: "Submit" }).click();
}

async function openAtOnce(lab) {
  await lab.click("Edit");
  await lab.field("Opens").fill(inDays(-1));
  await lab.click("Publish");
  await lab.page.getByRole("button", { name: "Scores and mistakes", pressed: true }).waitFor();
}

for (const [i, mode] of modes.entries()) {
  test(`${mode}: a sheet is scheduled, answered, handed in late, marked, reviewed and copied`, async (t) => {
    const [server, page] = await Promise.all([newCampus(t, engines[i]), newPage(t)]);
    const platform = await Platform.start(t, mode, server, { registration: "none", links: [] });
    const visit = async (user, link) => {
      await page.goto(`${platform.origin}/course?user=${user}&link=${link}`);
      return Lab.within(await eventually(() => page.frame("tool")));
    };
    const gradebookShows = (user, grade, column = 0) => eventually(() => platform.gradeOf(user, column) === grade);

    // The administrator pastes one address.
    await page.goto(`${platform.origin}/setup/page?${new URLSearchParams({ address: await invite(server) })}`);
    await page.getByText("The tool is waiting to be turned on").waitFor();

    // The sheet is scheduled, and stays unseen.
    let lab = await visit("prof", "pick");
    await lab.click("New assignment");
    await lab.field("Assignment text").fill(toss);
    await lab.field("Take late answers").check();
    for (const [label, value] of Object.entries({ Id: "toss", Opens: inDays(2), Due: inDays(9), "Penalty in %": "25" })) await lab.field(label).fill(value);
    await lab.click("Publish");
    await lab.sees("Students cannot see this until");
    await lab.click("Link to this assignment");
    await eventually(() => platform.links[0]);
    lab = await visit("ada", 0);
    await lab.sees("has no assignment");
    assert.doesNotMatch(await lab.page.locator("body").textContent(), /A toss|Write L/);

    // It opens, and is answered.
    await openAtOnce(await visit("prof", 0));
    lab = await visit("ada", 0);
    await answer(lab, "motion");
    await lab.sees("3 of 10 points in all");
    await gradebookShows("ada", "3/10");

    // In place of a week's wait, the due time comes to the present. A late answer loses a quarter.
    const prof = await platform.launch(server, "prof");
    await prof.publish({ dueTime: new Date().toISOString() });
    lab = await visit("ada", 0);
    await lab.sees("it loses 25%, and earns at most 1.5 of 2 points");
    await answer(lab, "lagrangian");
    await lab.sees("4.5 of 10 points in all");
    await gradebookShows("ada", "4.5/10");

    // A part that was done on paper is marked by hand.
    lab = await visit("prof", 0);
    await lab.click("Scores and mistakes");
    await lab.click("Name of ada");
    await lab.field("Points for table").fill("2.5");
    await lab.field("Comment on table").fill("Handed in on paper");
    await region(lab, "table").getByRole("button", { name: "Save the mark" }).click();
    await gradebookShows("ada", "7/10");
    if (platform.isCanvas) assert.equal(platform.submissions.get("0 ada").attempts, 2);

    // The gradebook leads to that student's work.
    lab = await visit("prof", "0/ada");
    for (const text of ["Name of ada", "Name of prof gave 2.5", "Handed in on paper", "It was late, and loses 25%"]) await lab.page.getByText(text).first().waitFor({ state: "attached" });

    // Next year's course has the sheet, scheduled anew, with none of the work and a column of its own.
    platform.copyCourse("course-2");
    lab = await visit("prof", 1);
    await lab.sees("Students cannot see this until");
    await openAtOnce(lab);
    lab = await visit("ada", 1);
    await lab.sees("0 of 10 points in all");
    await answer(lab, "lagrangian");
    await gradebookShows("ada", "2/10", 1);
    assert.equal(platform.gradeOf("ada"), "7/10");
    assert.deepEqual([platform.posts.filter(({ status }) => status !== 200), platform.columnRequests], [[], 0]);
    assert.doesNotMatch(server.log, /launch_refused|score_not_sent|"level":"error"/);
  });
}
