// A platform's set-up: by invitation, and by Canvas's JSON.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import fs from "node:fs";
import test from "node:test";
import { exportJWK, importSPKI } from "jose";
import { engines, newCampus, User } from "./campus.mjs";
import { invite, lti, modes, Platform } from "./platform.mjs";
import { allScopes } from "./platform_setup.mjs";
import { eventually, Server } from "./server.mjs";

const listed = async (server) => (await User.named(server, "olga", "operator", "")).all("LtiService/ListPlatforms", {}, "platforms");

// The invitation at `address`, as the server would have signed it had it been made `days` ago.
function aged(server, address, days) {
  const hmac = (key, ...parts) => parts.reduce((state, part) => state.update(part), createHmac("sha256", key)).digest();
  const sealed = Buffer.from(new URL(address).searchParams.get("invitation"), "base64url");
  const body = sealed.subarray(0, -32).toString().replace(/(?<="exp":)\d+/, (seconds) => seconds - days * 86400);
  const [{ k }] = JSON.parse(fs.readFileSync(server.keyFile, "utf8")).keys;
  const signature = hmac(hmac(Buffer.from(k, "base64url"), "atwood seal key 1"), "14:lti invitation", body);
  return Buffer.concat([Buffer.from(body), signature]).toString("base64url");
}

function checkWishes({ login, redirects, keys, scopes, variables }, tool) {
  assert.deepEqual([login, ...redirects, keys], ["login", "launch", "keys"].map((page) => `${tool}lti/${page}`));
  assert.deepEqual(new Set(scopes), new Set(allScopes));
  for (const name of ["$Context.id.history", "$ResourceLink.available.startDateTime", "$ResourceLink.submission.endDateTime"]) assert.ok(Object.values(variables).includes(name), name);
}

for (const [i, mode] of modes.entries()) {
  test(`${mode}: one pasted address is enough for a score to arrive, and it works once`, async (t) => {
    const server = await newCampus(t, engines[i]);
    const [platform, other] = await Promise.all([1, 2].map(() => Platform.start(t, mode, server, { registration: "none" })));
    const address = await invite(server);
    assert.match(await (await fetch(address)).text(), /Paste its address/);
    assert.equal((await platform.setup.paste(address, { registration_token: "stale" })).status, mode === "Canvas" ? 400 : 401);
    const racing = await Promise.all([1, 2, 3].map(() => platform.setup.paste(address)));
    assert.deepEqual(racing.map(({ status }) => status).sort(), [200, 401, 401]);
    assert.match((await other.setup.paste(address)).page, /used already/);
    assert.deepEqual(other.setup.requests, []);
    checkWishes(platform.setup.tool, server.url);
    if (platform.isCanvas) assert.deepEqual(platform.setup.tool.placements, ["assignment_selection", "link_selection"]);

    await (await platform.launch(server, "prof")).publish();
    const link = await platform.pick(server, "prof", { assignmentId: "toss" });
    await (await platform.launch(server, "ada", link)).submit("motion");
    await eventually(() => platform.scoreOf("ada", link) === "3/10");
    assert.doesNotMatch(server.log, /launch_refused/);
    assert.ok(!server.log.includes(new URL(address).searchParams.get("invitation")) && !server.log.includes(platform.setup.registrationToken));

    // Moodle has said which deployment is its own, and Canvas has one for each place that adds the app.
    const begun = await platform.begin("ada");
    assert.equal((await platform.finish({ ...begun, claims: { ...begun.claims, [`${lti}deployment_id`]: "8" } })).status, platform.isCanvas ? 303 : 401);
  });
}

test("without an invitation nothing is fetched, and none lets a platform pass for another", async (t) => {
  const server = await newCampus(t);
  const [victim, platform] = [await Platform.start(t, "Moodle", server), await Platform.start(t, "Moodle", server, { registration: "none" })];
  const before = await listed(server);
  for (const role of ["student", "assistant", "instructor"]) await assert.rejects((await User.named(server, "mal", role)).call("LtiService/InvitePlatform"), { code: "permission_denied" });
  for (const terms of [{ days: -1 }, { days: 91 }, { toolUrl: "physics" }, { issuer: `${platform.origin}?a` }]) await assert.rejects(invite(server, terms), { code: "invalid_argument" });

  const address = await invite(server);
  for (const invitation of ["", aged(server, address, 7), `${new URL(address).searchParams.get("invitation").slice(0, -4)}AAAA`, (await victim.begin("ada")).state]) {
    assert.equal((await platform.setup.paste(address, { invitation })).status, 401);
  }
  assert.equal((await platform.setup.paste(await invite(server, { issuer: victim.issuer }))).status, 403);
  assert.equal((await platform.setup.paste(address, { registration_token: "a\r\nX: b" })).status, 400);
  assert.deepEqual(platform.setup.requests, []);

  for (const issuer of [victim.issuer, platform.origin.slice(0, -1), `${platform.origin}/set`, `${platform.origin}/other`, "", 7]) {
    platform.setup.configurationChanges = { issuer };
    assert.match((await platform.setup.paste(address)).page, /not at the address of the issuer/, String(issuer));
  }
  platform.setup.configurationChanges = { issuer: `${platform.origin}/other` };
  assert.equal((await platform.setup.paste(address, { openid_configuration: `${platform.origin}/other/../setup/openid` })).status, 403);
  platform.setup.configurationChanges = { jwks_uri: null };
  assert.match((await platform.setup.paste(address)).page, /`jwks_uri` is not a plain URL/);
  assert.doesNotMatch((await platform.setup.paste(address, { openid_configuration: `${platform.origin}/setup/private` })).page, /Nothing of yours/);
  assert.equal(platform.setup.tool, undefined);

  victim.setup.configurationChanges = { jwks_uri: `${platform.origin}/keys` };
  assert.match((await victim.setup.paste(address)).page, /only the operator may change/);
  assert.deepEqual(await listed(server), before);
  assert.doesNotMatch(server.log, /launch_refused/);

  // A failure leaves the invitation good, and a platform is asked only for the scopes that it has.
  platform.setup.configurationChanges = { scopes_supported: allScopes.slice(0, 2), authorization_server: `${platform.origin}/audience` };
  assert.equal((await platform.setup.paste(address, { invitation: aged(server, address, 6) })).status, 200);
  assert.equal((await listed(server)).find(({ issuer }) => issuer === platform.issuer).tokenAudience, `${platform.origin}/audience`);
});

test("a server with a public address puts it in invitations, and is not sent to its own machine", async (t) => {
  const storage = await newCampus(t);
  const server = Object.assign(await Server.start(t, [...storage.flags, "--public-url", "https://physics.example/lab"]), { keyFile: storage.keyFile });
  const platform = await Platform.start(t, "Moodle", server, { registration: "none" });
  const operator = await User.named(server, "olga", "operator", "");
  const { url, expireTime } = await operator.call("LtiService/InvitePlatform", { days: 2 });
  assert.equal(Math.round((Date.parse(expireTime) - Date.now()) / 3600e3), 48);
  assert.match(url, /^https:\/\/physics.example\/lab\/lti\/register\?/);
  assert.match((await platform.setup.paste(url.replace("https://physics.example/lab/", server.url))).page, /own machine/);
  assert.deepEqual(platform.setup.requests, []);
  assert.equal((await platform.setup.paste(await invite(server, { issuer: platform.issuer }))).status, 200);
  checkWishes(platform.setup.tool, "https://physics.example/lab/");
});

test("Canvas takes its key from a URL, and its signed launches say where the school's site is", async (t) => {
  const server = await newCampus(t);
  const [platform, signIn] = [await Platform.start(t, "Canvas", server), await Platform.start(t, "Canvas", server, { registration: "none" })];
  await platform.setup.takeCanvasKey(`${server.url}lti/canvas.json`);
  checkWishes(platform.setup.tool, server.url);
  // Its logins, tokens and keys are on a host that all schools share.
  signIn.answer = platform.answer.bind(platform);
  const shared = { authUrl: `${signIn.origin}/auth?site=1`, tokenUrl: `${signIn.origin}/token`, keysUrl: `${signIn.origin}/keys` };
  await platform.register(server, { ...shared, deploymentIds: [], learnFromLaunches: true });

  const begun = await platform.begin("prof");
  assert.equal((await platform.finish({ ...begun, idToken: await platform.sign(begun.claims, { ...signIn.key, kid: platform.key.kid }) })).status, 401);
  assert.equal((await listed(server))[0].origins, undefined);
  await (await platform.launch(server, "prof")).publish();
  assert.deepEqual((await listed(server))[0].origins, [platform.origin]);
  await (await platform.launch(server, "ada")).submit("motion");
  await eventually(() => platform.scoreOf("ada") === "3/10");

  const { keys: [{ n, e }] } = await (await fetch(`${server.url}lti/keys`)).json();
  const pem = await (await fetch(`${server.url}lti/key.pem`)).text();
  assert.deepEqual(await exportJWK(await importSPKI(pem, "RS256", { extractable: true })), { kty: "RSA", n, e });
});
