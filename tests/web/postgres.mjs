// A real PostgreSQL for one test.

import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { cleanUp } from "./clean_up.mjs";
import { children, env, eventually, hasEnded, root } from "./server.mjs";

function textIfAny(file) {
  try {
    return fs.readFileSync(file, "utf8");
  } catch (error) {
    if (error.code !== "ENOENT") throw error;
    return "";
  }
}

export class Postgres {
  // It is removed when the test `t` ends.
  constructor(t) {
    this.folder = fs.mkdtempSync(`${os.tmpdir()}/atwood-pg-`);
    cleanUp(t, async () => {
      await this.crash();
      fs.rmSync(this.folder, { recursive: true, force: true });
    });
  }

  static async start(t) {
    const postgres = new Postgres(t);
    await postgres.resume();
    return postgres;
  }

  get url() {
    return `postgresql://atwood@/postgres?host=${this.folder}`;
  }

  async resume() {
    const log = fs.openSync(`${this.folder}/log`, "w");
    this.process = spawn(`${root}/tests/harness/postgres.sh`, [this.folder], { env, stdio: ["ignore", log, log] });
    fs.closeSync(log);
    children.add(this.process);
    const ready = new RegExp(`^${this.process.pid}\n[^]*\nready`);
    await eventually(() => {
      if (hasEnded(this.process)) throw new Error(`PostgreSQL did not start: ${textIfAny(`${this.folder}/log`)}`);
      return ready.test(textIfAny(`${this.folder}/data/postmaster.pid`));
    });
  }

  async crash() {
    await eventually(() => {
      this.process.kill("SIGQUIT");
      return hasEnded(this.process);
    });
  }
}
