// The lab in a stock Firefox, over WebDriver BiDi, worked with the keyboard alone.

import assert from "node:assert/strict";
import fs from "node:fs";
import puppeteer from "puppeteer-core";
import { installed } from "./browser.mjs";
import { cleanUp } from "./clean_up.mjs";
import { eventually, patience, scratch } from "./server.mjs";

// Firefox's own services are off, and it looks up no names, so one that is missed here reaches nothing.
const offline = {
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.topsites.contile.enabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
};

// The name of what has the focus, as a screen reader would give it.
function focusedName() {
  const at = document.activeElement;
  return at === document.body ? "" : (at.ariaLabel ?? (at.labels?.[0] ?? at).textContent).trim();
}

// It is ringed, by itself or with its frame, and in view.
function showsFocus() {
  const at = document.activeElement;
  const { top, bottom } = at.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && [at, at.closest("label, .cm-editor")].some((each) => each && getComputedStyle(each).outlineStyle !== "none");
}

export class Firefox {
  // The test fails if the page throws, or breaks its own security policy.
  static async start(t) {
    const downloads = fs.mkdtempSync(`${scratch}/downloads-`);
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? installed("firefox-esr", "firefox"),
      // The variable makes Firefox refuse any address but a local one, and heed `services.settings.server`.
      env: { ...process.env, HOME: scratch, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
      extraPrefsFirefox: {
        ...offline,
        "ui.prefersReducedMotion": 1,
        "browser.download.folderList": 2,
        "browser.download.dir": downloads,
        "browser.download.alwaysOpenPanel": false,
      },
      defaultViewport: { width: 1400, height: 850 },
      timeout: patience,
    });
    const faults = [];
    cleanUp(t, async () => {
      await browser.close();
      assert.deepEqual(faults, []);
    });
    // The first tab leaves the focus in the address bar.
    const page = await browser.newPage();
    await page.bringToFront();
    page.setDefaultTimeout(patience);
    page.on("pageerror", (error) => faults.push(error.message));
    await page.evaluateOnNewDocument(() => addEventListener("securitypolicyviolation", (event) => reportError(new Error(`refused: ${event.blockedURI}`))));
    return Object.assign(new Firefox(), { page, downloads });
  }

  async open(url, fields) {
    await this.page.goto("about:blank");
    await this.page.goto(`${url}#${new URLSearchParams(fields)}`);
  }

  // Gives the match, once the text of something that `selector` finds has one.
  sees(pattern, selector = "body") {
    return eventually(async () => pattern.exec(await this.page.$$eval(selector, (all) => all.map((each) => each.textContent).join("\n"))));
  }

  focused() {
    return this.page.evaluate(focusedName);
  }

  // Such as "Enter", or "Control+a".
  async press(...chords) {
    for (const keys of chords.map((chord) => chord.split("+"))) {
      for (const key of keys) await this.page.keyboard.down(key);
      for (const key of keys.reverse()) await this.page.keyboard.up(key);
    }
  }

  // Goes to the control whose name begins so, by Tab or Shift+Tab. All on the way must have a name.
  async tabTo(name) {
    const way = await this.page.waitForFunction((wanted) => {
      const controls = [...document.querySelectorAll(":is(button, input, select, textarea):enabled, a, summary, [tabindex], [contenteditable]")];
      const found = controls.find((each) => (each.ariaLabel ?? (each.labels?.[0] ?? each).textContent).trim().startsWith(wanted));
      return found && (document.activeElement.compareDocumentPosition(found) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab");
    }, {}, name);
    const key = await way.jsonValue();
    for (const passed = []; !(await this.focused()).startsWith(name); ) {
      await this.press(key);
      passed.push(await this.focused());
      assert.ok(passed.at(-1) && passed.length < 80, `${key} does not reach ${name}: ${passed.join(" | ")}`);
    }
    assert.ok(await this.page.evaluate(showsFocus), `nothing shows that ${name} has the focus`);
  }

  async activate(name) {
    await this.tabTo(name);
    await this.press("Enter");
  }

  async write(name, text) {
    await this.tabTo(name);
    await this.press("Control+a");
    await this.page.keyboard.type(text);
  }

  // Until a canvas in `selector` has at least `least` pixels with a colour that is no grey.
  inks(selector, least = 100) {
    const count = (canvases) => Math.max(0, ...canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((alpha, i) => i % 4 === 3 && alpha > 0 && Math.abs(data[i - 2] - data[i - 1]) > 40).length;
    }));
    return eventually(async () => (await this.page.$$eval(`${selector} canvas`, count)) >= least);
  }

  // The text of a saved file, once it is whole.
  saved(name) {
    const file = `${this.downloads}/${name}`;
    return eventually(() => fs.existsSync(file) && !fs.readdirSync(this.downloads).some((each) => each.endsWith(".part")) && fs.readFileSync(file, "utf8"));
  }
}
