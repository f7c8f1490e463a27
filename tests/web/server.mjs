// A real atwood-server on free loopback ports, and plain ways to talk to it.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { cleanUp } from "./clean_up.mjs";

export const root = path.resolve(fileURLToPath(import.meta.url), "../../..");
export const program = process.env.ATWOOD_TEST_SERVER ?? `${root}/build/bin/atwood-server`;
export const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("ATWOOD_")));
// With the places of the programs in the group `daemon` of packages.txt.
export const daemonEnv = { ...env, PATH: `${env.PATH}:/usr/sbin:${root}/.tools/bin` };

export const scratch = fs.mkdtempSync(`${os.tmpdir()}/atwood-web-`);
export const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  fs.rmSync(scratch, { recursive: true, force: true });
});

export const keyFile = `${scratch}/keys.json`;

const unusedKeyFile = `${scratch}/unused-keys.json`;

// Every `file` gets the same key. A server makes a database only for a file that has never had one.
export function withSignIn(file = keyFile) {
  if (!fs.existsSync(unusedKeyFile)) execFileSync(program, ["key", "new", "--key-file", unusedKeyFile], { env, stdio: "pipe" });
  for (const each of [keyFile, file]) if (!fs.existsSync(each)) fs.copyFileSync(unusedKeyFile, each);
  return ["--key-file", file];
}

export function tokenFor(subject, role = "student", course = undefined) {
  const flags = ["token", ...withSignIn(), "--subject", subject, "--role", role, ...(course ? ["--course", course] : [])];
  return execFileSync(program, flags, { env, encoding: "utf8", stdio: "pipe" }).trim();
}

// Ends every token that has been made so far.
export function retireKey(file = keyFile) {
  const [{ kid }] = JSON.parse(fs.readFileSync(file, "utf8")).keys;
  for (const command of [["rotate"], ["retire", kid]]) execFileSync(program, ["key", ...command, "--key-file", file], { env, stdio: "pipe" });
}

// In milliseconds, which only a hang would exceed.
export const patience = Number(process.env.ATWOOD_TEST_PATIENCE ?? 90_000);

export async function eventually(condition) {
  for (const deadline = Date.now() + patience; Date.now() < deadline; await sleep(25)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`this never came true: ${condition}`);
}

export const hasEnded = (child) => child.exitCode !== null || child.signalCode !== null;

// Node 18's close() cannot be chained.
export function closeListener(listener) {
  listener.close();
  listener.closeAllConnections();
}

export function envelope(body) {
  const bytes = Buffer.concat([Buffer.alloc(5), Buffer.from(body)]);
  bytes.writeUInt32BE(bytes.length - 5, 1);
  return bytes;
}

export async function* envelopes(response) {
  let rest = Buffer.alloc(0);
  for await (const piece of response.body) {
    rest = Buffer.concat([rest, piece]);
    while (rest.length >= 5 && rest.length >= 5 + rest.readUInt32BE(1)) {
      const end = 5 + rest.readUInt32BE(1);
      yield { last: rest[0] === 2, bytes: rest.subarray(5, end) };
      rest = rest.subarray(end);
    }
  }
}

export class Server {
  // With `t`, it is stopped when that test ends.
  static async start(t, flags = [], port = 0, variables = {}) {
    const usual = ["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--http", `127.0.0.1:${port}`];
    const server = new Server();
    server.log = "";
    server.process = spawn(program, [...usual, "--workers", "1", ...flags], { env: { ...env, no_proxy: "localhost,127.0.0.1", ...variables } });
    server.process.stderr.on("data", (text) => (server.log += text));
    children.add(server.process);
    if (t) cleanUp(t, () => server.stop());
    for await (const line of readline.createInterface({ input: server.process.stdout })) {
      if (line.startsWith("metrics on ")) server.metricsUrl = line.split(" ").at(-1);
      if (line.startsWith("the lab is at ")) server.url = line.split(" ").at(-1);
      if (line.startsWith("listening on ")) return Object.assign(server, { address: line.split(" ").at(-1) });
    }
    throw new Error(`the server did not start: ${server.log}`);
  }

  get port() {
    return Number(new URL(this.url).port);
  }

  stop(signal = "SIGINT") {
    this.process.kill(signal);
    return this.exitCode();
  }

  // A test's failure is only shown once its clean-up is over, so that must not wait for ever.
  async exitCode() {
    await eventually(() => hasEnded(this.process)).catch(() => {
      this.process.kill("SIGKILL");
      throw new Error(`the server did not stop: ${this.log}`);
    });
    return this.process.exitCode;
  }

  async metric(series) {
    const lines = (await (await fetch(this.metricsUrl)).text()).split("\n");
    return Number(lines.find((line) => line.startsWith(`${series} `))?.split(" ")[1] ?? 0);
  }

  post(method, type, body, headers = {}, signal = undefined) {
    return fetch(`${this.url}atwood.v1.${method}`, { method: "POST", headers: { "Content-Type": type, ...headers }, body, signal });
  }

  async unary(method, request, headers) {
    const response = await this.post(method, "application/json", JSON.stringify(request), headers);
    return { status: response.status, headers: response.headers, body: await response.json() };
  }

  // The last message is the end of the stream, with its error if it has one.
  async *stream(method, request, headers, signal) {
    const response = await this.post(method, "application/connect+json", envelope(JSON.stringify(request)), headers, signal);
    for await (const { bytes } of envelopes(response)) yield JSON.parse(bytes);
  }

  async whole(method, request, headers) {
    const messages = [];
    for await (const message of this.stream(method, request, headers)) messages.push(message);
    return messages;
  }

  // Sends `text` as it is, and gives all that comes back until the server closes the connection.
  async raw(text) {
    const socket = net.connect(this.port, "127.0.0.1");
    let answer = "";
    socket.on("data", (bytes) => (answer += bytes.toString("latin1"))).on("error", () => {});
    socket.write(text);
    await new Promise((resolve) => socket.on("close", resolve));
    return answer;
  }
}
