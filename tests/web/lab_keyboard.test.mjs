// The maths keyboard in Chromium, from its keys to a verdict.

import assert from "node:assert/strict";
import test from "node:test";
import { Lab, launch } from "./browser.mjs";
import { newCampus, User } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { Platform } from "./platform.mjs";
import { eventually, patience } from "./server.mjs";

const swing = `title: A swing
model:
  parameters: {m1: 2 kg, l: 1 m, g: 9.81 m/s^2, k_spring: 3 N/m, mu: 0.3, Omega_0: 2 1/s, drag: 0.5}
  coordinates: [theta, x]
  lagrangian: m1*l^2*theta'^2/2 + m1*g*l*cos(theta) + m1*x'^2/2 - k_spring*x^2/2
  initial: {theta: 0.3, x: 0.1 m}
parts:
  motion: {kind: equations}
  kinetic: {kind: formula, answer: m1*l^2*theta'^2/2}
  cube: {kind: formula, answer: x'^3*exp(-mu)*(l + x)^2/(g + x'')}
  product: {kind: formula, answer: m1*l*g*k_spring*mu*Omega_0*drag*theta*x*theta'*x'}
  force: {kind: formula, answer: [m1*g, 0, -k_spring*l]}
  slow: {kind: condition, answer: mu < drag and drag < 1}
  shape: {kind: mode, about: {theta: 0, x: 0}, mode: 1, assume: [k_spring*l < m1*g]}
`;
const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

async function openSwing(t, options) {
  const server = await newCampus(t);
  await (await User.named(server, "emmy", "instructor")).publish({}, swing);
  return Lab.open(t, server.url, { token: (await User.named(server, "ada")).token, view: "course", assignment: "toss" }, options);
}

const card = (lab, part) => lab.page.getByRole("region", { name: part, exact: true });
const button = (lab, part, name) => card(lab, part).getByRole("button", { name });
const key = (lab, name) => lab.page.locator(`.ML__keyboard .is-visible [data-tooltip="${name}"]`);

async function tapKeys(lab, part, keys) {
  await button(lab, part, "Maths keyboard").tap();
  for (const name of keys.split(" ")) await key(lab, name.replaceAll("~", " ")).tap();
}

async function isCorrect(lab, part) {
  // The preview moves the button as it arrives.
  await card(lab, part).locator("form .reading > *").first().waitFor();
  // As slowly as a person, so that the click is lost if the page moves under it.
  await button(lab, part, "Submit").click({ delay: 150 });
  const feedback = await card(lab, part).locator("[aria-live] .feedback").innerText();
  assert.match(feedback, /✓ Correct/, `${await card(lab, part).locator("math-field").evaluate(({ value }) => value)}: ${feedback}`);
}

test("on a phone, two equations are tapped in, outlast a reload, and are correct", async (t) => {
  const lab = await openSwing(t, phone);
  const refused = [];
  lab.page.on("console", (message) => message.type() === "error" && refused.push(message.text()));
  lab.page.on("response", (response) => response.ok() || refused.push(response.url()));
  await lab.field("Answer to motion").fill("typed first");
  assert.equal(await lab.page.evaluate(() => customElements.get("math-field")), undefined);

  await tapKeys(lab, "motion", "l theta'' = - g sin theta new~line m1 x prime prime + k_spring x = 0");
  const field = await card(lab, "motion").locator("math-field").boundingBox();
  const keys = await lab.page.locator(".MLK__backdrop").boundingBox();
  assert.ok(field.y >= 0 && field.y + field.height <= keys.y, "the keyboard covers the field");
  for (const each of await lab.page.locator(".ML__keyboard .is-visible .MLK__row > *").all()) {
    const { x, width } = await each.boundingBox();
    assert.ok(x >= 0 && x + width <= 360 && width >= 24);
  }
  assert.deepEqual(refused, []);

  await lab.page.reload();
  await card(lab, "motion").locator("annotation", { hasText: "\\ddot{x}" }).waitFor({ state: "attached" });
  await isCorrect(lab, "motion");
  await button(lab, "motion", "Type instead").tap();
  assert.equal(await lab.field("Answer to motion").inputValue(), "typed first");
});

test("the grader reads what the keys write: names, powers of rates, fractions, conditions and lists", async (t) => {
  const lab = await openSwing(t, phone);
  const answers = {
    kinetic: "1 fraction 2 right m1 l square theta' square",
    cube: "( l + x ) square fraction g + x'' right x' power 3 right exponential - mu",
    product: "m1 l g k_spring mu Omega_0 drag theta x theta' x'",
    force: "m1 g , 0 , - k_spring l",
    slow: "mu less~than drag and 1 greater~than drag",
    shape: "( 0 , root 2 right )",
  };
  for (const [part, keys] of Object.entries(answers)) {
    await tapKeys(lab, part, `${keys} hide~the~keyboard`);
    await isCorrect(lab, part);
  }
});

test("the keyboard works in a platform's frame", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Canvas", server);
  await (await platform.launch(server, "prof")).publish({}, swing);
  const browser = await launch();
  cleanUp(t, () => browser.close());
  const page = await (await browser.newContext()).newPage();
  page.setDefaultTimeout(patience);
  await page.goto(`${platform.origin}/course?user=ada&link=0`);
  const lab = Lab.within(await eventually(() => page.frame("tool")));
  await button(lab, "kinetic", "Maths keyboard").click();
  for (const name of "0 . 5 m1 l square theta' square".split(" ")) await key(lab, name).click();
  await isCorrect(lab, "kinetic");
});

test("a real keyboard types into the field, and its draft can be discarded and brought back", async (t) => {
  const lab = await openSwing(t);
  await button(lab, "kinetic", "Maths keyboard").click();
  await key(lab, "theta").waitFor();
  await lab.page.keyboard.type("0.5m_1 l^2 theta'^2", { delay: 20 });
  const value = () => card(lab, "kinetic").locator("math-field").evaluate((field) => field.value);
  const written = await value();
  await button(lab, "kinetic", "Discard draft").click();
  await eventually(async () => (await value()) === "");
  await button(lab, "kinetic", "Undo discard").click();
  await eventually(async () => (await value()) === written);
  await isCorrect(lab, "kinetic");

  await button(lab, "slow", "Maths keyboard").click();
  await key(lab, "and").waitFor();
  await lab.page.keyboard.type("mu<=drag and drag<1", { delay: 20 });
  await isCorrect(lab, "slow");
});
