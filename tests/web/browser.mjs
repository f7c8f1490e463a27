// The lab in real Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { cleanUp } from "./clean_up.mjs";
import { eventually, patience } from "./server.mjs";

export const [blue, vermilion, green] = [[0, 114, 178], [213, 94, 0], [0, 122, 90]];

// The path of a program that goes by one of these names.
export function installed(...names) {
  return process.env.PATH.split(path.delimiter).flatMap((folder) => names.map((name) => `${folder}/${name}`)).find(fs.existsSync);
}

export function launch(flags = []) {
  const found = installed("chromium", "chromium-browser");
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found, args: ["--disable-gpu", "--disable-quic", "--no-proxy-server", ...flags] });
}

// What is written on a canvas is kept, so that a test can read a plot, and so is each report of progress.
function recordLettering() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.lettering = new Set();
  CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    window.lettering.add(text);
    fillText.call(this, text, ...rest);
  };
  new MutationObserver(() => window.lettering.add(document.querySelector(".progress")?.textContent ?? ""))
    .observe(document, { subtree: true, childList: true, characterData: true });
}

export class Lab {
  // The test fails if the page throws, or asks another site for anything. It starts paused, unless
  // `options` say otherwise. They are those of the browser's context, and its `flags`.
  static async open(t, url, fields = {}, { flags, ...options } = {}) {
    const browser = await launch(flags);
    const context = await browser.newContext({ viewport: { width: 1400, height: 850 }, reducedMotion: "reduce", ...options });
    const page = await context.newPage();
    const faults = [];
    context.setDefaultTimeout(patience);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(data|blob):/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()));
    cleanUp(t, async () => {
      await browser.close();
      assert.deepEqual(faults, []);
    });
    await page.addInitScript(recordLettering);
    const lab = Lab.within(page);
    await page.goto(`${url}#${new URLSearchParams(fields)}`);
    return lab;
  }

  // `page` may be a frame.
  static within(page) {
    return Object.assign(new Lab(), { page, stage: page.getByRole("img", { name: "The machine in motion" }) });
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  async enter(label, text) {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
  }

  // The text of an editor, which must be short enough to be in view.
  async holds(label, text) {
    const lines = this.field(label).locator(".cm-line");
    await eventually(async () => (await lines.allTextContents()).join("\n") === text);
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  paints(text) {
    return eventually(() => this.page.evaluate((wanted) => window.lettering.has(wanted), text));
  }

  async said(pattern) {
    return (await this.page.evaluate(() => [...window.lettering])).filter((text) => pattern.test(text));
  }

  async time() {
    return parseFloat(await this.page.getByRole("timer").textContent());
  }

  // How many pixels of a picture have just this colour, and their centre on the page.
  patch(picture, colour) {
    return picture.locator("canvas").first().evaluate((canvas, [r, g, b]) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let [count, x, y] = [0, 0, 0];
      for (let i = 0; i < data.length; i += 4) {
        if (data[i] !== r || data[i + 1] !== g || data[i + 2] !== b || data[i + 3] !== 255) continue;
        [count, x, y] = [count + 1, x + ((i / 4) % width), y + Math.floor(i / 4 / width)];
      }
      const { left, top } = canvas.getBoundingClientRect();
      return { count, x: left + x / count / devicePixelRatio, y: top + y / count / devicePixelRatio };
    }, colour);
  }

  shows(picture, colour, least = 20) {
    return eventually(async () => {
      const patch = await this.patch(picture, colour);
      return patch.count >= least && patch;
    });
  }

  async csv() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click("CSV")]);
    return fs.readFileSync(await download.path(), "utf8");
  }
}
