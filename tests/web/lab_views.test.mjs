// The gallery, the editor, the section and the sweep.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { blue, Lab } from "./browser.mjs";
import { eventually, root, Server } from "./server.mjs";

const oscillator = "title: Spring\nparameters: {k: 4}\ncoordinates: [x]\nlagrangian: x'^2/2 - k*x^2/2\ninitial: {x: 1}\n";
const typeset = (lab) => lab.page.locator(".equations annotation").allTextContents();

test("the gallery has a picture of every model in the catalogue", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "gallery" });
  const cards = lab.page.locator(".models a");
  await cards.first().waitFor();
  assert.equal(await cards.count(), fs.readdirSync(`${root}/core/model/catalog`).length);
  for (const card of await cards.all()) {
    await card.scrollIntoViewIfNeeded();
    const isInked = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.filter(Boolean).length > 1000;
    await eventually(() => card.locator("canvas").evaluate(isInked));
  }
  await cards.filter({ hasText: "Kepler" }).click();
  await lab.sees("Runs for 20 s");
});

test("the editor typesets as one types, and marks a fault in its place", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "edit", model: "pendulum" });
  await lab.sees("coordinates");
  await eventually(async () => (await typeset(lab)).some((latex) => latex.includes("\\ddot{\\theta}")));
  await lab.field("Model text").fill(oscillator);
  await eventually(async () => (await typeset(lab)).some((latex) => latex.includes("\\ddot{x} + k x = 0")));
  // With no particles there is a plot in place of the machine.
  await lab.shows(lab.page.getByRole("img", { name: "x against t" }), blue);

  await lab.field("Model text").fill(oscillator.replace("k*x^2", "½*kk*x^2"));
  assert.equal(await lab.page.locator(".cm-lintRange-error").textContent(), "kk");
  assert.match(await lab.page.getByRole("alert").textContent(), /Line 4, column 24: unknown name kk; did you mean k\*k\?/);
  await lab.field("Model text").fill(`${oscillator}particles: {bob: {mass: 1, position: [x]}}`);
  await lab.shows(lab.stage, blue, 100);
  assert.equal(await lab.page.locator(".cm-lintRange-error, [role=alert]").count(), 0);
});

test("the editor names each symmetry, and typesets Hamilton's equations when asked", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "edit", model: "spherical-pendulum" });
  const shows = async (part) => (await typeset(lab)).some((latex) => latex.includes(part));
  await lab.sees("Symmetry: phi is cyclic (rotation about z).");
  await eventually(() => shows("V_{\\mathrm{eff}} = \\frac{p_{\\phi}^{2}}"));
  assert.equal(await shows("\\dot{p}_{\\phi} = 0"), false);
  await lab.page.getByText("Hamilton's equations").click();
  await eventually(() => shows("\\dot{p}_{\\phi} = 0"));
  await lab.field("Model text").fill("coordinates: [x]\nhamiltonian: p_x^4 + x\ninitial: {x: 1}\n");
  await eventually(() => shows("\\dot{x} = 4 p_{x}^{3}"));
  assert.equal(await shows("L ="), false);
});

test("a model whose terms differ in dimension runs, with a notice beside its equations and its picture", async (t) => {
  const text = "parameters: {m: 2 kg, k: 4 N/m}\ncoordinates: [x]\nlagrangian: m*x'^2/2 - k*x/2\ninitial: {x: 1 m}\n";
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "edit", text });
  await lab.field("Equations").getByRole("note").getByText(/k\*x/).first().waitFor();
  await lab.click("Run");
  await lab.sees("Runs for");
  assert.match(await lab.page.getByRole("note").textContent(), /k\*x/);
});

test("markup in a title, a label or an error stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const text = `${oscillator.replace("Spring", markup)}description: <script>alert(1)</script>\ndrawing: {b: {kind: body, at: [x], label: <b>bold</b>}}\n`;
  const lab = await Lab.open(t, (await Server.start(t)).url, { text });
  await lab.sees("<script>alert(1)</script>");
  assert.ok((await lab.page.getByRole("heading", { level: 1 }).textContent()).includes(markup));
  await lab.paints("<b>bold</b>");
  await lab.click("Model");
  await lab.field("Model text").fill(`${text}${markup}: 1`);
  assert.ok((await lab.page.getByRole("alert").textContent()).includes(markup));
  assert.equal(await lab.page.locator("body img[src], body script").count(), 0);
});

test("a section fills in as it streams, and a click runs one of its points", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "section", starts: "24", crossings: "1500" });
  await lab.sees(/crossings from 24 starts/);
  assert.ok((await lab.said(/^[1-9]\d* crossings from \d+ of 24 starts/)).length > 1);
  await lab.field("Crossings").selectOption("100");
  await lab.field("Starts").selectOption("8");
  await lab.sees(/crossings from 8 starts/);
  assert.match(await lab.csv(), /^start,t,r,theta,r',theta'/);
  const plot = lab.page.getByRole("application");
  await plot.hover();
  const [, radius] = /^r = ([\d.]+) m/.exec(await lab.page.locator(".readout").textContent());
  await plot.click();
  await lab.shows(lab.stage, blue);
  await eventually(async () => Math.abs(parseFloat(await lab.field("r, with its unit").inputValue()) / radius - 1) < 0.01);

  await lab.click("Section");
  await lab.enter("Surface", "zeta = 0");
  assert.match(await lab.page.getByRole("alert").textContent(), /unknown name zeta/);
});

test("a sweep fills in as it streams, and the keyboard runs one of its points", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "sweep", model: "double-pendulum", set: "duration=20" });
  await lab.sees("2304 of 2304 runs");
  assert.ok((await lab.said(/^[1-9]\d* of 2304 runs/)).length > 2);
  await lab.enter("Duration", "15 s");
  await lab.field("Grid").selectOption("16");
  await lab.sees("256 of 256 runs");
  const plot = lab.page.getByRole("application");
  // The two ends of the scale of colours.
  await lab.shows(plot, [68, 1, 84]);
  await lab.shows(plot, [253, 231, 37]);
  assert.equal((await lab.csv()).trim().split("\n").length, 257);
  for (let i = 0; i < 12; i++) await plot.press("ArrowRight");
  assert.match(await lab.page.locator(".readout").textContent(), /^m₁ = 5 kg, θ₁ = /);
  await plot.press("Enter");
  await eventually(async () => (await lab.field("m1, with its unit").inputValue()) === "5 kg");
  await lab.shows(lab.stage, blue);
});

test("a model with constraints, or with one coordinate, gets a section and a sweep that show something", async (t) => {
  const { url } = await Server.start(t);
  const lab = await Lab.open(t, url, { view: "section", model: "pendulum-cartesian", starts: "8", crossings: "100" });
  await lab.sees(/^[1-9]\d+ crossings from 8 starts/);
  // The method is one that a single run refuses, and no concern of a sweep.
  await lab.page.goto(`${url}#view=sweep&model=pendulum-cartesian&method=verlet&points=16`);
  await lab.sees("128 of 128 runs");
  assert.equal((await lab.csv()).match(/,completed,/g).length, 128);
  await lab.page.goto(`${url}#view=section&model=atwood&surface=x=9`);
  await lab.sees("try another");
});

test("a point of a driven model's section runs its orbit from that orbit's start", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "section", model: "damped-driven-pendulum", starts: "1", crossings: "100" });
  await lab.sees(/crossings from 1 starts/);
  await lab.page.getByRole("application").click();
  await lab.sees("Runs for");
  assert.ok(Math.abs(parseFloat(await lab.field("theta, with its unit").inputValue()) - 10) < 0.01);
});

test("a typed model outlasts a reload, Back and the Gallery, until it is discarded", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "pendulum" });
  await lab.click("Model");
  await lab.sees("coordinates");
  await lab.field("Model text").fill(oscillator);
  await lab.page.reload();
  await lab.holds("Model text", oscillator);

  const longer = `${oscillator}duration: 3 s`;
  await lab.field("Model text").fill(longer);
  await lab.page.goBack();
  await lab.sees("Runs for 10 s");
  await lab.click("Model");
  await lab.holds("Model text", longer);
  await lab.sees("Runs for 3 s");

  // A draft of another model does not take its place.
  await lab.click("Gallery");
  await lab.page.locator(".models a").filter({ hasText: "Kepler" }).click();
  await lab.sees("Runs for 20 s");
  await lab.click("Model");
  await lab.field("Model text").getByText("Kepler").first().waitFor();
  await lab.field("Model text").fill("title: Half an orbit");
  await lab.click("Gallery");
  await lab.click("Spring Edited from pendulum");
  await lab.holds("Model text", longer);

  await lab.click("Discard draft");
  await lab.sees("Runs for 10 s");
  await lab.click("Undo discard");
  await lab.holds("Model text", longer);
  await lab.click("Discard draft");
  await lab.click("Gallery");
  await lab.page.reload();
  await lab.sees("Half an orbit");
  assert.equal(await lab.page.locator(".drafts button").count(), 1);
});

test("the text of a link is edited as a draft of its own", async (t) => {
  const { url } = await Server.start(t);
  const lab = await Lab.open(t, url, { view: "edit" });
  await lab.sees("coordinates");
  await lab.field("Model text").fill("title: Mine");
  await lab.page.goto(`${url}#${new URLSearchParams({ view: "edit", text: oscillator })}`);
  await lab.holds("Model text", oscillator);
  await lab.field("Model text").fill("title: Theirs, mended");
  await lab.page.reload();
  await lab.holds("Model text", "title: Theirs, mended");
  await lab.page.goBack();
  await lab.holds("Model text", "title: Mine");
});
