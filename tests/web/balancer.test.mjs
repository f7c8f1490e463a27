// The largest headers, through the deployed haproxy.cfg. tests/deploy has its other tests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http2 from "node:http2";
import https from "node:https";
import test from "node:test";
import { newStorage } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { Platform } from "./platform.mjs";
import { freePort } from "./ports.mjs";
import { children, daemonEnv, eventually, hasEnded, root, scratch, Server } from "./server.mjs";

async function startBalancer(t, server) {
  const certificate = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", [...certificate, "-keyout", `${scratch}/tls.key`, "-out", `${scratch}/tls.crt`], { stdio: "pipe" });
  const port = await freePort();
  const changes = {
    "parse-resolv-conf": `nameserver unused 127.0.0.1:${await freePort()}`,
    ":8443 ": `127.0.0.1:${port} `,
    ":8404": `127.0.0.1:${await freePort()}`,
    ":50051 ": `:${server.address.split(":")[1]} `,
    "8080 ": `${server.port} `,
    "replica 16": "replica 1",
    "/etc/atwood/tls": scratch,
    "maxconn 10000": "maxconn 100",
    "retries 3": "retries 3\n    option log-health-checks",
  };
  const deployed = fs.readFileSync(`${root}/deploy/balancer/haproxy.cfg`, "utf8");
  fs.writeFileSync(`${scratch}/haproxy.cfg`, Object.entries(changes).reduce((text, change) => text.replaceAll(...change), deployed));
  const balancer = spawn("haproxy", ["-db", "-f", `${scratch}/haproxy.cfg`], { env: { ...daemonEnv, REPLICAS: "127.0.0.1" } });
  children.add(balancer);
  cleanUp(t, () => balancer.kill("SIGKILL"));
  let log = "";
  balancer.stderr.on("data", (text) => (log += text));
  await eventually(() => hasEnded(balancer) || log.includes("check passed"));
  assert.ok(!hasEnded(balancer), log);
  return { url: `https://127.0.0.1:${port}`, ca: fs.readFileSync(`${scratch}/tls.crt`) };
}

// Each gives the status and the headers of the response.
const posts = {
  async "HTTP/1.1"({ url, ca }, path, headers, body) {
    const [response] = await once(https.request(url + path, { method: "POST", headers, ca, agent: false, maxHeaderSize: 1 << 16 }).end(body), "response");
    return { status: response.statusCode, ...response.resume().headers };
  },
  async "HTTP/2"({ url, ca }, path, headers, body) {
    const session = http2.connect(url, { ca });
    const [response] = await once(session.request({ ":method": "POST", ":path": path, ...headers }).end(body), "response").finally(() => session.destroy());
    return { status: response[":status"], ...response };
  },
};

test("a launch with the largest set-up, or with a campus's cookies, passes the balancer", async (t) => {
  const port = await freePort();
  const server = await Server.start(t, [...(await newStorage(t)).flags, "--public-url", `http://127.0.0.1:${port}/`], port);
  const platform = await Platform.start(t, "Moodle", server);
  const balancer = await startBalancer(t, server);
  for (const [protocol, post] of Object.entries(posts)) {
    for (const [labBytes, cookieBytes] of [[15_000, 1], [16 << 10, 1], [16 << 10, 31_000]]) {
      const lab = "view=lab&text=".padEnd(labBytes, "%2B").replace(/%2?$/, (rest) => "x".repeat(rest.length));
      const { claims, state, cookie } = await platform.begin("ada", platform.links.push({ custom: { lab } }) - 1);
      const headers = { origin: platform.origin, cookie: `${cookie}; campus=${"c".repeat(cookieBytes)}` };
      const { status, location } = await post(balancer, "/lti/launch", headers, String(new URLSearchParams({ id_token: await platform.sign(claims), state })));
      assert.equal(status, 303, `${protocol}, ${labBytes}, ${cookieBytes}`);
      assert.ok(location.endsWith(`&${lab}`));
    }
  }
});
