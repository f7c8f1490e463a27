// Names and Role Provisioning Services, as Canvas's memberships_provider.rb and Moodle's
// ltiservice_memberships serve them. A member is { sub, roles, status, name, email, number }.

export const membersScope = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly";
const mediaType = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json";
const membership = "http://purl.imsglobal.org/vocab/lis/v2/membership#";

export class Members {
  list = [];
  editors = new Set(); // Teachers who may edit and have launched, whether or not `list` has them.
  withheld = false; // The administrator has not allowed the service.
  anonymous = false; // The tool is told no names or addresses.
  pagesAt = ""; // Another origin for the next page's address.
  failsFrom = Infinity; // The index of the first member whose page is refused.

  constructor(platform) {
    this.platform = platform;
  }

  get path() {
    return this.platform.isCanvas ? "/api/lti/courses/1/names_and_roles" : "/mod/lti/services.php/CourseSection/1/bindings/1/memberships";
  }

  get scopes() {
    return this.withheld ? [] : [membersScope];
  }

  get claims() {
    const service = { context_memberships_url: this.platform.origin + this.path, service_versions: ["2.0"] };
    return this.withheld ? {} : { "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice": service };
  }

  // Both platforms leave out those who are not active; the standard lets others list them.
  entryOf({ sub, roles = ["Learner"], status = "Active", name = `Name of ${sub}`, email = `${sub}@school.example`, number }) {
    const { isCanvas } = this.platform;
    return {
      status, user_id: sub, roles: roles.map((role) => (isCanvas && !role.includes(":") ? membership + role : role)),
      ...(!isCanvas && { lis_person_sourcedid: number ?? "" }),
      ...(!this.anonymous && { name, email, ...(number && { lis_person_sourcedid: number }) }),
    };
  }

  serve(request, response) {
    const { isCanvas, origin } = this.platform;
    const query = new URL(request.url, origin).searchParams;
    if (!this.platform.allows(request.headers, membersScope)) return response.writeHead(401).end();
    if (query.get("role") === "Instructor") {
      const teachers = [...this.list.filter(({ roles }) => roles?.includes("Instructor")), ...[...this.editors].map((sub) => ({ sub, roles: ["Instructor"] }))];
      return response.writeHead(200, { "Content-Type": mediaType }).end(JSON.stringify({ members: teachers.map((member) => this.entryOf(member)) }));
    }
    // Canvas pages by 50 at the most, and Moodle only if it is asked to.
    const limit = Number(query.get("limit") ?? query.get("per_page") ?? 0);
    const size = isCanvas ? Math.min(limit || 50, 50) : limit || Infinity;
    const from = isCanvas ? (Number(query.get("page") ?? 1) - 1) * size : limit && Number(query.get("from"));
    if (from >= this.failsFrom) return response.writeHead(401).end();
    const url = (this.pagesAt || origin) + this.path;
    const page = (number, rel) => `<${url}?page=${number}&per_page=${size}>; rel="${rel}"`;
    const next = from + size >= this.list.length ? [] : [isCanvas ? page(from / size + 2, "next") : `<${url}?limit=${size}&from=${from + size}>; rel="next"`];
    const links = isCanvas ? [page(from / size + 1, "current"), ...next, page(1, "first")] : next;
    const members = this.list.slice(from, from + size).map((member) => this.entryOf(member));
    // Moodle answers in the older format unless this one is asked for.
    const body = isCanvas || request.headers.accept === mediaType ? { id: url, context: { id: "course-1" }, members } : { pageOf: {} };
    return response.writeHead(200, { "Content-Type": mediaType, ...(links.length > 0 && { Link: links.join(",") }) }).end(JSON.stringify(body));
  }
}
