// A learning platform on loopback, in the manner of Canvas or of Moodle. It signs and verifies with
// `jose`, and is as strict as they are. Its pages are at localhost, which is another site than the
// tool's 127.0.0.1.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";
import { createRemoteJWKSet, exportJWK, generateKeyPair, jwtVerify, SignJWT } from "jose";
import { User } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { PlatformServices } from "./platform_services.mjs";
import { PlatformSetup } from "./platform_setup.mjs";
import { closeListener } from "./server.mjs";

export { services } from "./platform_services.mjs";
export const modes = ["Canvas", "Moodle"];
export const lti = "https://purl.imsglobal.org/spec/lti/claim/";
export const linking = "https://purl.imsglobal.org/spec/lti-dl/claim/";
const vocabulary = "http://purl.imsglobal.org/vocab/lis/v2/";

// By how a user's name begins: the roles that Canvas sends, and Moodle's. Everyone else is a learner.
const rolesByName = {
  prof: [["membership#Instructor"], ["membership#Instructor"]],
  assistant: [["membership#Instructor", "membership/Instructor#TeachingAssistant"], ["membership#Instructor"]],
  designer: [["membership#ContentDeveloper"], ["membership#Learner"]],
  observer: [["membership#Mentor"], ["membership#Learner"]],
  admin: [["institution/person#Administrator"], ["membership#Instructor", "institution/person#Administrator", "system/person#Administrator"]],
};

const escaped = (text) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const posting = (action, fields, target = "_self") =>
  `<form method="post" action="${escaped(action)}" target="${target}">${Object.entries(fields).map(([name, value]) => `<input type="hidden" name="${name}" value="${escaped(value)}">`).join("")}</form><script>document.forms[0].submit()</script>`;

// Canvas keeps a tool's values in a frame beside the tool's own.
const storageFrame = `<script>
  const kept = new Map();
  addEventListener("message", ({ data: { subject, message_id, key, value }, origin, source }) => {
    if (subject === "lti.put_data") kept.set(origin + key, value);
    source.postMessage({ subject: subject + ".response", message_id, key, value: kept.get(origin + key) }, origin);
  });</script>`;

// The address that an operator gives a platform's administrator.
export async function invite(server, terms = {}) {
  return (await (await User.named(server, "olga", "operator", "")).call("LtiService/InvitePlatform", { toolUrl: server.url, ...terms })).url;
}

export class Platform extends PlatformServices {
  clientId = randomUUID();
  deployment = "7:mechanics";
  links = [{ custom: { assignment: "toss" }, lineItem: {} }];
  keySetFetches = 0;
  setup = new PlatformSetup(this);
  down = false; // A fault for a test to switch on.

  // With `registration: "invitation"` among the settings it registers itself, and with "none" nothing does.
  static async start(t, mode, server, settings = {}) {
    const platform = Object.assign(new Platform(), { isCanvas: mode === "Canvas", tool: server.url, backend: server.url }, settings);
    await platform.rotateKey();
    const listener = http.createServer((request, response) => void platform.answer(request, response));
    await once(listener.listen(0, "127.0.0.1"), "listening");
    cleanUp(t, () => closeListener(listener));
    platform.origin = `http://localhost:${listener.address().port}`;
    // All hosted Canvas sites share one issuer, and want an audience that is not their token URL.
    // One that is hosted by its school has its own address for both.
    const isHosted = platform.isCanvas && !platform.registration;
    platform.issuer = isHosted ? "https://canvas.instructure.com" : platform.origin;
    platform.audience = isHosted ? "https://canvas.instructure.com/login/oauth2/token" : `${platform.origin}/token`;
    platform.toolKeys = createRemoteJWKSet(new URL(`${server.url}lti/keys`));
    if (!platform.registration) await platform.register(server);
    if (platform.registration === "invitation") {
      const { status, page } = await platform.setup.paste(await invite(server));
      assert.equal(status, 200, page);
    }
    return platform;
  }

  async rotateKey() {
    this.key = { kid: randomUUID(), ...(await generateKeyPair("RS256")) };
  }

  async register(server, changes = {}) {
    const { issuer, clientId, origin } = this;
    const urls = { authUrl: `${origin}/auth?site=1`, tokenUrl: `${origin}/token`, keysUrl: `${origin}/keys` };
    const platform = { issuer, clientId, deploymentIds: [this.deployment], ...urls, ...(this.isCanvas && { tokenAudience: this.audience }), ...changes };
    await (await User.named(server, "olga", "operator", "")).call("LtiService/RegisterPlatform", { platform });
  }

  // `link` is an index of the links, "pick" for Deep Linking, or "INDEX/USER" to open that user's work from the gradebook.
  loginFor(user, link) {
    const storage = this.isCanvas && { lti_storage_target: "post_message_forwarding" };
    return { iss: this.issuer, client_id: this.clientId, login_hint: `${user} & θ`, lti_message_hint: `{"link":"${link}"}`, target_link_uri: `${this.tool}lti/launch`, ...storage };
  }

  rolesOf(user) {
    const [inCanvas, inMoodle] = Object.entries(rolesByName).find(([name]) => user.startsWith(name))?.[1] ?? [["membership#Learner"], ["membership#Learner"]];
    return (this.isCanvas ? inCanvas : inMoodle).map((role) => vocabulary + role);
  }

  // SpeedGrader launches the address that came with the student's last submission. Moodle has a message for it.
  reviewClaims(link, user) {
    if (this.isCanvas) {
      const sent = this.posts.filter(({ userId, status }) => userId === user && status === 200).map((score) => score["https://canvas.instructure.com/lti/submission"]);
      const { submission_type: type, submission_data: url } = sent.findLast((submission) => submission.new_submission) ?? {};
      assert.equal(type, "basic_lti_launch", "SpeedGrader has nothing to show");
      return { [`${lti}target_link_uri`]: url.replaceAll("%", "%25"), [`${lti}custom`]: {} };
    }
    assert.ok(this.links[link].lineItem.submissionReview, "the column offers no review");
    return { [`${lti}message_type`]: "LtiSubmissionReviewRequest", [`${lti}for_user`]: { user_id: user } };
  }

  claimsFor(query) {
    const fixed = { site: "1", scope: "openid", response_type: "id_token", response_mode: "form_post", prompt: "none", client_id: this.clientId, redirect_uri: `${this.tool}lti/launch` };
    for (const [name, value] of Object.entries(fixed)) assert.equal(query.get(name), value, name);
    const [, sub] = /^(.*) & θ$/.exec(query.get("login_hint"));
    const [link, reviewed] = JSON.parse(query.get("lti_message_hint")).link.split("/");
    if (sub.startsWith("prof")) this.members.editors.add(sub);
    const now = Math.floor(Date.now() / 1000);
    const claims = {
      iss: this.issuer, ...(this.isCanvas ? { aud: [this.clientId], azp: this.clientId } : { aud: this.clientId }),
      sub, name: `Name of ${sub}`, email: `${sub}@school.example`, iat: now, exp: now + 60, nonce: query.get("nonce"),
      [`${lti}version`]: "1.3.0", [`${lti}deployment_id`]: this.deployment, [`${lti}context`]: { id: "course-1" },
      [`${lti}roles`]: this.rolesOf(sub), [`${lti}tool_platform`]: { product_family_code: this.isCanvas ? "canvas" : "moodle" }, [`${lti}target_link_uri`]: `${this.tool}lti/launch`,
    };
    if (link === "pick") {
      const settings = { accept_types: ["ltiResourceLink"], accept_multiple: this.isCanvas || "true", data: "csrf \"θ\"", deep_link_return_url: `${this.origin}/return?course=1&key=a%20b` };
      return { ...claims, [`${lti}message_type`]: "LtiDeepLinkingRequest", [`${linking}deep_linking_settings`]: settings };
    }
    const { course = "course-1", history } = this.links[link];
    const custom = { ...(history && { [Object.entries(this.setup.tool.variables).find(([, value]) => value === "$Context.id.history")[0]]: history }), ...this.links[link].custom };
    return { ...claims, [`${lti}context`]: { id: course }, [`${lti}message_type`]: "LtiResourceLinkRequest", [`${lti}resource_link`]: { id: link }, [`${lti}custom`]: custom, ...this.serviceClaims(link), ...(reviewed && this.reviewClaims(link, reviewed)) };
  }

  sign(claims, { kid, privateKey } = this.key) {
    return new SignJWT(claims).setProtectedHeader({ alg: "RS256", kid }).sign(privateKey);
  }

  // The steps of a browser with no frame, up to the form that it would post to the tool. `backend`
  // is where a proxy at the tool's address would pass it on to.
  async begin(user, link = 0) {
    const login = await new Promise((resolve, reject) => {
      const url = `${this.backend}lti/login?${new URLSearchParams(this.loginFor(user, link))}`;
      http.get(url, { headers: { "Sec-Fetch-Dest": "document" } }, (response) => resolve(response.resume())).on("error", reject);
    });
    const query = new URL(login.headers.location).searchParams;
    return { claims: this.claimsFor(query), state: query.get("state"), cookie: login.headers["set-cookie"][0].split(";")[0] };
  }

  async finish({ claims, state, cookie, idToken, fields, origin = this.origin }) {
    const body = new URLSearchParams({ id_token: idToken ?? (await this.sign(claims)), state, ...fields });
    const response = await fetch(`${this.backend}lti/launch`, { method: "POST", body, redirect: "manual", headers: { Origin: origin, Cookie: cookie } });
    const place = new URL(response.headers.get("location") ?? this.tool);
    return { status: response.status, page: await response.text(), place, fields: new URLSearchParams(place.hash.slice(1)) };
  }

  async launch(server, user, link = 0, changes = {}) {
    const begun = await this.begin(user, link);
    const { status, page, fields } = await this.finish({ ...begun, claims: { ...begun.claims, ...changes } });
    assert.equal(status, 303, page);
    return new User(server, fields.get("token"));
  }

  // Deep Linking without a browser. `content` is an `assignmentId` or a `lab`. Gives the new link's index.
  async pick(server, user, content) {
    const { status, page, fields } = await this.finish(await this.begin(user, "pick"));
    assert.equal(status, 303, page);
    const { returnUrl, jwt } = await new User(server, fields.get("token")).call("LtiService/CreateDeepLink", { ticket: fields.get("picking"), ...content });
    const response = await fetch(returnUrl, { method: "POST", body: new URLSearchParams({ JWT: jwt }) });
    assert.match(await response.text(), /^Added link/);
    return this.links.length - 1;
  }

  // Each link of the first course gets a copy, with an empty column. The tool must have registered itself.
  copyCourse(course) {
    this.links.push(...this.links.filter((link) => !link.course).map((link) => ({ ...structuredClone(link), course, history: "course-1" })));
  }

  coursePage(query) {
    const login = this.loginFor(query.get("user"), query.get("link"));
    const frame = (source) => `<iframe name="tool" src="${escaped(source)}" style="width: 98vw; height: 92vh"></iframe>`;
    return this.isCanvas
      ? `<iframe hidden name="post_message_forwarding" src="/storage"></iframe>${frame("about:blank")}${posting(`${this.tool}lti/login`, login, "tool")}`
      : frame(`${this.tool}lti/login?${new URLSearchParams(login)}`);
  }

  async takeLink(query, form, headers) {
    assert.ok(this.isCanvas || headers["sec-fetch-dest"] !== "document", "Moodle takes a link only in its own frame");
    assert.deepEqual([[...form.keys()], query.get("key")], [["JWT"], "a b"]);
    // Blackboard wants the `sub` too, and Brightspace the `kid`.
    const { payload, protectedHeader } = await jwtVerify(form.get("JWT"), this.toolKeys, { issuer: this.clientId, subject: this.clientId, audience: this.issuer, algorithms: ["RS256"], requiredClaims: ["exp", "iat", "nonce"] });
    assert.deepEqual([`${lti}message_type`, `${lti}version`, `${lti}deployment_id`, `${linking}data`].map((name) => payload[name]), ["LtiDeepLinkingResponse", "1.3.0", this.deployment, "csrf \"θ\""]);
    const [item] = payload[`${linking}content_items`];
    assert.deepEqual([item.type, item.url], ["ltiResourceLink", `${this.tool}lti/launch`]);
    assert.ok(protectedHeader.kid);
    if (!this.isCanvas) {
      const { scoreMaximum = 100 } = item.lineItem ?? {};
      assert.ok(Number.isInteger(scoreMaximum) && scoreMaximum > 0 && scoreMaximum <= 100, "Invalid grade value");
      await (await fetch(`${this.backend}lti/launch`)).text(); // It looks for a cartridge at the activity's address.
    }
    return `Added link ${this.links.push(item) - 1}`;
  }

  async answer(request, response) {
    const { pathname, searchParams: query } = new URL(request.url, this.origin);
    const reply = (body, status = 200) => response.writeHead(status, { "Content-Type": typeof body === "string" ? "text/html; charset=utf-8" : "application/json" }).end(typeof body === "string" ? body : JSON.stringify(body));
    try {
      const body = await readText(request);
      if (this.down) return request.socket.destroy();
      if (pathname === "/course") return reply(this.coursePage(query));
      if (pathname === "/storage") return reply(storageFrame);
      if (pathname === "/auth") return reply(posting(query.get("redirect_uri"), { id_token: await this.sign(this.claimsFor(query)), state: query.get("state") }));
      if (pathname === "/return") return reply(await this.takeLink(query, new URLSearchParams(body), request.headers));
      if (pathname.startsWith("/setup/")) return reply(...this.setup.serve(request, body));
      if (pathname === "/keys") return reply({ keys: [{ ...(await exportJWK(this.key.publicKey)), kid: this.key.kid, use: "sig" }], fetches: ++this.keySetFetches });
      return await this.serve(request, response, body, reply);
    } catch (error) {
      return reply(escaped(String(error)), 400);
    }
  }
}
