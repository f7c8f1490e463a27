// The lab's main view.

import assert from "node:assert/strict";
import test from "node:test";
import { blue, green, Lab, vermilion } from "./browser.mjs";
import { eventually, Server } from "./server.mjs";

const moving = { reducedMotion: "no-preference" };

test("the page opens on a moving machine, in under 500 kB", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, {}, moving);
  const first = await lab.shows(lab.stage, blue, 300);
  await eventually(async () => Math.abs((await lab.patch(lab.stage, blue)).y - first.y) > 10);
  await lab.paints("M");
  const bytes = await lab.page.evaluate(() => performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0));
  assert.ok(bytes > 30_000 && bytes < 500_000, `${bytes} bytes`);
});

test("the gallery leads to the massive string's figure, which reads 1.18 s and 1.11 s", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "gallery" });
  await lab.page.getByRole("link", { name: "Massive against massless string" }).click();
  await lab.sees("as set: Stops at 1.18 s");
  await lab.sees("massless string: Stops at 1.11 s");
  const figure = lab.page.getByRole("img", { name: "x against t" });
  await lab.shows(figure, blue);
  await lab.shows(figure, vermilion);
  for (const text of ["1.18 s", "1.11 s", "x (m)", "t (s)"]) await lab.paints(text);

  await lab.field("Preset").selectOption("high_start");
  await lab.sees("Stops at 2.16 s");
  await lab.sees("massless string: Stops at 1.11 s");
  await lab.field("Compare with").selectOption("value:");
  await lab.enter("Other value", "lambda = 0");
  await lab.sees("Stops at 1.47 s");
});

test("methods and nearby starts are laid over one another, with their drift and trusted time", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { view: "gallery" });
  await lab.page.getByRole("link", { name: "RK4 against GLRK4" }).click();
  await lab.sees(/^RK4: Runs for 300 s. Energy drift 0.0\d/);
  await lab.sees(/^GLRK4: Runs for 300 s. Energy drift \d×10⁻/);
  await lab.paints("10⁻¹⁵");
  await lab.page.goBack();
  await lab.page.getByRole("link", { name: "Two nearby starts" }).click();
  await lab.sees(/as set is trusted until [\d.]+ s; theta1 \+ 0.0001 is trusted/);
  await lab.sees(/^as set: Runs for/);
  await lab.sees(/^theta1 \+ 0.0001: Runs for/);
  await lab.field("Time").fill("900");
  const [one, other] = [await lab.shows(lab.stage, blue), await lab.shows(lab.stage, vermilion)];
  assert.ok(Math.hypot(one.x - other.x, one.y - other.y) > 15);
});

test("sliders and boxes take units, and the CSV holds the run", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "atwood" });
  await lab.sees("Stops at 1.11 s");
  assert.equal(await lab.field("R, with its unit").inputValue(), "2.5 cm");
  await lab.field("m1").fill("0.3");
  await lab.sees("Stops at 0.904 s");
  assert.equal(await lab.field("m1, with its unit").inputValue(), "0.3 kg");
  await lab.enter("m2, with its unit", "200 g");
  await lab.sees("Stops at 1.43 s");
  await eventually(async () => (await lab.field("m2").inputValue()) === "0.2");

  const [names, ...rows] = (await lab.csv()).trim().split("\n").map((line) => line.split(","));
  assert.deepEqual(names.slice(0, 3), ["t", "x", "x'"]);
  assert.ok(rows.length > 100);
  for (const [time, x] of rows) assert.ok(Math.abs(x - 2 - 0.98 * time ** 2) < 1e-12);

  await lab.enter("m2, with its unit", "3 s");
  assert.match(await lab.page.getByRole("alert").textContent(), /m2.*kg/);
  await lab.click("Reset the values");
  await lab.sees("Stops at 1.11 s");
  assert.equal(await lab.page.getByRole("alert").count(), 0);
});

test("dragging a body sets the start", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "pendulum", set: "theta=90 deg", trail: "off" });
  await lab.sees("Runs for 10 s");
  const bob = await lab.shows(lab.stage, blue, 300);
  const box = await lab.stage.boundingBox();
  await lab.page.mouse.move(bob.x, bob.y);
  await lab.page.mouse.down();
  // Straight below the pivot, which is in the middle of a swing from side to side.
  await lab.page.mouse.move(box.x + box.width / 2, box.y + box.height - 20, { steps: 8 });
  await eventually(async () => Math.abs((await lab.patch(lab.stage, blue)).x - box.x - box.width / 2) < 5);
  await lab.page.mouse.up();
  await eventually(async () => Math.abs(parseFloat(await lab.field("theta, with its unit").inputValue())) < 1);
});

test("it plays, pauses, slows and scrubs, and shows forces, trails, energy and any two columns", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "elastic-pendulum" });
  await lab.sees("Runs for 10 s");
  await lab.field("Time").fill("500");
  assert.equal(await lab.time(), 5);
  await lab.field("Speed").selectOption("0.05");
  await lab.click("Play");
  // No frame counts for more than a tenth of a second, so thirty of them cover at most 0.15 s.
  const gain = await lab.page.evaluate(async () => {
    const read = () => parseFloat(document.querySelector("[role=timer]").textContent);
    const before = read();
    for (let i = 0; i < 30; i++) await new Promise(requestAnimationFrame);
    return read() - before;
  });
  assert.ok(gain > 0 && gain < 0.17, `${gain} s`);
  await lab.click("Pause");
  const paused = await lab.time();

  assert.equal((await lab.patch(lab.stage, green)).count, 0);
  await lab.field("Forces").check();
  await lab.shows(lab.stage, green);
  await lab.paints("weight");
  const withTrail = await lab.stage.screenshot();
  await lab.field("Trail").uncheck();
  await eventually(async () => !withTrail.equals(await lab.stage.screenshot()));

  await lab.shows(lab.page.getByRole("img", { name: "kinetic, potential and total" }), blue);
  await lab.paints("−7.34 J");
  await lab.page.getByRole("combobox", { name: "Plot" }).selectOption("theta'");
  await lab.field("against").selectOption("theta");
  await lab.shows(lab.page.getByRole("img", { name: "theta' against theta" }), blue);
  await lab.paints("θ′ (rad/s)");
  assert.equal(await lab.time(), paused);
});

test("the slider of a family's size takes whole numbers, and the sliders of the start follow it", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "fermi-pasta-ulam-tsingou", set: "N=6" });
  const [size, members] = [lab.field("N"), lab.page.getByRole("slider", { name: /^x_?\d+$/ })];
  const has = (count) => eventually(async () => (await members.count()) === count);
  await has(6);
  const longest = await size.getAttribute("max");
  await size.press("ArrowRight");
  await has(7);
  await members.last().press("ArrowRight");
  const settings = () => new URLSearchParams(lab.page.url().split("#")[1]).getAll("set").join(" ");
  await eventually(() => /^N=7 x_?7=/.test(settings()));
  await size.evaluate((slider) => ((slider.value = "4.3"), slider.dispatchEvent(new Event("input"))));
  await has(4);
  await eventually(() => settings() === "N=4");
  assert.equal(await size.getAttribute("max"), longest);
  await lab.sees("Runs for 20 s");

  await lab.enter("N, with its unit", "4.5");
  await lab.page.getByRole("alert").getByText(/whole number/).waitFor();
  await lab.click("Reset the values");
  await has(16);
  await lab.click("Sweep");
  await lab.page.locator("option[value=alpha]").first().waitFor({ state: "attached" });
  assert.equal(await lab.page.locator("option[value=N]").count(), 0);
});
