// The run view with constraints, driven supports, small screens and its CSV.

import assert from "node:assert/strict";
import test from "node:test";
import { blue, Lab } from "./browser.mjs";
import { eventually, Server } from "./server.mjs";

const number = async (lab, name) => parseFloat(await lab.field(`${name}, with its unit`).inputValue());
const near = (value, wanted, tolerance = 1e-4) => Math.abs(value - wanted) < tolerance;

async function table(lab) {
  const [names, ...rows] = (await lab.csv()).trim().split("\n").map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, Number(row[i])])));
}

async function go(lab, url, model, outcome) {
  await lab.page.goto(`${url}#model=${model}`);
  await lab.page.reload();
  await lab.sees(outcome);
}

test("the start follows a slider or a drag along the constraints, and keeps its speeds", async (t) => {
  const { url } = await Server.start(t);
  const lab = await Lab.open(t, url, { model: "pendulum-cartesian" });
  await lab.sees("Runs for 5 s");
  await lab.field("x").fill("0.48");
  await eventually(async () => near(await number(lab, "y"), 0.64));
  await lab.sees("y followed");
  await lab.field("x").fill("-2");
  await lab.sees("The constraints let x go no further.");
  assert.ok(near(await number(lab, "x"), -0.8));
  await lab.field("x").fill("-0.64");
  await eventually(async () => near(await number(lab, "y"), 0.48));
  await lab.enter("x', with its unit", "3");
  await eventually(async () => near(await number(lab, "y'"), 4));
  await lab.field("Compare with").selectOption("value:");
  await lab.enter("Other value", "x = -0.3 m");
  await lab.sees("x = -0.3 m: Runs for 5 s");
  assert.equal(await lab.page.locator(".notice, .caution").count(), 0);

  await go(lab, url, "chaplygin-sleigh&trail=off", "Runs for 5 s");
  await lab.sees("Drag a body to set the start");
  const sleigh = await lab.shows(lab.stage, blue);
  await lab.page.mouse.move(sleigh.x, sleigh.y);
  await lab.page.mouse.down();
  await lab.page.mouse.move(sleigh.x - 10, sleigh.y - 70, { steps: 4 });
  await lab.page.mouse.up();
  await eventually(async () => Math.abs(await number(lab, "theta")) > 5);
  assert.ok(near(Math.hypot(await number(lab, "x'"), await number(lab, "y'")), 1));
  assert.equal(await number(lab, "theta'"), 0.5);
  assert.equal(await lab.page.locator(".hint").count(), 0);
});

test("the bars, the plot and the CSV have one energy, or name both", async (t) => {
  const { url } = await Server.start(t);
  const lab = await Lab.open(t, url, { model: "charge-in-magnetic-field" });
  await lab.paints("E = T + V");
  const charge = await table(lab);
  for (const row of charge) {
    assert.ok(near(row.kinetic_energy, 0.25 * (row["x'"] ** 2 + row["y'"] ** 2 + row["z'"] ** 2), 1e-11));
    assert.ok(near(row.potential_energy, -0.6 * row.y, 1e-11));
    assert.ok(row.estimated_error < 1e-6);
  }
  assert.ok(charge.at(-1).estimated_error > 0 && !("kinetic_plus_potential" in charge[0]));

  await go(lab, url, "bead-on-rotating-hoop&y=energy", "is not T + V");
  for (const text of ["T + V", "Jacobi's E", "Jacobi's energy E (J)"]) await lab.paints(text);
  for (const row of await table(lab)) assert.ok(near(row.kinetic_plus_potential - row.energy, 0.1 * (3 * Math.sin(row.theta)) ** 2, 1e-12));
  await lab.page.getByRole("combobox", { name: "Plot" }).selectOption("kinetic_energy");
  await lab.paints("kinetic energy (J)");
});

test("a phone keeps the picture and errors beside the sliders, and a projector has room for the drift", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "double-pendulum", versus: "nearby" });
  await lab.sees("as set: Runs for");
  const drift = lab.page.getByRole("img", { name: "relative drift" });
  for (const projecting of [false, true]) {
    if (projecting) await lab.click("Projector");
    for (const [width, height] of [[1024, 768], [1280, 720]]) {
      await lab.page.setViewportSize({ width, height });
      const [plot, picture] = [await drift.boundingBox(), await lab.stage.boundingBox()];
      assert.ok(plot.height > 200 && picture.height > 250, `${plot.height} and ${picture.height} of ${height}`);
      assert.equal(await lab.page.evaluate(() => document.documentElement.scrollHeight), height);
    }
  }
  await lab.click("Projector");

  for (const [width, height] of [[360, 740], [740, 360]]) {
    await lab.page.setViewportSize({ width, height });
    await lab.enter("theta2', with its unit", "3 kg");
    const [alert, box] = [lab.page.getByRole("alert"), lab.field("theta2', with its unit")];
    await alert.waitFor();
    await box.click();
    for (const each of [lab.stage, alert, box]) {
      const { y, height: own } = await each.boundingBox();
      assert.ok(y >= 0 && y + own <= height + 1, `${each} is at ${y} of ${height}`);
    }
    assert.equal(await lab.page.evaluate(() => document.documentElement.scrollWidth), width);
  }
});
