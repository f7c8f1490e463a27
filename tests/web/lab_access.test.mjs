// Links, sign-in, refusals, lost connections, and other ways to work the lab than a mouse.

import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import test from "node:test";
import { blue, Lab } from "./browser.mjs";
import { cleanUp } from "./clean_up.mjs";
import { freePort } from "./ports.mjs";
import { eventually, retireKey, Server, tokenFor, withSignIn } from "./server.mjs";

test("a link restores the whole set-up, and never holds the token", async (t) => {
  const server = await Server.start(t, withSignIn());
  const token = tokenFor("ann");
  const lab = await Lab.open(t, server.url, { token, view: "edit" }, { permissions: ["clipboard-read", "clipboard-write"] });
  await lab.sees("coordinates");
  await lab.field("Model text").fill("title: 'Fall & θ #1'\nparameters: {g: 9 m/s^2}\ncoordinates: [y]\nlagrangian: y'^2/2 - g*y\ninitial: {y: 1 m}\nstop: {floor: y < 0}");
  await lab.click("Run");
  await lab.enter("g, with its unit", "2");
  await lab.field("Method").selectOption("verlet");
  await lab.field("Compare with").selectOption("value:");
  await lab.enter("Other value", "y = 4 m");
  await lab.field("against").selectOption("y'");
  await lab.sees("y = 4 m: Stops at 2 s");
  await lab.click("Copy link");
  const link = await lab.page.evaluate(() => navigator.clipboard.readText());
  await eventually(() => lab.page.url() === link);
  assert.ok(!link.includes(token) && !link.includes("token"));

  const other = await Lab.open(t, server.url, new URLSearchParams(new URL(link).hash.slice(1)));
  await other.sees("Please sign in.");
  await other.enter("Token", "not.a.token");
  await other.enter("Token", tokenFor("bob"));
  for (const text of ["Fall & θ #1", "as set: Stops at 1 s", "y = 4 m: Stops at 2 s"]) await other.sees(text);
  assert.equal(await other.field("Method").inputValue(), "verlet");
  assert.equal(await other.field("against").inputValue(), "y'");
  assert.equal(await other.csv(), await lab.csv());
});

test("a spent quota, withheld equations and a bad link are explained in words", async (t) => {
  const server = await Server.start(t, [...withSignIn(), "--user-frames-per-hour", "500"]);
  const lab = await Lab.open(t, server.url, { token: tokenFor("ann") });
  await lab.sees(/Ends early, at [\d.]+ s\..*frames and events an hour/);
  await lab.field("M").fill("4");
  await lab.sees(/The server has reached a limit.*Try again in \d+ seconds/);

  const { url } = await Server.start(t, [...withSignIn(), "--hide-equations"]);
  const other = await Lab.open(t, url, { token: tokenFor("bob"), view: "edit" });
  await other.sees("the equations are left for you to derive");
  await other.page.goto(`${url}#model=pendulm&view=nothing&speed=x`);
  await other.sees(/did you mean pendulum/);
});

test("a stream that outlives its token says so, and what it had received is kept", async (t) => {
  const server = await Server.start(t, withSignIn());
  const token = tokenFor("ann");
  const lab = await Lab.open(t, server.url, { token, model: "double-pendulum", set: "duration=1e6" });
  await lab.sees(/Computing, at/);
  const others = [];
  for (const [view, begun] of [["sweep&points=256&set=duration=100", /^[1-9]\d* of 65536 runs/], ["section&starts=1&surface=t=0.5&set=duration=1e7", /crossings from 0 of 1 starts/]]) {
    const other = Lab.within(await lab.page.context().newPage());
    await other.page.goto(`${server.url}#model=double-pendulum&token=${token}&view=${view}`);
    await other.sees(begun);
    others.push(other);
  }
  retireKey();
  for (const each of [lab, ...others]) {
    await each.sees("Please sign in.");
    await each.sees(/interrupted, and what had been received is kept/);
    assert.ok((await each.csv()).trim().split("\n").length > 1);
  }
});

test("a run that is cut off again and again comes out the same", async (t) => {
  const server = await Server.start(t);
  let cuts = 0;
  const proxy = net.createServer((near) => {
    const far = net.connect(server.port, "127.0.0.1");
    let bytes = 0;
    for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => {}).on("close", () => to.destroy()).pipe(to);
    far.on("data", ({ length }) => (bytes += length) > 400_000 && ++cuts && far.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => void proxy.close());
  const fields = { model: "double-pendulum", set: "duration=100" };
  const broken = await Lab.open(t, `http://127.0.0.1:${proxy.address().port}/`, fields);
  const whole = await Lab.open(t, server.url, fields);
  assert.equal(await broken.csv(), await whole.csv());
  assert.ok(cuts >= 2);
  assert.ok((await server.metric('atwood_resumes_total{fidelity="exact"}')) >= 2);
});

test("the lab waits out a short refusal, however often it comes", async (t) => {
  const server = await Server.start(t, [...withSignIn(), "--server-streams", "3"]);
  const leave = new AbortController();
  const paced = { model: { catalogName: "pendulum" }, speed: 1e-3 };
  const bob = { Authorization: `Bearer ${tokenFor("bob")}` };
  for (let i = 0; i < 3; i++) await server.stream("SimulationService/Simulate", paced, bob, leave.signal).next();
  const lab = await Lab.open(t, server.url, { token: tokenFor("ann"), model: "atwood" });
  const refusals = (method) => server.metric(`atwood_calls_total{code="RESOURCE_EXHAUSTED",method="${method}"}`);
  await eventually(async () => (await refusals("DescribeModel")) > 10);
  leave.abort();
  await lab.sees("Stops at 1.11 s");
});

test("the lab waits for a server that has gone, and carries on by itself", async (t) => {
  const server = await Server.start(t, [], await freePort());
  const lab = await Lab.open(t, server.url, { model: "atwood" });
  await lab.sees("Stops at 1.11 s");
  await server.stop("SIGKILL");
  await lab.field("m1").fill("0.3");
  await lab.sees("The connection is lost");
  await Server.start(t, [], server.port);
  await lab.sees("Stops at 0.904 s");
  await eventually(async () => (await lab.page.getByRole("status").textContent()) === "");
});

test("every control can be reached and worked by keyboard", async (t) => {
  const lab = await Lab.open(t, (await Server.start(t)).url, { model: "atwood" });
  await lab.sees("Stops at 1.11 s");
  const { keyboard } = lab.page;
  await keyboard.press("Space");
  await eventually(async () => (await lab.time()) > 0);
  await keyboard.press("Space");
  await lab.sees("Play");

  const reached = [];
  const controls = await lab.page.locator(":is(button, input, select):enabled").count();
  while (reached.at(-1) !== "Trust to") {
    assert.ok(reached.length < 2 * controls);
    await keyboard.press("Tab");
    reached.push(await lab.page.evaluate(({ activeElement: at } = document) => at.ariaLabel ?? (at.labels?.[0] ?? at).textContent, undefined));
    if (reached.at(-1) === "m1") await keyboard.press("End");
  }
  assert.ok(reached.length >= controls && reached.every(Boolean), reached.join());
  await eventually(async () => (await lab.field("m1, with its unit").inputValue()) !== "0.2 kg");
});

test("it fits a phone, takes a finger, and grows for a projector", async (t) => {
  const { url } = await Server.start(t);
  const phone = await Lab.open(t, url, { model: "pendulum", set: "theta=90 deg" }, { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
  await phone.sees("Runs for 10 s");
  const bob = await phone.shows(phone.stage, blue);
  const finger = await phone.page.context().newCDPSession(phone.page);
  for (const [type, drop] of [["touchStart", 0], ["touchMove", 40], ["touchMove", 90]]) {
    await finger.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: bob.x, y: bob.y + drop }] });
  }
  await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await eventually(async () => parseFloat(await phone.field("theta, with its unit").inputValue()) < 70);
  for (const [view, landmark] of [["Gallery", ".models a"], ["Model", ".katex"], ["Section", ".readout"], ["Sweep", ".key"], ["Run", ".trust"]]) {
    await phone.click(view);
    await phone.page.locator(landmark).first().waitFor();
    assert.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth), 360, view);
  }

  const hall = await Lab.open(t, url, {}, { viewport: { width: 1920, height: 1080 } });
  const before = await hall.stage.boundingBox();
  await hall.click("Projector");
  await eventually(async () => (await hall.stage.boundingBox()).width > 1.1 * before.width);
  assert.ok((await hall.page.evaluate(() => parseFloat(getComputedStyle(document.body).fontSize))) >= 24);
  assert.equal(await hall.page.evaluate(() => document.documentElement.scrollHeight), 1080);
});

test("an old result is not passed off as the present one", async (t) => {
  const { url } = await Server.start(t);
  const lab = await Lab.open(t, url, { model: "pendulum-cartesian" });
  await lab.sees("Runs for");
  await lab.enter("x, with its unit", "0.3 kg");
  await lab.page.getByRole("alert").waitFor();
  assert.ok(await lab.page.getByRole("button", { name: "CSV" }).isDisabled());
  assert.equal(await lab.page.getByRole("region", { name: "Motion" }).getAttribute("aria-busy"), "true");

  await lab.page.goto(`${url}#model=atwood&preset=gone`);
  await lab.click("Leave out the preset");
  await lab.sees("Stops at 1.11 s");
});
