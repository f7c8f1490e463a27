// Sheets in Chromium: their text and figures, the kinds of part, solutions, printing and the editor.

import assert from "node:assert/strict";
import test from "node:test";
import { Lab } from "./browser.mjs";
import { newCampus, User } from "./campus.mjs";
import { eventually } from "./server.mjs";

const sheet = String.raw`title: Week 3
seed: spring
problems:
  pair:
    title: Two carts
    description: Two carts of mass $m$ = {{m}} are **coupled**, so that $$V = \tfrac12 k (x - y)^2 + \dots$$
    figure: drawing
    model:
      parameters: {m: 2 kg, k: 8 N/m}
      coordinates: [x, y]
      lagrangian: m*(x'^2 + y'^2)/2 - k*(x^2 + (x - y)^2 + y^2)/2
      initial: {x: 0.1 m, y: 0 m}
      drawing:
        left: {kind: body, at: [x, 0]}
        right: {kind: body, at: [1 + y, 0]}
    vary: {m: {from: 3 kg, to: 9 kg, step: 1 kg}}
    parts:
      shape: {kind: mode, about: {x: 0, y: 0}, mode: 2, ask: Give the faster mode.}
    solution: In the faster mode $y = -x$, by symmetry.
  slope:
    parameters: {mu: 0.4, alpha: 30 deg, v: 1200 m/s, F: 3 N}
    assume: [alpha > 0, alpha < pi/2]
    parts:
      steep: {kind: choice, several: true, options: {a: {text: Over 45°, when: alpha > pi/4}, b: {text: Over 60°, when: alpha > pi/3}}}
      slides: {kind: condition, answer: tan(alpha) > mu}
      speed: {kind: number, answer: v/1000, unit: m/s}
      force: {kind: formula, answer: [F*cos(alpha), F*sin(alpha), 0]}
      rounded: {kind: number, answer: F/7, unit: N, figures: 3}
  race:
    parts:
      winner: {kind: choice, options: {hoop: A hoop, disc: A disc, ball: 'A ball, with $I = \frac25 m a^2$'}, answer: ball}
      matters: {kind: choice, options: {mass: The mass, shape: The shape, angle: The angle}, answer: [shape, angle]}
`;

const svg = (inside) => `<svg xmlns="http://www.w3.org/2000/svg" width="120" height="60"><rect width="50" height="20"/>${inside}</svg>`;
const withFigure = "title: Seen\nfigure: {file: figures/slope.svg, alt: A slope}\nparameters: {h: 2 m}\nparts: {height: {kind: number, answer: h}}\n";
const svgFile = (inside = "") => ({ name: "slope.svg", mimeType: "image/svg+xml", buffer: Buffer.from(svg(inside)) });

async function classroom(t, text, terms = {}) {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "ada")];
  if (text) await emmy.publish(terms, text);
  const open = ({ token }, fields, options) => Lab.open(t, server.url, { token, view: "course", ...fields }, options);
  return { emmy, ada, open };
}

const region = (lab, name) => lab.page.getByRole("region", { name, exact: true });
const widthOf = (image) => eventually(() => image.evaluate(({ naturalWidth }) => naturalWidth));

async function submit(lab, part, verdict = "✓ Correct") {
  await region(lab, part).getByRole("button", { name: "Submit" }).click();
  await region(lab, part).locator("[aria-live]").getByText(verdict).waitFor();
}

// The text that goes on paper.
async function printed(lab) {
  await lab.page.emulateMedia({ media: "print" });
  const text = await lab.page.evaluate(() => document.body.innerText);
  await lab.page.emulateMedia({ media: "screen" });
  return text;
}

test("a student reads a sheet on a phone, and answers each kind of part", async (t) => {
  const { ada, open } = await classroom(t, sheet);
  const lab = await open(ada, { assignment: "toss" }, { viewport: { width: 360, height: 740 } });
  const first = region(lab, "Problem 1");
  const { problem } = await ada.call("GetAssignment", { assignmentId: "toss" });
  await first.getByText(`= ${problem.problems[0].parameters[0].value} kg are coupled`).waitFor();
  assert.equal(await first.locator("strong").textContent(), "coupled");
  assert.equal(await first.locator(".katex-display").count(), 1);
  assert.deepEqual(await lab.page.locator(".problem h2").allTextContents(), ["1. Two carts", "2. slope", "3. race"]);
  assert.ok(await widthOf(first.getByRole("img", { name: problem.problems[0].figure.alt })));
  await region(lab, "slope.rounded").getByText(/3 significant figures/).waitFor();

  const answers = { "pair.shape": "2, -2", "slope.slides": "sin α > μ cos α", "slope.force": "(F cos α, F sin α, 0)", "slope.rounded": "0.429" };
  for (const [part, text] of Object.entries(answers)) {
    await lab.field(`Answer to ${part}`).fill(text);
    await submit(lab, part);
  }
  await lab.page.getByRole("radio", { name: "A hoop" }).check();
  await lab.page.getByRole("radio", { name: "A ball" }).check();
  for (const name of ["The mass", "The angle", "The shape"]) await lab.page.getByRole("checkbox", { name }).check();
  await lab.page.getByRole("checkbox", { name: "The mass" }).uncheck();
  for (const name of ["Over 45°", "None of these"]) await lab.page.getByRole("checkbox", { name }).check();
  await lab.page.reload();
  for (const part of ["slope.steep", "race.winner", "race.matters"]) await submit(lab, part);
  await region(lab, "race.winner").getByText("0 attempts left").waitFor();
  await lab.sees("7 of 8 points in all");
  assert.equal(await lab.page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a comma marks decimals where the reader's language says so", async (t) => {
  const { ada, open } = await classroom(t, sheet);
  for (const [locale, verdict] of [["en-GB", "Not readable"], ["de-DE", "✓ Correct"]]) {
    const lab = await open(ada, { assignment: "toss" }, { locale });
    await lab.field("Answer to slope.speed").fill("1,200");
    await submit(lab, "slope.speed", verdict);
  }
});

test("a sheet is printed without answers, and with its solutions only once they are sent", async (t) => {
  const { emmy, ada, open } = await classroom(t, sheet, { dueTime: "2099-01-01T00:00:00Z" });
  const lab = await open(ada, { assignment: "toss" });
  await lab.field("Answer to pair.shape").fill("1, 1");
  await submit(lab, "pair.shape", "Incorrect");
  assert.equal(await lab.field("With the worked solutions").count(), 0);
  assert.doesNotMatch(await lab.page.content(), /symmetry/);
  const paper = await printed(lab);
  for (const words of ["Week 3", "Two carts", "Give the faster mode", "A hoop"]) assert.ok(paper.includes(words), words);
  assert.doesNotMatch(paper, /Submit|Incorrect|so far|Gallery|All assignments|Print/);
  await lab.page.evaluate(() => (window.print = () => (document.title = "printing")));
  await lab.click("Print");
  assert.equal(await lab.page.title(), "printing");

  await emmy.publish({ dueTime: "2001-01-01T00:00:00Z" }, sheet);
  await lab.page.reload();
  await region(lab, "Solution pair").getByText("by symmetry").waitFor();
  assert.match(await printed(lab), /by symmetry/);
  await lab.field("With the worked solutions").uncheck();
  assert.doesNotMatch(await printed(lab), /symmetry/);
});

test("the editor previews a sheet as it is typed, and prints it with its solutions", async (t) => {
  const { emmy, open } = await classroom(t);
  const lab = await open(emmy, { tab: "write" });
  await lab.field("Assignment text").fill(sheet);
  await lab.click("Preview");
  await region(lab, "race.winner").getByText("A hoop").waitFor();
  assert.doesNotMatch(await printed(lab), /symmetry|answer: ball|Publish/);
  await lab.field("With the worked solutions").check();
  assert.match(await printed(lab), /by symmetry/);
  await lab.field("Assignment text").fill(sheet.replace("title: Two carts", "title: Two trucks"));
  await lab.sees("1. Two trucks");
});

test("a figure's file is attached, kept with the draft, published, and kept by a correction", async (t) => {
  const { emmy, ada, open } = await classroom(t);
  const lab = await open(emmy, { tab: "write" });
  await lab.field("Assignment text").fill(withFigure);
  await lab.field("Id").fill("seen");
  await lab.click("Publish");
  await lab.sees("did not come with the sheet");
  await lab.field("Figure files").setInputFiles({ ...svgFile(), buffer: Buffer.alloc(600_000) });
  await lab.sees("more than 512 KiB");
  await lab.field("Figure files").setInputFiles(svgFile());
  await lab.page.getByRole("button", { name: "Remove figures/slope.svg" }).waitFor();
  await lab.page.reload();
  await lab.click("Publish");
  await lab.sees("in all");
  await lab.click("Edit");
  await lab.field("Assignment text").fill(withFigure.replace("Seen", "Seen again"));
  await lab.click("Publish");
  await lab.sees("Commonest mistakes");

  const student = await open(ada, { assignment: "seen" });
  await student.sees("Seen again");
  assert.equal(await widthOf(student.page.getByRole("img", { name: "A slope" })), 120);
});

// The page's policy is turned off, so that it cannot hide a failure of the other defences.
test("neither Markdown, maths nor SVG from a sheet runs script or loads anything", async (t) => {
  const mark = "top.ran=1";
  const text = [
    `<script>${mark}</script> <img src=x onerror="${mark}"> <svg onload="${mark}"></svg>`,
    `[one](javascript:${mark}) ![two](x" onerror="${mark}) [three](http://127.0.0.1/"onmouseover="${mark})`,
    `$\\href{javascript:${mark}}{x}$ $\\includegraphics{x.png}$ $</span><img src=x onerror="${mark}">$ The end.`,
  ].join("\n\n");
  const part = { kind: "choice", title: text.slice(0, 60), ask: text, options: { a: text, b: "Neither" }, answer: "b" };
  const hostile = JSON.stringify({ title: text.slice(0, 60), description: text, figure: { file: "slope.svg", alt: text.slice(0, 60) }, parts: { pick: part }, solution: text });
  const { emmy, ada, open } = await classroom(t);
  const publish = (inside) => emmy.publish({ dueTime: "2001-01-01T00:00:00Z", assignment: { text: hostile, files: { "slope.svg": svgFile(inside).buffer.toString("base64") } } });
  await assert.rejects(publish(`<script>${mark}</script>`), { code: "invalid_argument" });
  await publish("");

  const lab = await open(ada, { assignment: "toss" }, { bypassCSP: true });
  await region(lab, "Solution").getByText("The end.").waitFor();
  assert.equal(await lab.page.locator(".passage", { hasText: `<script>${mark}</script>` }).count(), 4);
  const active = () => lab.page.locator(".sheet *").evaluateAll((elements) =>
    elements.filter((each) => each.matches("script, iframe, img:not(.figure), [href]:not([href^=http])") || each.getAttributeNames().some((name) => name.startsWith("on"))).map((each) => each.outerHTML));
  assert.deepEqual(await active(), []);

  // Even if the server let script through, an SVG would stay an image, and HTML would be left out.
  await lab.page.route(/GetAssignment$/, async (route) => {
    const body = await (await route.fetch()).body();
    const [start, end] = [body.indexOf("<svg xmlns"), body.indexOf("</svg>", body.indexOf("<svg xmlns")) + 6];
    body.write(`<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7" onload="${mark}"/>`.padEnd(end - start), start);
    const html = `<img src=x onerror="${mark}"><b onclick="${mark}">Let through</b>`;
    body.write(html, body.indexOf("&lt;script"));
    await route.fulfill({ body, contentType: "application/proto" });
  });
  assert.equal(await lab.page.evaluate(() => window.ran), undefined);
  await lab.page.reload();
  assert.equal(await widthOf(lab.page.locator(".figure")), 7);
  await lab.sees("Let through");
  assert.deepEqual(await active(), []);
  assert.equal(await lab.page.evaluate(() => window.ran), undefined);
});

test("an instructor browses the bank, and publishes a sheet of two of its problems", async (t) => {
  const { emmy, ada, open } = await classroom(t);
  const { problems } = await emmy.call("BankService/ListBank");
  const [last, first] = [problems.at(-1), problems[0]];
  const lab = await open(emmy, {});
  await lab.click("From the bank");
  await lab.field("Topic").selectOption(last.topic);
  await lab.field(last.title).check();
  assert.equal(await lab.page.getByRole("checkbox").count(), problems.filter(({ topic }) => topic === last.topic).length);
  await lab.field("Topic").selectOption(first.topic);
  await lab.click(`Preview ${first.title}`);
  assert.ok(await widthOf(region(lab, `Preview of ${first.title}`).locator(".figure")));
  await lab.field(first.title).check();
  await lab.field("Title").fill("Week 1");
  await lab.click("Make the sheet");
  await lab.click("Publish");
  await lab.sees("in all");
  const { problem } = await ada.call("GetAssignment", { assignmentId: "week-1" });
  assert.deepEqual([problem.title, ...problem.problems.map(({ title }) => title)], ["Week 1", last.title, first.title]);
});
