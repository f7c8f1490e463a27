// axe-core finds no serious or critical fault in any view, at rest or with an error. The lab has only one scheme of colours.

import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import { Lab } from "./browser.mjs";
import { newCampus, User } from "./campus.mjs";
import { measurements, model, sheet } from "./own_model.mjs";
import { Server } from "./server.mjs";

const phone = { width: 360, height: 740 };

// Gathers the faults of one page after another, so that a failure names them all.
class Audit {
  faults = [];

  constructor(lab) {
    this.page = lab.page;
  }

  async check(state) {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    const violations = await this.page.evaluate(async () => {
      // Boxes are measured in the frame after their text, or its font, has come.
      const frames = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      await frames();
      await document.fonts.ready;
      await frames();
      // A colour counts as it is once it has stopped changing.
      for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
      return (await window.axe.run({ resultTypes: ["violations"], preload: false })).violations;
    });
    for (const { id, nodes } of violations.filter(({ impact }) => ["serious", "critical"].includes(impact))) {
      this.faults.push(...nodes.map(({ target, failureSummary }) => `${state}: ${id} at ${target}: ${failureSummary}`));
    }
    // axe cannot judge text that lies over other text, and a rule of style from another view can put it there.
    const strays = await this.page.locator("main p").evaluateAll((all) => all.filter((each) => each.offsetParent === document.body && getComputedStyle(each).position === "absolute").map((each) => each.textContent));
    this.faults.push(...strays.map((text) => `${state}: out of its place: ${text}`));
  }

  async checkOnPhone(state) {
    const usual = this.page.viewportSize();
    await this.page.setViewportSize(phone);
    await this.check(`${state}, on a phone`);
    await this.page.setViewportSize(usual);
  }
}

const shown = (lab, selector) => lab.page.locator(selector).first().waitFor();

test("the views of a model", async (t) => {
  const text = model.replace("stretched.", `stretched.${" It swings to and fro.".repeat(50)}`);
  const lab = await Lab.open(t, (await Server.start(t)).url, { text, versus: "nearby", starts: 8, crossings: 100, points: 16 }, { colorScheme: "dark" });
  const audit = new Audit(lab);
  await lab.sees("Runs for");
  await audit.check("run");
  const descriptionOf = (name) => lab.page.getByRole("img", { name }).getAttribute("aria-description");
  assert.match(await descriptionOf("x against t"), /^x \(cm\) goes from .*t \(s\) goes from 0 to 4\.$/);
  // k (x² + 2 y²) / 2 + b x² y² = 0.03075 J.
  assert.match(await descriptionOf("Bars of"), /Kinetic T: 0 J\. Potential V: 0\.030[78] J/);
  await audit.checkOnPhone("run");
  await lab.click("Projector");
  await audit.check("projector");
  await lab.click("Projector");
  await lab.enter("k, with its unit", "4 parsnips");
  await shown(lab, "[role=alert]");
  await audit.check("run with an error");
  await lab.enter("k, with its unit", "");

  await lab.click("Section");
  await lab.sees("crossings from 8 starts");
  await audit.check("section");
  await lab.click("Sweep");
  await lab.sees("256 of 256 runs");
  await audit.check("sweep");

  await lab.click("Fit");
  await lab.sees("Choose a table first.");
  await audit.check("fit without a table");
  await lab.field("Tables of measurements").setInputFiles({ name: "swings.csv", mimeType: "text/csv", buffer: Buffer.from(measurements) });
  for (const name of ["k", "x"]) await lab.field(`${name} is free`).check();
  await lab.click("Fit the model");
  await lab.field("Fitted values").waitFor();
  await audit.check("fit");

  await lab.click("Model");
  await lab.page.getByText("Hamilton's equations").click();
  await lab.field("Model text").click();
  await audit.check("editor and equations");
  await lab.field("Model text").fill(`# A slip.\n${model.replace("b*x^2", "zz*x^2")}`);
  await shown(lab, ".cm-lintRange-error");
  await audit.check("editor with an error");
  await audit.checkOnPhone("editor with an error");

  await lab.click("Gallery");
  await shown(lab, ".models a");
  await audit.check("gallery");
  assert.deepEqual(audit.faults, []);

  // The audit can fail.
  await lab.page.evaluate(() => document.querySelector("main").replaceChildren(document.createElement("button")));
  await audit.check("spoilt");
  assert.match(audit.faults.join(), /button-name/);
});

test("the pages of a course", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "ada")];
  await emmy.publish({ dueTime: "2099-01-01T00:00:00Z" }, sheet);
  const lab = await Lab.open(t, server.url, { view: "course" });
  const audit = new Audit(lab);
  const part = (name) => lab.page.getByRole("region", { name, exact: true });
  const pressIn = (name, button) => part(name).getByRole("button", { name: button }).click();
  await lab.sees("Please sign in.");
  await audit.check("signing in");

  await lab.page.goto(`${server.url}#view=course&token=${ada.token}`);
  await lab.sees("A bent spring");
  await audit.check("a student's list");
  await lab.click("A bent spring");
  await lab.field("Answer to motion").fill(`m x'' = ${"k x + b x y^2 + ".repeat(9)}k y\ny'' = 0`);
  await pressIn("motion", "Submit");
  await lab.page.getByText("1 attempt so far").click();
  await pressIn("motion", "Flag for review");
  await lab.field("Why should a person look at it?").fill("It is right.");
  await lab.field("Answer to height").fill("5 +");
  await shown(lab, ".reading .fault");
  await audit.checkOnPhone("a student's sheet");
  await lab.click("Send the flag");
  await lab.sees("You have flagged an answer");
  await pressIn("energy", "Maths keyboard");
  await shown(lab, ".ML__keyboard .is-visible");
  await audit.check("a student's sheet, with the maths keyboard");

  await lab.page.goto("about:blank");
  await lab.page.goto(`${server.url}#view=course&token=${emmy.token}`);
  await lab.sees("ada: toss, motion");
  await audit.check("the staff's list");
  const pages = [
    [["Class list"], ".scroller table"],
    [["All assignments", "From another course"], ".copy"],
    [["All assignments", "From the bank"], ".bank h3"],
    [["All assignments", "A bent spring", "Scores and mistakes"], ".attempt"],
    [["ada"], ".marking"],
    [["Edit", "Preview", "Delete…"], ".sheet"],
  ];
  for (const [buttons, landmark] of pages) {
    for (const name of buttons) await lab.click(name);
    await shown(lab, landmark);
    await audit.check(buttons.join(", "));
  }
  assert.deepEqual(audit.faults, []);
});
