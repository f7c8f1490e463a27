// Sections and sweeps that a student can take at face value.

import assert from "node:assert/strict";
import test from "node:test";
import { Lab } from "./browser.mjs";
import { model } from "./own_model.mjs";
import { eventually, Server } from "./server.mjs";

const roundOff = [204, 121, 167];
const open = async (t, fields) => Lab.open(t, (await Server.start(t)).url, fields);
const readout = (lab) => lab.page.locator(".readout").textContent();
const holds = (field, text) => eventually(async () => (await field.inputValue()) === text);

async function table(lab) {
  const [names, ...rows] = (await lab.csv()).trim().split(/\r?\n/).map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]])));
}

test("the default section has one direction and wrapped angles, and the direction can be chosen", async (t) => {
  const lab = await open(t, { view: "section", model: "double-pendulum", starts: "8", crossings: "100" });
  await lab.sees("800 crossings from 8 starts");
  await holds(lab.field("Surface"), "theta2 = 0");
  await lab.paints("θ₁ (deg)");
  const rising = await table(lab);
  assert.ok(rising.every((row) => Math.abs(row.theta1) <= Math.PI && Math.abs(row.theta2) < 1e-9 && row["theta2'"] > 0));
  await lab.field("Take").selectOption("falling");
  await eventually(async () => (await table(lab)).every((row) => row["theta2'"] < 0));
  await lab.field("Take").selectOption("both");
  await eventually(async () => new Set((await table(lab)).map((row) => Math.sign(row["theta2'"]))).size === 2);
});

test("a driven model's section is stroboscopic, with the drive's period or another", async (t) => {
  const lab = await open(t, { view: "section", model: "damped-driven-pendulum", starts: "1", crossings: "100" });
  await lab.sees("100 crossings from 1 starts, one every 3.14 s");
  await holds(lab.field("Period"), "3.1416 s");
  assert.ok((await table(lab)).every((row, i) => Math.abs(row.t - (i + 1) * Math.PI) < 1e-9));
  await lab.enter("Period", "4*pi/Omega");
  await lab.sees("one every 6.28 s");
  await lab.field("Take").selectOption("rising");
  await holds(lab.field("Surface"), "theta = 0");
});

test("the integrable swinging machine has exponents of zero, and a double pendulum's chaos shows", async (t) => {
  const lab = await open(t, { view: "sweep", colour: "lyapunov", across: "theta", across_from: "60 deg", across_to: "120 deg", up: "-", points: "2" });
  await lab.sees("16 of 16 runs");
  assert.ok((await table(lab)).every((row) => row.lyapunov === "0" && row.lyapunov_uncertainty > 0 && row.end_time === "100"));
  await lab.page.getByRole("application").hover();
  assert.match(await readout(lab), /^θ = \d+ deg: .* 0 ± 0\.\d+, which cannot be told from zero/);

  await lab.page.evaluate(() => (location.hash = "view=sweep&model=double-pendulum&points=3"));
  await lab.sees("9 of 9 runs");
  for (const row of await table(lab)) {
    if (row.theta1 < 0.5) assert.equal(row.lyapunov, "0");
    if (row.theta1 > 2.5) assert.ok(row.lyapunov > 2 * row.lyapunov_uncertainty && row.lyapunov > 0.5, row.lyapunov);
  }
  await lab.enter("over", "2");
  await holds(lab.field("over"), "2 s");
  await eventually(async () => (await table(lab)).every((row) => row.end_time === "2"));
});

test("the swinging machine's default map has chaos beside the zeros at M = 3 m", async (t) => {
  const lab = await open(t, { view: "sweep" });
  await lab.sees("2304 of 2304 runs");
  const rows = await table(lab);
  const integrable = rows.filter((row) => Math.abs(row.M - 3) < 1e-12);
  assert.equal(integrable.length, 48);
  assert.ok(integrable.every((row) => Number(row.lyapunov) === 0));
  assert.ok(rows.filter((row) => row.lyapunov > 2 * row.lyapunov_uncertainty).length > 100);
});

test("a sweep says why runs could not start, and gives an error once", async (t) => {
  const lab = await open(t, { view: "sweep", model: "pendulum-cartesian", across: "x", across_from: "2", across_to: "3", points: "2" });
  await lab.sees(/16 could not start; for one of them, .*constraint/);
  await Promise.all([lab.page.waitForEvent("requestfinished", (request) => request.url().endsWith("/Sweep")), lab.enter("g, with its unit", "3 kg")]);
  await lab.page.getByRole("alert").first().waitFor();
  await eventually(async () => !(await lab.page.locator(".progress").textContent()));
  await lab.page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  assert.equal(await lab.page.getByRole("alert").count(), 1);
});

test("a run's plot and its other value are in the sliders' units, and a link may give the step's", async (t) => {
  const lab = await open(t, { text: model, method: "rk4", step: "2 ms", versus: "value:" });
  await lab.paints("x (cm)");
  await lab.enter("Other value", "x=30");
  await lab.sees("x = 30 cm: Runs for 4 s");
  const plot = lab.page.getByRole("img", { name: "x against t" });
  await eventually(async () => /^x \(cm\) goes from −30(\.\d)? to 30(\.\d)?\./.test(await plot.getAttribute("aria-description")));
  assert.equal(await lab.page.getByRole("alert").count(), 0);
});

test("final values that round-off has decided are marked", async (t) => {
  const lab = await open(t, { view: "sweep", model: "double-pendulum", colour: "final:theta2", points: "2", set: "duration=60" });
  await lab.sees("decided by round-off in 2 runs");
  const plot = lab.page.getByRole("application");
  const { x, y } = await lab.shows(plot, roundOff);
  await lab.page.mouse.move(x, y);
  assert.match(await readout(lab), /θ₁ = 170 deg: .*round-off has decided it/);
  assert.deepEqual((await table(lab)).map((row) => row.round_off), ["", "decided", "", "decided"]);
  await lab.field("Show").selectOption("final:energy");
  await eventually(async () => (await lab.patch(plot, roundOff)).count === 0);
});

test("a sweep's numbers are in the units of the sliders, and those of a link stay in SI", async (t) => {
  const lab = await open(t, { view: "sweep", model: "pendulum", across: "theta", across_from: "0.5", across_to: "1", up: "-", points: "2" });
  await lab.sees("16 of 16 runs");
  await holds(lab.field("from"), "28.648 deg");
  await lab.paints("θ (deg)");
  await lab.paints("final θ (deg)");
  assert.equal((await table(lab))[0].theta, "0.5");
  await lab.enter("to", "90");
  await holds(lab.field("to"), "90 deg");
  await eventually(async () => Math.abs((await table(lab)).at(-1).theta - Math.PI / 2) < 1e-12);

  await lab.click("Run");
  await lab.field("Method").selectOption("rk4");
  await holds(lab.field("Step"), "0.01 s");
  const coarse = await lab.csv();
  await lab.enter("Step", "2 ms");
  await eventually(async () => (await lab.csv()) !== coarse);
  assert.equal(await lab.page.getByRole("alert").count(), 0);
});
