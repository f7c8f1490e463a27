// What a tool calls on a platform: the token service and the gradebook. `Platform` extends this, and
// supplies `isCanvas`, `origin`, `clientId`, `audience`, `toolKeys` and `links`.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { jwtVerify } from "jose";
import { Members } from "./platform_members.mjs";

export const services = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint";
const scoreScope = "https://purl.imsglobal.org/spec/lti-ags/scope/score";
const resultScope = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly";
const lineItemScope = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem";
const canvasSubmission = "https://canvas.instructure.com/lti/submission";
const firstMadeColumn = 100;

export class PlatformServices {
  members = new Members(this);
  // By column and user: the grade that is shown, what the Result service gives, and Canvas's record of a submission.
  scores = new Map();
  results = new Map();
  submissions = new Map();
  // A link's column has the link's number, while the link has a `lineItem`. These are the tool's own.
  madeColumns = new Map();
  columnRequests = 0;
  allowedAttempts = Infinity; // Canvas's own limit.
  posts = []; // Each with its status.
  tokens = new Map(); // Each with its scopes.
  assertions = new Set();
  // Faults for a test to switch on.
  throttles = false;
  repliesToLose = 0;
  withholdsScope = false;
  withholdsResults = false;
  withholdsColumns = false;
  redirectsTo = "";

  get scopes() {
    return [...(this.withholdsScope ? [] : [scoreScope]), ...(this.withholdsResults ? [] : [resultScope]), ...(this.withholdsColumns ? [] : [lineItemScope])];
  }

  listUrlOf(course) {
    return this.isCanvas ? `${this.origin}/api/lti/courses/${course}/line_items` : `${this.origin}/courses/${course}/line_items?type_id=1`;
  }

  urlOf(column) {
    return this.isCanvas ? `${this.origin}/api/lti/courses/1/line_items/${column}` : `${this.origin}/line_items/${column}/lineitem?type_id=1`;
  }

  columnAt(number) {
    return this.madeColumns.get(Number(number)) ?? this.links[number]?.lineItem;
  }

  // A link is in the first course, unless it has a `course`.
  columnsOf(course) {
    const linked = this.links.map((link, number) => link.lineItem && [number, { ...link.lineItem, resourceLinkId: String(number), course: link.course ?? "course-1" }]);
    return [...linked.filter(Boolean), ...this.madeColumns].filter(([, column]) => column.course === course);
  }

  // What a launch of that link says of the services. A column is named only if the link has just one.
  serviceClaims(link) {
    const course = this.links[link].course ?? "course-1";
    const own = this.columnsOf(course).filter(([, { resourceLinkId }]) => resourceLinkId === String(link));
    const lineitems = this.listUrlOf(course);
    return { ...this.members.claims, [services]: { scope: this.scopes, lineitems, ...(own.length === 1 && { lineitem: this.urlOf(own[0][0]) }) } };
  }

  // Canvas gives ten at a time. Moodle gives all, unless it is asked for fewer.
  listColumns(request, response, course, query) {
    if (!this.isCanvas && request.headers.accept !== "application/vnd.ims.lis.v2.lineitemcontainer+json") return ["No context or unsupported content type", 400];
    const all = this.columnsOf(course).map(([number, column]) => ({ ...column, course: undefined, id: this.urlOf(number) }));
    if (!this.isCanvas) return [all];
    const page = Number(query.get("page") ?? 1);
    const link = (number, rel) => `<${this.listUrlOf(course)}?page=${number}&per_page=10>; rel="${rel}"`;
    response.setHeader("Link", [link(page, "current"), ...(all.length > 10 * page ? [link(page + 1, "next")] : []), link(1, "first")].join(","));
    return [all.slice(10 * page - 10, 10 * page)];
  }

  // Neither looks whether it has such a column already. Canvas has no Submission Review.
  makeColumn(headers, course, { submissionReview, ...column }) {
    if (headers["content-type"] !== "application/vnd.ims.lis.v2.lineitem+json" || !column.label || typeof column.scoreMaximum !== "number") return ["No label or Score Maximum", 400];
    const link = this.links[column.resourceLinkId];
    if ("resourceLinkId" in column && this.isCanvas && !link?.lineItem) return ["The specified resource does not exist.", 404];
    if ("resourceLinkId" in column && !link) return ["Forbidden", 403];
    const number = firstMadeColumn + this.columnRequests++;
    this.madeColumns.set(number, { ...column, course, ...(!this.isCanvas && { submissionReview }) });
    return [{ ...column, id: this.urlOf(number) }, 201];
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
    const [, column] = (this.isCanvas ? /^\/api\/lti\/courses\/1\/line_items\/(\d+)\/results$/ : /^\/line_items\/(\d+)\/lineitem\/results$/).exec(pathname) ?? [];
    if (!this.allows(headers, resultScope)) return ["Unauthorized", 401];
    if (!this.columnAt(column)) return ["The specified resource does not exist.", 404];
    if (!this.isCanvas && headers.accept !== "application/vnd.ims.lis.v2.resultcontainer+json") return ["No context or unsupported content type", 400];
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

  // Why the score is refused, as words and a status, if it is.
  refusalOf(headers, column, score) {
    if (!this.allows(headers, scoreScope)) return ["Unauthorized", 401];
    if (!this.columnAt(column)) return [this.isCanvas ? "The specified resource does not exist." : `Not Found: Grade item ${column} doesn't exist`, 404];
    const isDated = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(score.timestamp);
    const isWhole = headers["content-type"] === "application/vnd.ims.lis.v1.score+json" && isDated && score.userId && score.activityProgress && score.gradingProgress;
    const isStudent = !/^(prof|dropped)/.test(score.userId);
    const isScaled = !("scoreGiven" in score) || (score.scoreGiven >= 0 && score.scoreMaximum > 0);
    const cell = `${column} ${score.userId}`;
    const [time, last] = [Date.parse(score.timestamp), Date.parse(this.results.get(cell)?.timestamp)];
    if (!this.isCanvas) {
      if (!isWhole || !isStudent || !isScaled) return [`Incorrect score received${JSON.stringify(score)}`, 400];
      return Math.floor(time / 1000) <= Math.floor(last / 1000) ? [`Refusing score with an earlier timestamp for item ${column}`, 409] : undefined;
    }
    if (!isWhole) return ["param is missing or the value is empty", 400];
    if (!isStudent) return ["User not found in course or is not a student", 422];
    if (!isScaled) return ["ScoreMaximum not supplied when ScoreGiven present.", 422];
    if (time < last) return ["Provided timestamp before last updated timestamp", 400];
    if (Date.parse(score.submission?.submittedAt) > Date.now() + 60_000) return ["Provided submitted_at timestamp in the future", 400];
    if (this.columnAt(column).isUnpublished) return ["This assignment is still unpublished", 422];
    const hasNoAttempt = (score[canvasSubmission]?.new_submission ?? true) && this.submissions.get(cell)?.attempts >= this.allowedAttempts;
    return hasNoAttempt ? ["The maximum number of allowed attempts has been reached for this submission", 422] : undefined;
  }

  takeScore(column, score) {
    const cell = `${column} ${score.userId}`;
    const { new_submission: isNew = true, prioritize_non_tool_grade: keepsAnyGrade } = score[canvasSubmission] ?? {};
    if (this.isCanvas && isNew) {
      const { attempts = 0, submittedAt } = this.submissions.get(cell) ?? {};
      const at = Date.parse(score.submission?.submittedAt ?? new Date().toISOString());
      if (at !== submittedAt) this.submissions.set(cell, { attempts: attempts + 1, submittedAt: at });
    }
    const isGraded = score.gradingProgress === "FullyGraded" && "scoreGiven" in score;
    // The result becomes the tool's even where the grade stays. Moodle has overrides only for activities.
    this.results.set(cell, isGraded ? score : { ...score, scoreGiven: undefined });
    const stays = this.isCanvas ? isGraded && keepsAnyGrade && this.scores.has(cell) : this.scores.get(cell)?.byHand && column < firstMadeColumn;
    if (stays) return;
    if (isGraded) this.scores.set(cell, score);
    else this.scores.delete(cell);
  }

  // The grade on the column's own scale, to which both bring a score.
  gradeOf(user, column = 0) {
    const score = this.scores.get(`${column} ${user}`);
    const { scoreMaximum = 100 } = this.columnAt(column);
    // Moodle keeps an activity's maximum in a column of whole numbers.
    const maximum = this.isCanvas || column >= firstMadeColumn ? scoreMaximum : Math.trunc(scoreMaximum);
    return score && `${Number(((score.scoreGiven / score.scoreMaximum) * maximum).toFixed(5))}/${maximum}`;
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
    if (this.throttles) return reply("403 Forbidden (Rate Limit Exceeded)", 403);
    if (request.method === "POST" && this.redirectsTo) return response.writeHead(307, { Location: this.redirectsTo }).end();
    const [answer, status = 200] = this.gradebookAnswer(request, response, pathname, query, body);
    if (request.method === "POST" && this.repliesToLose-- > 0) return request.socket.destroy();
    if (status < 300) return reply(answer, status);
    // Moodle gives its reason in the status line, and for a score nowhere else.
    return this.isCanvas ? reply({ errors: { message: answer } }, status) : response.writeHead(status, answer.replace(/[^ -~]/g, "?")).end(pathname.endsWith("/scores") ? "[]" : JSON.stringify({ status, reason: answer }));
  }

  gradebookAnswer(request, response, pathname, query, body) {
    const { headers, method } = request;
    const [, course] = /^(?:\/api\/lti)?\/courses\/([^/]+)\/line_items$/.exec(pathname) ?? [];
    if (course && !this.allows(headers, lineItemScope)) return ["Unauthorized", 401];
    if (course) return method === "POST" ? this.makeColumn(headers, course, JSON.parse(body)) : this.listColumns(request, response, course, query);
    if (method !== "POST") return this.resultsFor(headers, pathname, query);
    const [, column] = (this.isCanvas ? /^\/api\/lti\/courses\/1\/line_items\/(\d+)\/scores$/ : /^\/line_items\/(\d+)\/lineitem\/scores\?type_id=1$/).exec(request.url) ?? [];
    const score = JSON.parse(body);
    const refusal = this.refusalOf(headers, column, score);
    this.posts.push({ ...score, status: refusal?.[1] ?? 200 });
    if (!refusal) this.takeScore(column, score);
    return refusal ?? [{}];
  }
}
