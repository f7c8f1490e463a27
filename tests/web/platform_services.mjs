// What a tool calls on a platform: the token service and the gradebook. `Platform` extends this, and
// supplies `isCanvas`, `origin`, `clientId`, `audience`, `toolKeys` and `links`.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { jwtVerify } from "jose";
import { Members } from "./platform_members.mjs";

export const services = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint";
const scoreScope = "https://purl.imsglobal.org/spec/lti-ags/scope/score";
const resultScope = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly";

export class PlatformServices {
  members = new Members(this);
  // By column and user: the grade that is shown, what the Result service gives, and Canvas's record of a submission.
  scores = new Map();
  results = new Map();
  submissions = new Map();
  allowedAttempts = Infinity; // Canvas's own limit.
  posts = []; // Each with its status.
  tokens = new Map(); // Each with its scopes.
  assertions = new Set();
  // Faults for a test to switch on.
  throttles = false;
  repliesToLose = 0;
  withholdsScope = false;
  withholdsResults = false;
  redirectsTo = "";

  get scopes() {
    return [...(this.withholdsScope ? [] : [scoreScope]), ...(this.withholdsResults ? [] : [resultScope])];
  }

  // What a launch of that link says of the services.
  serviceClaims(link) {
    const lineitem = this.isCanvas ? `${this.origin}/line_items/${link}` : `${this.origin}/line_items/${link}/lineitem?type_id=1`;
    return { ...this.members.claims, [services]: { scope: this.scopes, ...(this.links[link].lineItem && { lineitem }) } };
  }

  async grantToken(form) {
    assert.deepEqual([form.get("grant_type"), form.get("client_assertion_type")], ["client_credentials", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"]);
    const { payload } = await jwtVerify(form.get("client_assertion"), this.toolKeys, { issuer: this.clientId, subject: this.clientId, audience: this.audience, requiredClaims: ["exp", "iat", "jti"] });
    assert.ok(!this.assertions.has(payload.jti));
    this.assertions.add(payload.jti);
    const asked = form.get("scope").split(" ");
    const granted = asked.filter((scope) => [...this.scopes, ...this.members.scopes].includes(scope));
    if (this.isCanvas && granted.length < asked.length) return [{ error: "invalid_scope" }, 400];
    const token = randomUUID();
    this.tokens.set(token, granted);
    return [{ access_token: token, token_type: this.isCanvas ? "Bearer" : "bearer", expires_in: 3600, scope: granted.join(" ") }];
  }

  allows(headers, scope) {
    return this.tokens.get(headers.authorization?.replace("Bearer ", ""))?.includes(scope);
  }

  resultsFor(headers, pathname, query) {
    if (this.throttles) return ["403 Forbidden (Rate Limit Exceeded)", 403];
    const [, column] = (this.isCanvas ? /^\/line_items\/(\d+)\/results$/ : /^\/line_items\/(\d+)\/lineitem\/results$/).exec(pathname) ?? [];
    if (!column) return ["", 404];
    if (!this.allows(headers, resultScope)) return ["", 401];
    const wanted = [...this.results].filter(([cell]) => (query.has("user_id") ? cell === `${column} ${query.get("user_id")}` : cell.startsWith(`${column} `)));
    return [wanted.map(([, { userId, scoreGiven, scoreMaximum }]) => ({ userId, resultScore: scoreGiven, resultMaximum: scoreMaximum }))];
  }

  // A teacher types a grade out of 100, or with no `points` clears it. The result keeps the tool's scale.
  gradeByHand(userId, points, column = 0) {
    const cell = `${column} ${userId}`;
    const { scoreMaximum = 100, timestamp = new Date().toISOString() } = this.results.get(cell) ?? {};
    this.results.set(cell, { userId, scoreGiven: points && (points * scoreMaximum) / 100, scoreMaximum, timestamp });
    if (points === undefined) this.scores.delete(cell);
    else this.scores.set(cell, { scoreGiven: points, scoreMaximum: 100, byHand: true });
  }

  statusOfScore(headers, url, score) {
    const [, column] = (this.isCanvas ? /^\/line_items\/(\d+)\/scores$/ : /^\/line_items\/(\d+)\/lineitem\/scores\?type_id=1$/).exec(url) ?? [];
    if (!column) return 404;
    if (!this.allows(headers, scoreScope)) return 401;
    if (headers["content-type"] !== "application/vnd.ims.lis.v1.score+json" || !score.activityProgress) return 400;
    if (/^(prof|dropped)/.test(score.userId)) return this.isCanvas ? 422 : 400;
    const cell = `${column} ${score.userId}`;
    const before = this.results.get(cell);
    const [time, last] = [Date.parse(score.timestamp), Date.parse(before?.timestamp)];
    if (this.isCanvas ? time < last : Math.floor(time / 1000) <= Math.floor(last / 1000)) return this.isCanvas ? 400 : 409;
    const { new_submission: isNew = true, prioritize_non_tool_grade: keepsAnyGrade } = score["https://canvas.instructure.com/lti/submission"] ?? {};
    if (this.isCanvas && isNew) {
      const { attempts = 0, submittedAt } = this.submissions.get(cell) ?? {};
      if (attempts >= this.allowedAttempts) return 422;
      const at = Date.parse(score.submission?.submittedAt ?? new Date().toISOString());
      if (at !== submittedAt) this.submissions.set(cell, { attempts: attempts + 1, submittedAt: at });
    }
    // The result becomes the tool's even where the grade stays.
    this.results.set(cell, score.gradingProgress === "FullyGraded" ? score : { ...score, scoreGiven: undefined });
    const stays = this.isCanvas ? keepsAnyGrade && this.scores.has(cell) : this.scores.get(cell)?.byHand;
    if (!stays) this.scores.set(cell, this.results.get(cell));
    return 200;
  }

  scoreOf(user, column = 0) {
    const score = this.scores.get(`${column} ${user}`);
    return score && `${score.scoreGiven}/${score.scoreMaximum}`;
  }

  // `reply` takes a body, as text or JSON, and a status.
  async serve(request, response, body, reply) {
    const { pathname, searchParams: query } = new URL(request.url, this.origin);
    if (pathname === this.members.path) return this.members.serve(request, response);
    if (pathname === "/token") return reply(...(await this.grantToken(new URLSearchParams(body))));
    if (request.method !== "POST") return reply(...this.resultsFor(request.headers, pathname, query));
    if (this.redirectsTo) return response.writeHead(307, { Location: this.redirectsTo }).end();
    const score = JSON.parse(body);
    const status = this.statusOfScore(request.headers, request.url, score);
    this.posts.push({ ...score, status });
    return this.repliesToLose-- > 0 ? request.socket.destroy() : reply(status === 200 ? {} : { error: "<b>no</b>" }, status);
  }
}
