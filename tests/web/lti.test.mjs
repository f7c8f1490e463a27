// Registration, login and launch, without a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import https from "node:https";
import test from "node:test";
import { base64url, decodeJwt, exportSPKI, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { engines, newCampus, User } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { linking, lti, modes, Platform } from "./platform.mjs";
import { closeListener, program, scratch, Server, tokenFor } from "./server.mjs";

const now = () => Math.floor(Date.now() / 1000);

for (const [i, mode] of modes.entries()) {
  test(`${mode}: a launch that is expired, wrongly addressed or wrongly signed is refused`, async (t) => {
    const server = await newCampus(t, engines[i]);
    const platform = await Platform.start(t, mode, server);
    const attempt = async (changes, sign) => {
      const begun = await platform.begin("ada");
      const claims = { ...begun.claims, ...changes };
      return platform.finish({ ...begun, claims, idToken: await sign?.(claims) });
    };
    const forger = { kid: platform.key.kid, ...(await generateKeyPair("RS256")) };
    const publicKey = new TextEncoder().encode(await exportSPKI(platform.key.publicKey));
    const altered = async (claims) => (await platform.sign(claims)).replace(/\..*\./, `.${base64url.encode(JSON.stringify({ ...claims, sub: "prof" }))}.`);
    const faults = [
      [/has expired/, { exp: now() - 90 }],
      [/has expired/, { exp: undefined }],
      [/in the future/, { iat: now() + 90 }],
      [/in the future/, { nbf: now() + 90 }],
      [/`exp` is not a number of seconds/, { exp: Date.now() + 60_000 }],
      [/another issuer/, { iss: "https://other.example" }],
      [/another tool/, { aud: "other", azp: undefined }],
      [/another tool/, { aud: [platform.clientId, "other"], azp: "other" }],
      [/another tool/, { aud: [platform.clientId, "other"], azp: undefined }],
      [/addressed to/, { [`${lti}target_link_uri`]: "https://other.example/lti/launch" }],
      [/deployment `&lt;b&gt;`/, { [`${lti}deployment_id`]: "<b>" }],
      [/another login/, { nonce: (await platform.begin("ada")).claims.nonce }],
      [/names no user/, { sub: undefined }],
      [/not from a course/, { [`${lti}context`]: undefined }],
      [/not of LTI 1.3/, { [`${lti}version`]: "1.1" }],
      [/unknown kind/, { [`${lti}message_type`]: "Other" }],
      [/not signed by the platform/, {}, (claims) => platform.sign(claims, forger)],
      [/not signed by the platform/, {}, altered],
      [/does not list/, {}, (claims) => platform.sign(claims, { ...forger, kid: "other" })],
      [/no `kid`/, {}, (claims) => platform.sign(claims, { privateKey: platform.key.privateKey })],
      [/header is too large/, {}, (claims) => platform.sign(claims, { ...forger, kid: "k".repeat(5000) })],
      [/RS256/, {}, (claims) => new UnsecuredJWT(claims).encode()],
      [/RS256/, {}, (claims) => new SignJWT(claims).setProtectedHeader({ alg: "HS256", kid: forger.kid }).sign(publicKey)],
    ];
    for (const [why, changes, sign] of faults) {
      const { status, page } = await attempt(changes, sign);
      assert.equal(status, 401, String(why));
      assert.match(page, why);
    }
    for (const changes of [{ exp: now() - 30 }, { iat: now() + 30 }, { aud: [platform.clientId, "other"], azp: platform.clientId }]) {
      assert.equal((await attempt(changes)).status, 303, JSON.stringify(changes));
    }
    assert.equal(await server.metric('atwood_lti_launches_total{outcome="refused"}'), faults.length);
    assert.doesNotMatch(server.log, /eyJ/);
  });

  test(`${mode}: a launch holds once, on any replica, and only in the browser that began it`, async (t) => {
    const server = await newCampus(t, engines[i]);
    const platform = await Platform.start(t, mode, server);
    const [begun, other] = [await platform.begin("ada"), await platform.begin("mal")];
    const secret = begun.cookie.split("=")[1];
    for (const changes of [{ cookie: "" }, { cookie: other.cookie }, { cookie: "", fields: { secret } }, { state: other.state }, { state: `${begun.state.slice(0, -3)}AAA` }]) {
      assert.equal((await platform.finish({ ...begun, ...changes })).status, 401, Object.keys(changes).join());
    }
    const racing = await Promise.all([1, 2, 3, 4].map(() => platform.finish(begun)));
    assert.deepEqual(racing.map(({ status }) => status).sort(), [303, 401, 401, 401]);
    platform.backend = (await Server.start(t, [...server.flags, "--public-url", server.url])).url;
    assert.match((await platform.finish(begun)).page, /used already/);
    assert.equal((await platform.finish(other)).place.origin, new URL(server.url).origin);
  });
}

test("roles are matched whole, no launch makes an operator, and users and courses are kept apart", async (t) => {
  const server = await newCampus(t);
  const [platform, neighbour] = [await Platform.start(t, "Canvas", server), await Platform.start(t, "Canvas", server)];
  const holder = async (from, changes) => decodeJwt((await from.launch(server, "ada", 0, changes)).token);
  const vocabulary = "http://purl.imsglobal.org/vocab/lis/v2/";
  const roleOf = async (...roles) => (await holder(platform, { [`${lti}roles`]: roles.map((role) => vocabulary + role), role: "operator" })).role;
  assert.equal(await roleOf("membership/Instructor#TeachingAssistant", "institution/person#Instructor", "system/person#Administrator"), "assistant");
  assert.equal(await roleOf("membership#InstructorX", "institution/person#Instructor", "system/person#Administrator"), "student");
  assert.equal(await roleOf("membership#Instructor", "membership#Administrator", "system/person#SysAdmin"), "instructor");

  const [ada, again, elsewhere, namesake] = [await holder(platform), await holder(platform), await holder(platform, { [`${lti}context`]: { id: "course-2" } }), await holder(neighbour)];
  assert.deepEqual([again.sub, again.course, elsewhere.sub], [ada.sub, ada.course, ada.sub]);
  assert.equal(new Set([ada.course, elsewhere.course, namesake.course]).size, 3);
  assert.notEqual(namesake.sub, ada.sub);
  assert.throws(() => tokenFor(ada.sub), new RegExp(`${program}[^]*kept for learning platforms`));
  await assert.rejects((await platform.launch(server, "prof")).call("LtiService/ListPlatforms"), { code: "permission_denied" });
  const { iss, login_hint } = platform.loginFor("ada", 0);
  assert.match(await (await fetch(`${server.url}lti/login?${new URLSearchParams({ iss, login_hint })}`)).text(), /several registrations/);
});

test("a platform's new key is taken up, and strangers cannot make us flood it", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", server);
  await Promise.all(Array.from({ length: 10 }, (_, i) => platform.launch(server, `s${i}`)));
  assert.equal(platform.keySetFetches, 1);
  const withdrawn = platform.key;
  await platform.rotateKey();
  await Promise.all(["ada", "bob", "cy"].map((user) => platform.launch(server, user)));
  assert.equal(platform.keySetFetches, 2);
  const begun = await platform.begin("ada");
  assert.equal((await platform.finish({ ...begun, idToken: await platform.sign(begun.claims, withdrawn) })).status, 401);
});

test("behind a proxy that ends TLS, a launch works with a platform whose certificate is trusted", async (t) => {
  const [key, cert] = [`${scratch}/key.pem`, `${scratch}/cert.pem`];
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, "-keyout", key, "-out", cert], { stdio: "pipe" });
  const doubting = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", doubting);
  const secure = https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, (request, response) => void platform.answer(request, response));
  await once(secure.listen(0, "127.0.0.1"), "listening");
  cleanUp(t, () => closeListener(secure));
  await platform.register(doubting, { keysUrl: `https://localhost:${secure.address().port}/keys` });
  assert.match((await platform.finish(await platform.begin("ada"))).page, /certificate/);

  const trusting = await Server.start(t, [...doubting.flags, "--public-url", "https://physics.example/lab"], 0, { SSL_CERT_FILE: cert });
  Object.assign(platform, { tool: "https://physics.example/lab/", backend: trusting.url });
  const begun = await platform.begin("ada");
  assert.match(begun.cookie, /^__Host-/);
  const { place, fields } = await platform.finish(begun);
  assert.deepEqual([place.origin + place.pathname, fields.get("assignment")], [platform.tool, "toss"]);
});

test("only staff pick, with a ticket of their own, and a link leads nowhere else", async (t) => {
  const server = await newCampus(t);
  const platform = await Platform.start(t, "Moodle", server);
  assert.equal((await platform.finish(await platform.begin("ada", "pick"))).status, 403);
  const begun = await platform.begin("prof", "pick");
  for (const deep_link_return_url of ["javascript:alert(1)", "https://other.example/return"]) {
    const settings = { [`${linking}deep_linking_settings`]: { accept_types: ["ltiResourceLink"], deep_link_return_url } };
    assert.equal((await platform.finish({ ...begun, claims: { ...begun.claims, ...settings } })).status, 400);
  }
  const { fields, place } = await platform.finish(begun);
  const pick = (user, lab) => user.call("LtiService/CreateDeepLink", { ticket: fields.get("picking"), lab });
  const prof = new User(server, fields.get("token"));
  assert.equal((await pick(prof, "model=kepler")).returnUrl, `${platform.origin}/return?course=1&key=a%20b`);
  await assert.rejects(pick(await platform.launch(server, "prof2"), "model=kepler"), { code: "invalid_argument" });
  for (const lab of ["model=a\r\nSet-Cookie: a=b", "%74oken=stolen"]) {
    await assert.rejects(pick(prof, lab), { code: "invalid_argument" });
    await assert.rejects(platform.launch(server, "ada", 0, { [`${lti}custom`]: { lab } }), /not a set-up/);
  }
  const framers = async (url) => /frame-ancestors (.*)/.exec((await fetch(url)).headers.get("content-security-policy"))[1].trim().split(/ +/);
  assert.deepEqual(await framers(place), ["'self'", platform.origin]);
  assert.deepEqual(await framers(`${server.url}?frame=${fields.get("picking")}`), ["'self'"]);
});

test("a registration is checked, listed in pages and can be removed", async (t) => {
  const server = await newCampus(t);
  const [platform, other] = [await Platform.start(t, "Moodle", server), await Platform.start(t, "Canvas", server)];
  const faults = [{ keysUrl: "http://lms.example/keys" }, { tokenUrl: "https://a@lms.example/" }, { authUrl: "file:///etc/passwd" }, { origins: ["https://*.example"] }, { deploymentIds: [] }, { clientId: " 1" }];
  for (const fault of faults) await assert.rejects(platform.register(server, fault), { code: "invalid_argument" }, JSON.stringify(fault));
  const operator = await User.named(server, "olga", "operator", "");
  const listed = async () => (await operator.all("LtiService/ListPlatforms", { pageSize: 1 }, "platforms")).map(({ clientId }) => clientId).sort();
  assert.deepEqual(await listed(), [platform.clientId, other.clientId].sort());
  const begun = await platform.begin("ada");
  await operator.call("LtiService/DeletePlatform", { issuer: platform.issuer, clientId: platform.clientId });
  assert.deepEqual(await listed(), [other.clientId]);
  assert.match((await platform.finish(begun)).page, /no longer registered/);
  const { keys } = await (await fetch(`${server.url}lti/keys`)).json();
  assert.deepEqual(Object.keys(keys[0]).sort(), ["alg", "e", "kid", "kty", "n", "use"]);
});
