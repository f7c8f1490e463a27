// Rigid bodies in the lab, and its view of three dimensions, on Chromium's software WebGL.

import assert from "node:assert/strict";
import test from "node:test";
import { blue, Lab } from "./browser.mjs";
import { eventually, Server } from "./server.mjs";

const flags = ["--enable-unsafe-swiftshader"];
const amber = [230, 159, 0];
// The azimuth of the first view, and the turn of one key.
const [azimuth, step] = [(25 * Math.PI) / 180, Math.PI / 24];

// A ball at rest at x = 1, on a rod from -1 to 1. So the middle of the picture is the origin.
const ball = `
coordinates: [x, y, z]
particles: {ball: {mass: 1, position: [x, y, z]}}
initial: {x: 1 m, y: 0 m, z: 0 m}
duration: 1 s
drawing: {rail: {kind: rod, through: [[-1, 0, 0], [1, 0, 0]]}}`;

async function openSpace(t, fields, options = {}) {
  const lab = await Lab.open(t, (await Server.start(t)).url, { trail: "off", ...fields }, { flags, ...options });
  lab.stage = lab.page.getByRole("application", { name: "The machine in motion" });
  await lab.sees(/Runs for/);
  await lab.paints("z");
  return lab;
}

// The pixels of a hue, however they are lit, with their centre on the page and from the picture's middle.
function hue(lab, name) {
  return lab.stage.locator("canvas").evaluate((canvas, wanted) => {
    const has = {
      blue: (r, g, b) => r < 12 && b > 1.3 * g && g > 40,
      green: (r, g, b) => r < 12 && g > 1.15 * b && b > 30,
      amber: (r, g, b) => b < 12 && r > 1.2 * g && r < 1.7 * g,
      vermilion: (r, g, b) => b < 12 && r > 1.9 * g && g > 30,
    }[wanted];
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [count, x, y] = [0, 0, 0];
    for (let i = 0; i < data.length; i += 4) {
      if (data[i + 3] < 128 || !has(data[i], data[i + 1], data[i + 2])) continue;
      [count, x, y] = [count + 1, x + ((i / 4) % width), y + Math.floor(i / 4 / width)];
    }
    const { left, top } = canvas.getBoundingClientRect();
    return { count, x: left + x / count, y: top + y / count, right: x / count - width / 2, up: height / 2 - y / count };
  }, name);
}

function once(lab, name, holds = () => true) {
  return eventually(async () => {
    const patch = await hue(lab, name);
    return patch.count > 20 && holds(patch) && patch;
  });
}

const isNear = (value, wanted) => Math.abs(value - wanted) < 3;
const valueOf = async (lab, name) => parseFloat(await lab.field(`${name}, with its unit`).inputValue());
const scripts = (lab) => lab.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => name.endsWith(".js")));

async function drag(lab, from, right, down) {
  await lab.page.mouse.move(from.x, from.y);
  await lab.page.mouse.down();
  await lab.page.mouse.move(from.x + right, from.y + down, { steps: 4 });
  await lab.page.mouse.up();
}

test("keys, the mouse and the wheel turn and zoom the view", async (t) => {
  const lab = await openSpace(t, { text: ball });
  const first = await once(lab, "blue");
  const metre = first.right / Math.cos(azimuth);
  for (let i = 0; i < 4; i++) await lab.stage.press("ArrowRight");
  await once(lab, "blue", ({ right }) => isNear(right, metre * Math.cos(azimuth - 4 * step)));
  await lab.stage.press("Home");
  await lab.stage.press("-");
  await once(lab, "blue", ({ right, up }) => isNear(right, first.right / 1.25) && isNear(up, first.up / 1.25));

  const box = await lab.stage.boundingBox();
  const corner = { x: box.x + 30, y: box.y + 60 };
  await lab.page.mouse.dblclick(corner.x, corner.y);
  // Half the picture's height is half a turn.
  await drag(lab, corner, box.height / 2, 0);
  await once(lab, "blue", ({ right, up }) => isNear(right, -first.right) && isNear(up, -first.up));
  await lab.page.mouse.wheel(0, 600);
  await once(lab, "blue", ({ right }) => right < 0 && right > -0.9 * first.right);
  assert.equal(await valueOf(lab, "x"), 1);
});

test("a finger turns the view, and two zoom it", async (t) => {
  const lab = await openSpace(t, { text: ball }, { viewport: { width: 400, height: 740 }, hasTouch: true, isMobile: true });
  const first = await once(lab, "blue");
  const box = await lab.stage.boundingBox();
  const fingers = await lab.page.context().newCDPSession(lab.page);
  const touch = async (...moments) => {
    for (const [i, places] of [...moments, []].entries()) {
      const touchPoints = places.map((x, id) => ({ x: box.x + x, y: box.y + 40, id }));
      await fingers.send("Input.dispatchTouchEvent", { type: i === 0 ? "touchStart" : places.length ? "touchMove" : "touchEnd", touchPoints });
    }
  };
  await touch([20], [60], [20 + box.height / 2]);
  await once(lab, "blue", ({ right }) => isNear(right, -first.right));
  await touch(...[100, 90, 80, 70, 60, 50].map((half) => [box.width / 2 - half, box.width / 2 + half]));
  await once(lab, "blue", ({ right }) => Math.abs(right + first.right / 2) < 10);
});

test("a body follows the pointer in a view that has been turned", async (t) => {
  const lab = await openSpace(t, { text: ball });
  const metre = (await once(lab, "blue")).right / Math.cos(azimuth);
  // To straight above, where the picture shows x and y alone.
  for (let i = 0; i < 10; i++) await lab.stage.press("ArrowDown");
  await drag(lab, await once(lab, "blue", ({ up }) => isNear(up, -metre * Math.sin(azimuth))), 0, -metre / 2);
  await eventually(async () => Math.abs((await valueOf(lab, "y")) - Math.cos(azimuth) / 2) < 0.02);
  assert.ok(Math.abs((await valueOf(lab, "x")) - 1 + Math.sin(azimuth) / 2) < 0.02);
  assert.ok(Math.abs(await valueOf(lab, "z")) < 0.02);
});

test("forces, labels, trails and a second run are shown in three dimensions", async (t) => {
  const lab = await openSpace(t, { model: "spherical-pendulum" });
  await lab.field("Time").fill("900");
  await lab.paints("m");
  const plain = await once(lab, "blue");
  for (const name of ["green", "vermilion"]) assert.equal((await hue(lab, name)).count, 0);
  await lab.field("Forces").check();
  const weight = await once(lab, "green");
  assert.ok(weight.up < plain.up);
  await lab.paints("weight");
  const without = await lab.stage.screenshot();
  await lab.field("Trail").check();
  await eventually(async () => !without.equals(await lab.stage.screenshot()));
  await lab.field("Compare with").selectOption("preset:conical");
  await once(lab, "vermilion");
});

test("a free body has sliders and a plot of its spin, turns in the picture, and is set by a drag", async (t) => {
  const text = `
bodies: {b: {mass: 12, inertia: [5, 10, 13], position: [0, 0, 0], orientation: free, points: {tip: [4, 0, 0]}}}
initial: {b_w3: pi}
duration: 2
drawing: {handle: {kind: body, at: tip}}`;
  const lab = await openSpace(t, { text });
  await lab.page.getByRole("img", { name: "b_w1 against t" }).waitFor();
  // The amber quarter is on the side of the body's own +x and +y.
  await once(lab, "amber", ({ right }) => right > 20);
  await lab.field("Time").fill("500");
  await once(lab, "amber", ({ right }) => right < -20);
  await lab.field("Time").fill("0");
  await lab.enter("b_phi, with its unit", "180 deg");
  await once(lab, "amber", ({ right }) => right < -20);
  await lab.click("Reset the values");
  await once(lab, "amber", ({ right }) => right > 20);

  // The handle is the only thing beyond the body's end.
  const box = await lab.stage.boundingBox();
  const handle = await eventually(async () => {
    for (let share = 0.95; share > 0.75; share -= 0.02) {
      const at = { x: box.x + share * box.width, y: box.y + box.height * 0.58 };
      await lab.page.mouse.move(at.x, at.y);
      if (await lab.stage.evaluate(({ style }) => style.cursor === "grab")) return at;
    }
    return undefined;
  });
  await drag(lab, handle, -60, -150);
  await eventually(async () => (await valueOf(lab, "b_theta")) > 0.1);
  assert.equal(await lab.page.getByRole("alert").count(), 0);
});

test("three.js is loaded only for three dimensions, and a solid in the plane is held anywhere", async (t) => {
  const { url } = await Server.start(t);
  const lab = await Lab.open(t, url, { model: "physical-pendulum", trail: "off" }, { flags });
  await lab.sees("Runs for 10 s");
  const stripe = await once(lab, "amber");
  const box = await lab.stage.boundingBox();
  // Some way down the stick from its centre, and then to straight below the nail.
  const held = { x: stripe.x + 60 * Math.sin((50 * Math.PI) / 180), y: stripe.y + 60 * Math.cos((50 * Math.PI) / 180) };
  await drag(lab, held, box.x + box.width / 2 - held.x, 80);
  await eventually(async () => Math.abs(await valueOf(lab, "theta")) < 2);
  assert.ok(!(await scripts(lab)).some((name) => name.includes("/space-")));
  await lab.page.goto(`${url}#model=heavy-top`);
  await lab.page.getByRole("application", { name: "The machine in motion" }).waitFor();
  assert.ok((await scripts(lab)).some((name) => name.includes("/space-")));
});

test("without WebGL the picture is flat", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "heavy-top" }, { flags: ["--disable-3d-apis"] });
  await eventually(async () => (await scripts(lab)).some((name) => name.includes("/space-")));
  await lab.sees("Runs for 3 s");
  await lab.shows(lab.stage, amber, 500);
  await lab.shows(lab.stage, blue, 500);
  assert.equal(await lab.page.getByRole("alert").count(), 0);
});

test("a point of a free body's section starts a run with the same energy", async (t) => {
  const fields = { model: "tennis-racket", view: "section", starts: "1", crossings: "3" };
  const lab = await Lab.open(t, (await Server.start(t)).url, fields, { flags });
  await lab.sees(/^3 crossings/);
  const plot = lab.page.getByRole("application");
  await plot.press("ArrowRight");
  await plot.press("Enter");
  await lab.sees("Runs for 12 s");
  await lab.paints("0.12 J");
  assert.ok(Math.abs(await valueOf(lab, "racket_w3")) < 1e-6);
  assert.ok((await valueOf(lab, "racket_theta")) > 1);
});
