// The editors' help, files and faults; units that touch their number; comparing presets; and faulty links.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { Lab } from "./browser.mjs";
import { newCampus, User } from "./campus.mjs";
import { eventually, Server } from "./server.mjs";

const text = `title: A bob
parameters:
  m: 100g
  length: 2 m
  g: 9.81 m/s^2
coordinates: [theta]
particles:
  bob: {mass: m, position: [length*sin(theta), -length*cos(theta)]}
gravity: [0, -g]
initial: {theta: 20 deg}
duration: 2 s
presets:
  short: {length: 1 m, duration: 3 s}
  wide: {theta: 60 deg, duration: 5 s}
`;

const linkOf = (lab) => new URLSearchParams(new URL(lab.page.url()).hash.slice(1));
const alerts = (lab, pattern) => lab.page.getByRole("alert").filter({ hasText: pattern }).waitFor();

// Puts the cursor at the `|` of `marked`, and waits for Ctrl+Space to offer `wanted`. Returns all that is offered.
async function offers(lab, label, marked, wanted) {
  await lab.field(label).fill(marked.replace("|", ""));
  await lab.field(label).press("Control+End");
  for (let left = marked.split("|")[1].length; left > 0; left--) await lab.page.keyboard.press("ArrowLeft");
  await lab.page.keyboard.press("Control+Space");
  const labels = await eventually(async () => {
    const shown = await lab.page.locator(".cm-completionLabel").allTextContents();
    return shown.includes(wanted) && shown;
  });
  return labels;
}

async function hoverOver(lab, line, word) {
  const { x, y } = await lab.page.locator(".cm-line", { hasText: line }).first().evaluate((element, wanted) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(wanted));
    const [range, at] = [document.createRange(), walker.currentNode.data.indexOf(wanted)];
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + wanted.length);
    const box = range.getBoundingClientRect();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, word);
  await lab.page.mouse.move(x, y, { steps: 2 });
}

test("the editor explains and completes, marks slips, keeps the preset, and opens and saves files", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "edit", text, preset: "wide", set: "m=1 kg" });
  await lab.sees("Runs for 5 s");
  await hoverOver(lab, "gravity", "gravity");
  await lab.sees("A uniform field that acts on particles");
  await hoverOver(lab, "bob: {", "length");
  await lab.sees("A parameter: 2 m");

  await lab.field("Model text").fill(text.replace("5 s", "4 s"));
  await lab.sees("Runs for 4 s");
  await eventually(() => linkOf(lab).get("text").includes("4 s"));
  assert.deepEqual([linkOf(lab).get("preset"), linkOf(lab).get("set")], ["wide", "m=1 kg"]);
  await lab.field("Model text").fill(text.replace("wide", "broad").replace("100g", "200g"));
  await lab.sees("Runs for 2 s");
  await eventually(() => !linkOf(lab).has("preset") && !linkOf(lab).has("set"));

  const at = (ending, wanted) => offers(lab, "Model text", text + ending, wanted);
  assert.ok(!(await at("|", "potential")).includes("gravity"));
  assert.ok((await at("potential: m*|", "theta'")).includes("sqrt"));
  await at("  fast: {|}", "theta'");
  await at("drawing:\n  arm:\n    kind: |", "spring");
  await at("drawing:\n  arm: {kind: rod, through: [[0, 0], |", "bob");
  assert.deepEqual(await at("drawing:\n  arm:\n    kind: pulley\n    |", "radius"), ["angle", "at", "label", "radius"]);
  await lab.field("Model text").fill(text);
  await lab.page.keyboard.type("poten");
  await lab.sees("The potential energy");
  await lab.page.getByRole("option", { name: "potential" }).click();
  await lab.holds("Model text", `${text}potential: `);

  for (const [right, wrong, message, marked] of [
    ["parameters:", "parameters", /Line 2, .*a colon is missing/, "parameters"],
    ["  length:", "   length:", /Line 4, .*indentation/, "length"],
    ["[theta]", "[theta", /Line 6, .*not closed/, "["],
    ["A bob", '"A bob', /Line 1, .*quote is not closed/, '"'],
    ["  g:", "\tg:", /Line 5, .*tabs/, "\t"],
  ]) {
    await lab.field("Model text").fill(text.replace(right, wrong));
    await alerts(lab, message);
    await eventually(async () => (await lab.page.locator(".cm-lintRange-error").allTextContents()).join("") === marked);
  }

  const open = (name, contents) => lab.field("File to open").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
  await open("photo.png", [0x89, 0, 1]);
  await alerts(lab, /photo.png is not plain text/);
  await open("mine.yaml", text.replaceAll("\n", "\r\n"));
  await lab.holds("Model text", text);
  const [download] = await Promise.all([lab.page.waitForEvent("download"), lab.click("Save")]);
  assert.deepEqual([download.suggestedFilename(), fs.readFileSync(await download.path(), "utf8")], ["mine.yaml", text]);
});

test("250g is a mass, a compared preset runs as it is, and a link's faults are named", async (t) => {
  const { url } = await Server.start(t);
  const lab = await Lab.open(t, url, { text, preset: "short", set: "g=0 m/s^2", versus: "preset:wide" });
  const outcomes = lab.page.locator(".outcomes li");
  await outcomes.filter({ hasText: "as set: Runs for 3 s" }).waitFor();
  await outcomes.filter({ hasText: "wide: Runs for 5 s" }).waitFor();
  const [download] = await Promise.all([lab.page.waitForEvent("download"), outcomes.last().getByRole("button", { name: "CSV" }).click()]);
  const [names, first] = fs.readFileSync(await download.path(), "utf8").split(/\r?\n/).map((row) => row.split(","));
  assert.ok(Math.abs(Number(first[names.indexOf("energy")]) + 0.1 * 9.81 * 2 * Math.cos(Math.PI / 3)) < 1e-12, `${names} are ${first}`);

  await lab.enter("m, with its unit", "250*g");
  await alerts(lab, /write 250 g for the unit/);
  await lab.enter("m, with its unit", "250g");
  await lab.page.getByRole("alert").waitFor({ state: "detached" });
  assert.equal(await lab.field("m").inputValue(), "250");

  for (const [link, message] of [
    ["colr=red", /colr, which the lab does not know/],
    ["method=leapfrog", /method=leapfrog cannot be used: it may be auto, glrk4/],
    ["y=phi", /y=phi cannot be used: it may be t, theta/],
    ["versus=preset:gone", /versus=preset:gone cannot be used/],
    ["speed=fast", /speed=fast cannot be used: it must be a number/],
    ["set=zeta=1", /zeta is not a parameter/],
    ["view=plot", /view=plot cannot be used/],
  ]) {
    await lab.page.goto(`${url}#model=pendulum&${link}`);
    await alerts(lab, message);
  }
  await lab.click("Dismiss");
  await lab.page.getByRole("alert").waitFor({ state: "detached" });
});

test("the editor of sheets has the same help, with each problem's own names", async (t) => {
  const server = await newCampus(t);
  const { token } = await User.named(server, "emmy", "instructor");
  const lab = await Lab.open(t, server.url, { token, view: "course", tab: "write" });
  const sheet = "problems:\n  loop:\n    parameters: {height: 1 m}\n    parts: {v: {kind: number, answer: height}}\n  swing:\n    model: pendulum\n    parts:\n      period:\n";
  const at = (ending, wanted) => offers(lab, "Assignment text", sheet + ending, wanted);
  await at("        kind: |", "trajectory");
  assert.ok(!(await at("        kind: number\n        |", "tolerance")).includes("options"));
  assert.ok(!(await at("        answer: 2*|", "theta")).includes("height"));
  await offers(lab, "Assignment text", "model: double-p|", "double-pendulum");
  await lab.field("Assignment text").fill(sheet.replace("1 m}", "1 m"));
  await lab.sees(/Line 3, column 17: .*not closed/);
  assert.equal(await lab.page.locator(".cm-lintRange-error").textContent(), "{");
});
