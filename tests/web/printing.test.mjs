// The page of `atwood problem --format html`, in real Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { launch } from "./browser.mjs";
import { cleanUp } from "./clean_up.mjs";
import { env, program, scratch } from "./server.mjs";

const attack = "<img src=x onerror=window.ran=1><script>window.ran=1</script>";
const sheet = String.raw`
title: ${attack}
description: ${attack} [here](javascript:window.ran=1) $\href{javascript:window.ran=1}{x}$
seed: s
problems:
  swing:
    title: ${attack}
    description: A rod of length {{l}} has $\omega = \sqrt{g/l}$.
    model: pendulum
    figure: {alt: '">${attack}'}
    vary: {l: {from: 60 cm, to: 90 cm, step: 10 cm}}
    parts:
      twice: {kind: number, answer: 2*l, unit: cm, title: "${attack}"}
      pick: {kind: choice, options: {a: "${attack}", b: $x^2$}, answer: a}
    solution: It comes to {{twice}}.
`;

test("a printed sheet is typeset, whole in itself, and runs nothing of its author's", async (t) => {
  fs.writeFileSync(`${scratch}/sheet.yaml`, sheet);
  const print = (...flags) =>
    execFileSync(`${path.dirname(program)}/atwood`, ["problem", `${scratch}/sheet.yaml`, "--format", "html", ...flags], { env, encoding: "utf8", maxBuffer: 1 << 24 });
  assert.doesNotMatch(print("--student", "ada"), /It comes to/);
  fs.writeFileSync(`${scratch}/sheet.html`, print("--student", "ada", "--student", "emmy", "--solutions"));

  const browser = await launch();
  cleanUp(t, () => browser.close());
  const page = await browser.newPage();
  const fetched = [];
  page.on("request", (request) => request.url().startsWith("data:") || fetched.push(request.url()));
  await page.goto(`file://${scratch}/sheet.html`);

  assert.equal(await page.evaluate("window.ran"), undefined);
  assert.equal(fetched.length, 1);
  assert.equal(await page.locator("a, article script, .math:not(:has(.katex))").count(), 0);
  assert.equal(await page.locator("h1").first().textContent(), attack);
  assert.deepEqual(await page.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth > 50)), [true, true]);
  assert.ok(await page.evaluate("document.fonts.load('italic 1em KaTeX_Math').then((fonts) => fonts.length > 0)"));
  const texts = await page.locator("article").allTextContents();
  assert.equal(texts.length, 2);
  for (const text of texts) assert.equal(Number(/It comes to ([\d.]+) cm/.exec(text)[1]), 2 * Number(/length (\d+) cm/.exec(text)[1]));
});
