// How a platform takes a tool's configuration: by Dynamic Registration, or as Canvas's JSON.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

const toolClaim = "https://purl.imsglobal.org/spec/lti-tool-configuration";
const canvasPrefix = "https://canvas.instructure.com/lti/";
const canvasPlacements = ["assignment_selection", "link_selection", "editor_button", "course_navigation"];
export const allScopes = [
  ...["score", "result.readonly", "lineitem", "lineitem.readonly"].map((name) => `https://purl.imsglobal.org/spec/lti-ags/scope/${name}`),
  "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly",
];

export class PlatformSetup {
  registrationToken = randomUUID();
  requests = []; // The path of each.
  // For a test to alter what the platform says.
  configurationChanges = {};
  answerChanges = {};
  tool; // What the tool has asked for: its URLs, `scopes`, `placements` and `variables`.

  constructor(platform) {
    this.platform = platform;
  }

  get configuration() {
    const { issuer, origin, isCanvas } = this.platform;
    return {
      issuer, authorization_endpoint: `${origin}/auth?site=1`, token_endpoint: `${origin}/token`, jwks_uri: `${origin}/keys`,
      registration_endpoint: `${origin}/setup/registrations`, scopes_supported: ["openid", ...allScopes],
      ...(isCanvas && { authorization_server: new URL(origin).host }),
      "https://purl.imsglobal.org/spec/lti-platform-configuration": { product_family_code: isCanvas ? "canvas" : "moodle" },
      ...this.configurationChanges,
    };
  }

  // What the platform opens in a frame, once its administrator has pasted `address`.
  frameFor(address, changes = {}) {
    const url = new URL(address);
    const fields = { openid_configuration: `${this.platform.origin}/setup/openid`, registration_token: this.registrationToken, ...changes };
    for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
    return url.href;
  }

  async paste(address, changes) {
    const response = await fetch(this.frameFor(address, changes));
    return { status: response.status, page: await response.text() };
  }

  takeRegistration(asked) {
    const { isCanvas, clientId, deployment } = this.platform;
    const tool = asked[toolClaim];
    for (const value of [asked.client_name, asked.initiate_login_uri, asked.jwks_uri, tool.domain, tool.target_link_uri]) assert.ok(value && typeof value === "string");
    for (const list of [asked.response_types, asked.grant_types, asked.redirect_uris, tool.claims, tool.messages]) assert.ok(Array.isArray(list));
    assert.deepEqual([asked.application_type, asked.token_endpoint_auth_method], ["web", "private_key_jwt"]);
    assert.ok(asked.response_types.includes("id_token") && ["implicit", "client_credentials"].every((type) => asked.grant_types.includes(type)));
    assert.equal(tool.domain, new URL(tool.target_link_uri).host);
    const picking = tool.messages.find(({ type }) => type === "LtiDeepLinkingRequest");
    const placements = isCanvas ? picking.placements.map((name) => (name === "ContentArea" ? "link_selection" : name.replace(canvasPrefix, ""))) : [];
    this.keep({ login: asked.initiate_login_uri, redirects: asked.redirect_uris, keys: asked.jwks_uri, scopes: asked.scope.split(" "), placements, variables: tool.custom_parameters });
    // Canvas has no deployment until the app is added to an account or a course.
    return { ...asked, client_id: clientId, [toolClaim]: { ...tool, ...(!isCanvas && { deployment_id: deployment }) }, ...this.answerChanges };
  }

  async takeCanvasKey(url) {
    const key = await (await fetch(url)).json();
    for (const name of ["title", "description", "target_link_uri", "oidc_initiation_url", "public_jwk_url"]) assert.equal(typeof key[name], "string", name);
    const { placements } = key.extensions.find(({ platform }) => platform === "canvas.instructure.com").settings;
    assert.ok(placements.every(({ message_type }) => message_type === "LtiDeepLinkingRequest"));
    this.keep({ login: key.oidc_initiation_url, redirects: [key.target_link_uri], keys: key.public_jwk_url, scopes: key.scopes, placements: placements.map(({ placement }) => placement), variables: key.custom_fields });
  }

  keep(tool) {
    assert.ok(tool.scopes.every((scope) => scope !== "openid" && this.configuration.scopes_supported.includes(scope)), "invalid scopes");
    assert.ok(tool.placements.every((name) => canvasPlacements.includes(name)), "invalid placements");
    assert.ok(Object.values(tool.variables).every((value) => typeof value === "string"));
    this.tool = tool;
  }

  // Gives the answer's body and status.
  serve(request, body) {
    const { pathname, searchParams: query } = new URL(request.url, this.platform.origin);
    this.requests.push(pathname);
    if (pathname === "/setup/page") {
      const listen = `addEventListener("message", ({ data }) => data.subject === "org.imsglobal.lti.close" && document.body.replaceChildren("The tool is waiting to be turned on"))`;
      return [`<script>${listen}</script><iframe src="${this.frameFor(query.get("address")).replaceAll("&", "&amp;")}"></iframe>`];
    }
    const hasToken = request.headers.authorization === `Bearer ${this.registrationToken}`;
    if (pathname === "/setup/openid") return this.platform.isCanvas && !hasToken ? ["", 401] : [this.configuration];
    if (pathname !== "/setup/registrations" || request.method !== "POST") return ["Nothing of yours is here", 404];
    if (!hasToken) return [{ error: "missing_registration_token" }, 401];
    if (!this.platform.isCanvas && this.tool) return [{ error: "token_already_used" }, 401];
    assert.equal(request.headers["content-type"], "application/json");
    return [this.takeRegistration(JSON.parse(body))];
  }
}
