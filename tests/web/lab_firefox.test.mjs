// The lab's main paths in Firefox, with the keyboard alone, and with a model that is not in the catalogue.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { newCampus, User } from "./campus.mjs";
import { Firefox } from "./firefox.mjs";
import { measurements, model, sheet } from "./own_model.mjs";
import { eventually, scratch, Server } from "./server.mjs";

test("in Firefox", async (t) => {
  const { url } = await Server.start(t);
  const fox = await Firefox.start(t);
  const hasFocus = (selector) => eventually(() => fox.page.evaluate((wanted) => document.activeElement.matches(wanted), selector));

  await t.test("a card of the gallery leads to a run, which plays", async () => {
    await fox.open(url, { view: "gallery" });
    await fox.inks(".models");
    await fox.activate("Massive against massless string");
    await fox.sees(/Stops at.*Stops at/s, ".outcomes");
    await hasFocus("main");
    await fox.inks(".motion");
    await fox.press(" ");
    await eventually(async () => parseFloat(await fox.sees(/[\d.]+/, "[role=timer]")) > 0);
  });

  await t.test("a slip in the editor is announced and mended, and Tab leaves the editor", async () => {
    await fox.open(url, { view: "edit", text: model });
    await fox.sees(/\\ddot\{x\}/, ".equations annotation");
    await fox.tabTo("Model text");
    await fox.press("Control+End");
    await fox.page.keyboard.type("stop: {low: x < zz}");
    await fox.sees(/unknown name zz/, "[role=alert]");
    await fox.press("Control+End", "ArrowLeft", "Backspace", "Backspace", "0");
    await fox.sees(/Stops at 0\.3\d+ s: low/);
    await fox.tabTo("Equations");
    await fox.activate("Run");
    await fox.sees(/Stops at/, ".run-view");
  });

  await t.test("a value is typed, and the saved run obeys it", async () => {
    await fox.open(url, { text: model, set: "y=0" });
    await fox.write("k, with its unit", "1\n");
    await fox.write("Duration", "3 s\n");
    await fox.sees(/Runs for 3 s/);
    await fox.activate("CSV");
    const [names, ...rows] = (await fox.saved("model.csv")).trim().split("\n").map((line) => line.split(","));
    assert.ok(rows.length > 50);
    for (const row of rows) assert.ok(Math.abs(row[names.indexOf("x")] - 0.1 * Math.cos(2 * row[0])) < 1e-6, row.join());
  });

  for (const [view, fields, done] of [["section", { starts: 8, crossings: 100 }, /crossings from 8 starts/], ["sweep", { points: 16 }, /256 of 256 runs/]]) {
    await t.test(`a point of a ${view} is chosen and run`, async () => {
      await fox.open(url, { view, text: model, ...fields });
      await fox.sees(done);
      await fox.inks("[role=application]");
      await fox.tabTo(await fox.page.$eval("[role=application]", (plot) => plot.ariaLabel));
      await fox.press("ArrowRight");
      await fox.sees(/ = /, ".readout");
      await fox.press("Enter");
      await fox.sees(/Runs for 4 s/);
      await hasFocus("main");
    });
  }

  await t.test("a table is fitted", async () => {
    fs.writeFileSync(`${scratch}/swings.csv`, measurements);
    await fox.open(url, { view: "fit", text: model, set: "y=0" });
    await fox.tabTo("Tables of measurements");
    await (await fox.page.$("input[type=file]")).uploadFile(`${scratch}/swings.csv`);
    await fox.sees(/60 rows/);
    await fox.tabTo("k is free");
    await fox.press(" ");
    await fox.activate("Fit the model");
    const [, k] = await fox.sees(/([\d.]+) ± /, '[aria-label="Fitted values"]');
    assert.ok(Math.abs(k - 4.41) < 0.002, k);
    await fox.inks(".chart");
  });

  await t.test("a drawing in three dimensions is shown, with WebGL or without", async () => {
    await fox.open(url, { text: model.replace("position: [x, y]", "position: [x, y, x]") });
    await fox.sees(/Runs for 4 s/);
    await fox.inks(".motion");
  });

  await t.test("a student answers by typing and with the maths keyboard, and the instructor sees the score", async (t) => {
    const campus = await newCampus(t);
    const [emmy, ada] = [await User.named(campus, "emmy", "instructor"), await User.named(campus, "ada")];
    await emmy.publish({}, sheet);
    await fox.open(campus.url, { view: "course", token: ada.token });
    await fox.activate("A bent spring");
    await fox.write("Answer to motion", "m x'' = -k x - 2 b x y^2\nm y'' = -2 k y - 2 b x^2 y");
    await fox.sees(/\\ddot/, ".reading annotation");
    await fox.activate("Submit");
    await fox.sees(/✓ Correct/, "[aria-label=motion] [aria-live]");
    // The button was disabled meanwhile.
    await hasFocus("[aria-label=motion] button.primary");

    await fox.tabTo("Answer to energy");
    await fox.press("Tab", "Enter");
    await hasFocus("math-field");
    await fox.page.keyboard.type("0.5kx^2");
    await fox.sees(/k/, "[aria-label=energy] .reading annotation");
    for (let i = 0; i < 3 && (await fox.focused()) !== "Submit"; i++) await fox.press("Tab");
    assert.equal(await fox.focused(), "Submit");
    await fox.press("Enter");
    await fox.sees(/✓ Correct/, "[aria-label=energy] [aria-live]");

    await fox.open(campus.url, { view: "course", token: emmy.token, assignment: "toss" });
    await fox.activate("Scores and mistakes");
    await fox.sees(/^2$/, "tbody td:last-child");
  });
});
