// The Fit view, on tables that are made from closed forms with seeded noise.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { blue, Lab, vermilion } from "./browser.mjs";
import { newCampus, User } from "./campus.mjs";
import { eventually, Server } from "./server.mjs";

const [magenta, paleBlue] = [[176, 23, 108], [156, 200, 225]];
const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const spring = `title: Spring
parameters: {m: 250 g, k: 3 N/m}
coordinates: [x]
lagrangian: m*x'^2/2 - k*x^2/2
initial: {x: 8 cm}
`;
// With k = 4 N/m.
const swing = (time, amplitude = 0.1) => amplitude * Math.cos(4 * time);

// The catalogue's machine, with a string of 0.05 kg/m.
function fall(time) {
  const lambda = 0.05;
  const inertia = 0.3 + lambda * (4 + 0.025 * Math.PI) + 1.8e-6 / 0.025 ** 2;
  const balance = 2 - 0.1 / (2 * lambda);
  return balance + (2 - balance) * Math.cosh(time * Math.sqrt((2 * lambda * 9.8) / inertia));
}

// Normal deviates, by Box and Muller from Park and Miller's generator.
function noise(size, seed = 20240917) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => size * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

function table(heading, count, row, name = "table.csv") {
  return { name, mimeType: "text/csv", buffer: Buffer.from(`${heading}\n${Array.from({ length: count }, (_, i) => `${row(i).join(",")}\n`).join("")}`) };
}

function swings(count = 150, step = 0.04, amplitude = 0.1) {
  const error = noise(0.001);
  return table("t,x", count, (i) => [(i * step).toFixed(5), (swing(i * step, amplitude) + error()).toFixed(6)]);
}

async function open(t, fields, options) {
  return Lab.open(t, (await Server.start(t)).url, { view: "fit", ...fields }, options);
}

const choose = (lab, files) => lab.field("Tables of measurements").setInputFiles(files);
const results = (lab, letter = "A") => lab.page.getByRole("region", { name: `Results of ${letter}` });
const figure = (lab) => lab.page.getByRole("img", { name: /^Measured x against t/ });

async function fit(lab) {
  await lab.click("Fit the model");
  await lab.page.locator(".starting").getByText(/Fitted|No fit/).waitFor();
}

function shown(lab, name, letter) {
  return results(lab, letter).getByRole("row").filter({ has: lab.page.getByRole("rowheader", { name, exact: true }) }).first().getByRole("cell").textContent();
}

// The truth must lie within four of the standard errors that are shown, and they must be under 1% of it.
async function finds(lab, name, truth, unit, letter) {
  await results(lab, letter).getByRole("table", { name: "Fitted values" }).waitFor();
  const text = await shown(lab, name, letter);
  const [, value, error, written] = /^([\d.]+) ± ([\d.]+) (.*)$/.exec(text) ?? assert.fail(text);
  assert.ok(Math.abs(value - truth) < 4 * error && error < 0.01 * truth, text);
  assert.equal(value.split(".")[1]?.length, error.split(".")[1]?.length, text);
  assert.equal(written, unit);
}

test("a dropped table is fitted, its stray row is marked, and the results are saved and applied", async (t) => {
  const lab = await open(t, { text: spring }, { reducedMotion: "no-preference" });
  const error = noise(0.1);
  const name = "=1+1;@SUM(A1), <img src=x onerror=alert(1)>.csv";
  const { buffer } = table("Time (s),x (cm),<b>note</b>", 150, (i) => [i / 25, 100 * swing(i / 25) + error() + (i === 60 ? 1.2 : 0), 7]);
  await lab.sees("Choose a table first.");
  const dataTransfer = await lab.page.evaluateHandle(([text, called]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], called));
    return transfer;
  }, [buffer.toString(), name]);
  await lab.page.locator("header").dispatchEvent("drop", { dataTransfer });
  for (const text of [name, "150 rows", "Tick what is free."]) await lab.sees(text);
  assert.ok((await lab.field("Column for x").textContent()).includes("3: <b>note</b>"));
  for (const each of ["k", "x"]) await lab.field(`${each} is free`).check();
  await lab.shows(figure(lab), paleBlue, 100);
  await lab.enter("Uncertainty of x", "1 mm");
  await lab.click("Fit the model");
  await lab.sees("Fitted, with warnings.");
  await finds(lab, "k", 4, "N/m");
  await finds(lab, "x(0)", 10, "cm");
  assert.match(await shown(lab, "χ²"), /per degree of freedom/);
  assert.match(await results(lab).getByRole("group", { name: "Correlations" }).textContent(), /\d\.\d{3}/);
  assert.match(await results(lab).textContent(), /line 62: x at t = 2.4 s/);
  await lab.shows(figure(lab), blue, 500);
  const [stray, box] = [await lab.shows(figure(lab), magenta, 10), await figure(lab).boundingBox()];
  assert.ok(Math.abs((stray.x - box.x) / box.width - 0.44) < 0.04);

  const csv = await lab.csv();
  assert.ok(Math.abs(/^A,fitted,k,,([^,]+),/m.exec(csv)[1] - 4) < 0.01);
  assert.match(csv, /^A,fitted,x,"'=1\+1;'@SUM\(A1\), <img src=x onerror=alert\(1\)>\.csv",0\.(09|10)\d+,[\d.e-]+,m,$/m);
  const [download] = await Promise.all([lab.page.waitForEvent("download"), lab.click("PNG")]);
  const png = fs.readFileSync(await download.path());
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16)], ["PNG", 2000]);
  assert.equal((await lab.said(/^k = [\d.]+ ± /)).length, 1);

  await lab.click("Apply to the model");
  await lab.sees("Applied, in every view.");
  await lab.click("Run");
  await eventually(async () => Math.abs(parseFloat(await lab.field("k, with its unit").inputValue()) - 4) < 0.01);
  await lab.click("Fit");
  await finds(lab, "k", 4, "N/m");
  // A result is not passed off as that of another set-up.
  await lab.enter("Value of m", "500 g");
  await lab.sees("The set-up has changed since the last fit.");
  assert.equal(await results(lab).count(), 0);
  await eventually(async () => (await lab.patch(figure(lab), blue)).count === 0);
  await eventually(() => lab.page.url().includes("500"));
  await lab.page.reload();
  await fit(lab);
  await finds(lab, "k", 8, "N/m");
});

test("a massive string is told from a massless one, and a model with other names can be compared", async (t) => {
  const lab = await open(t, { model: "atwood-massive-string", free: "lambda,x" });
  const error = noise(0.0005);
  await choose(lab, table("t,x", 60, (i) => [i / 60, fall(i / 60) + error()]));
  await lab.field("Compare with").selectOption("same");
  await lab.field("Preset of B").selectOption("massless_string");
  assert.equal(await lab.field("lambda is free in B").isChecked(), false);
  await lab.field("g is free in B").check();
  await fit(lab);
  await finds(lab, "λ", 0.05, "kg/m");
  await lab.sees("The measurements clearly favour model A");
  assert.deepEqual([await results(lab, "A").getByRole("note").count(), (await results(lab, "B").getByRole("note").count()) > 0], [0, true]);
  for (const colour of [blue, vermilion]) await lab.shows(figure(lab), colour, 100);
  const [a, b] = [await results(lab, "A").boundingBox(), await results(lab, "B").boundingBox()];
  assert.ok(a.y === b.y && a.x + a.width < b.x);

  // The editor's model, which calls the same distance s.
  await lab.field("Compare with").selectOption("");
  await lab.field("Model to fit").selectOption("catalog:pendulum");
  await lab.click("Model");
  await lab.field("Model text").fill("title: Steady\nparameters: {a: 2 m/s^2}\ncoordinates: [s]\nlagrangian: s'^2/2 + a*s\ninitial: {s: 2 m}\n");
  await lab.click("Fit");
  await lab.field("Model to fit").selectOption("catalog:atwood-massive-string");
  await lab.field("lambda is free").check();
  await lab.field("Compare with").selectOption({ label: "Your draft: Steady" });
  await lab.field("Name of x in B").selectOption("s");
  await lab.field("a is free in B").check();
  await fit(lab);
  await lab.sees("The measurements clearly favour model A");
});

test("unclear columns, a window and a zero of time are settled on a phone", async (t) => {
  const lab = await open(t, { text: spring, free: "k,x" }, phone);
  const error = noise(1);
  // The mass is held for the first 2 s, and caught after 7 s.
  await choose(lab, table("probe,junk,clock,spread", 200, (i) => [i > 175 ? 0 : 1000 * swing(Math.max(0, i / 25 - 2)) + error(), i % 3, i / 25, 1], `${"long-name-".repeat(9)}.csv`));
  assert.doesNotMatch(await lab.page.getByRole("alert").textContent(), /--column/);
  await lab.field("Column for t").selectOption({ label: "3: clock" });
  await lab.field("Column for x").selectOption({ label: "1: probe" });
  await lab.enter("Unit of x", "mm");
  await lab.field("Column of uncertainties for x").selectOption({ label: "4: spread" });
  await lab.enter("From (s)", "two");
  await lab.sees(/must be a number of seconds/);
  await lab.enter("From (s)", "2");
  await lab.enter("To (s)", "6,5");
  await lab.enter("t = 0 at (s)", "2");
  await lab.sees("113 rows, from t = 0 to 4.48 s.");
  await fit(lab);
  await finds(lab, "k", 4, "N/m");
  assert.ok(Math.abs(/\(([\d.]+) per/.exec(await shown(lab, "χ²"))[1] - 1) < 0.4);
  assert.equal(await lab.page.evaluate(() => document.documentElement.scrollWidth), 360);
  const { y, height } = await figure(lab).boundingBox();
  assert.ok(y >= 0 && y + height <= phone.viewport.height);
});

test("no number is given for what the data cannot tell, nor after a failed search", async (t) => {
  const lab = await open(t, { text: spring, free: "m,k,x" });
  await choose(lab, [swings(), swings(100, 0.05, 0.06)]);
  await fit(lab);
  assert.deepEqual([await shown(lab, "m"), await shown(lab, "k")], ["not determined", "not determined"]);
  await finds(lab, "x(0), table 1", 10, "cm");
  await finds(lab, "x(0), table 2", 6, "cm");
  await results(lab).getByRole("note").first().waitFor();

  for (const name of ["Remove 2: table.csv", "Remove table.csv"]) await lab.click(name);
  await lab.field("m is free").uncheck();
  // No spring follows these jumps, far from its rest.
  await choose(lab, table("t,x", 300, (i) => [i / 25, 5 + Math.sign(Math.sin(i * i))]));
  await lab.field("k is free").uncheck();
  await fit(lab);
  await results(lab).getByRole("alert").getByText("No fit.").waitFor();
  assert.doesNotMatch(await results(lab).textContent(), /±|Apply/);
  assert.doesNotMatch(await lab.csv(), /,fitted,/);
  await eventually(async () => (await lab.patch(figure(lab), blue)).count === 0);
  await lab.enter("Value of x", "5 m");
  await lab.sees("as guessed, not yet fitted");
});

test("a run is chosen, a column is ignored, and models of different columns get no verdict", async (t) => {
  const fields = { view: "fit", text: `${spring}outputs: {pull: k*x}\n`, free: "k,x" };
  const lab = await open(t, fields);
  const error = noise(0.001);
  const run = (i, amplitude) => [i / 25, swing(i / 25, amplitude) + error(), 4 * swing(i / 25, amplitude) + error()];
  await choose(lab, table([1, 2].map((n) => `Time (s) Run #${n},x (m) Run #${n},pull (N) Run #${n}`).join(), 100, (i) => [...run(i, 0.1), ...run(i, 0.06)]));
  await lab.field("Run").selectOption({ index: 2 });
  await fit(lab);
  await finds(lab, "x(0)", 6, "cm");
  assert.equal(await shown(lab, "degrees of freedom"), "198");

  // The editor's spring has no `pull`.
  const go = (place) => lab.page.goto(`${lab.page.url().split("#")[0]}#${new URLSearchParams(place)}`);
  await go({ view: "edit", model: "pendulum" });
  await lab.field("Model text").fill(spring);
  await go(fields);
  await lab.field("Compare with").selectOption({ label: "Your draft: Spring" });
  await fit(lab);
  await lab.sees("The models were not fitted to the same measurements");
  await lab.field("Column for pull").selectOption("ignore");
  await fit(lab);
  await lab.sees("The measurements do not tell the models apart");
  assert.equal(await shown(lab, "degrees of freedom"), "98");
});

test("100,000 rows are fitted by keyboard alone, and the view is fetched only when it is opened", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { text: spring });
  const scripts = () => lab.page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => /\/view-\w+\.js$/.test(name)).length);
  const reach = async (label) => {
    for (let presses = 0; (await lab.page.evaluate(({ activeElement: at } = document) => at.ariaLabel ?? at.textContent, undefined)) !== label; presses++) {
      assert.ok(presses < 80, label);
      await lab.page.keyboard.press("Tab");
    }
  };
  await lab.sees("Runs for");
  assert.equal(await scripts(), 0);
  await reach("Fit");
  await lab.page.keyboard.press("Enter");
  await lab.sees("Choose a table first.");
  assert.equal(await scripts(), 1);
  // The browser must know to hand over the dialog before the key is pressed.
  const chooser = lab.page.waitForEvent("filechooser");
  await reach("Tables of measurements");
  await lab.page.keyboard.press("Space");
  await (await chooser).setFiles(swings(100_000, 0.0005));
  await lab.sees("100,000 rows");
  for (const label of ["k is free", "x is free", "Fit the model"]) {
    await reach(label);
    await lab.page.keyboard.press("Space");
  }
  await finds(lab, "x(0)", 10, "cm");
  await reach("Zoom");
  await lab.page.keyboard.press("End");
  await reach("Times in view");
  await lab.page.keyboard.press("End");
  await lab.paints("49.9");
  // It is too large for the tab's storage.
  await lab.page.reload();
  await lab.sees("Choose a table first.");
});

test("a fit part takes a table with its values, and both outlast a reload but not a change of user", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada, bob] = await Promise.all([User.named(server, "emmy", "instructor"), User.named(server, "ada"), User.named(server, "bob")]);
  await emmy.publish({}, `title: A spring\nmodel:\n${spring.replace(/^/gm, "  ")}duration: 6 s\nparts:\n  stiffness: {kind: fit, free: [k, x], points: 3, ask: Find k.}\n`);
  const lab = await Lab.open(t, server.url, { token: ada.token, view: "fit", text: spring, free: "k,x" });
  await choose(lab, swings());
  await fit(lab);
  const values = `k = ${await shown(lab, "k")}\nx = ${await shown(lab, "x(0)")}`;

  await lab.page.goto(`${server.url}#view=course&assignment=toss`);
  const submit = lab.page.getByRole("button", { name: "Submit" });
  await lab.field("File for stiffness").setInputFiles(swings());
  await lab.sees("table.csv, as it was at");
  assert.ok(await submit.isDisabled());
  await lab.field("Answer to stiffness").fill(values.replace(/k = [\d.]+/, "k = 4.2"));
  await submit.click();
  await lab.sees(/Incorrect|Partly right/);
  await lab.field("Answer to stiffness").fill(values);
  await lab.page.reload();
  await submit.click();
  await lab.sees("Correct: 3 of 3 points");

  await lab.page.goto(`${server.url}#view=fit&token=${bob.token}`);
  await lab.sees("Choose a table first.");
});
