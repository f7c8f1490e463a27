// How long the gradebook of a large class takes, on both databases. Exits with 1 if it, or any page
// of scores, takes over 2 s. The attempts are copies of a real one, made with sqlite3 or psql.
//
//   node gradebook_bench.mjs [STUDENTS]

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { engines, newCampus, User } from "./campus.mjs";
import { root } from "./server.mjs";

const students = Number(process.argv[2] ?? 3000);
const sheets = 12;
const dueTime = "2020-01-15T12:00:00Z";
const text = fs.readFileSync(`${root}/deploy/assignments/rolling-cylinder.yaml`, "utf8");

// Each student makes three attempts at each of six parts, in turns with the others, and the last is
// right. One in ten is late with it, and one in fifty has a mark of 0 on the first part.
const filling = `
CREATE TEMP TABLE class AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${students})
  SELECT i, 'student-' || (100000 + i) AS student FROM n;
CREATE TEMP TABLE model AS SELECT mistake, excerpt, grade FROM attempts;
DELETE FROM attempts;
DELETE FROM students;
INSERT INTO students (course, student, name, platform, platform_user) SELECT 'mechanics', student, excerpt, '', '' FROM class, model;
INSERT INTO attempts (course, assignment, student, part, request_id, submitted_at, answered_version, graded_version,
    readable, score, mistake, is_file, answer_bytes, excerpt, grade)
  SELECT course, assignment, student, name, assignment || name || turn,
    ${Date.parse(dueTime)} + CASE WHEN turn = 2 AND i % 10 = 0 THEN 1000 ELSE turn - 1000 END, 1, 1, 1, turn / 2.0, mistake, 0, 9, excerpt, grade
  FROM parts, class, model, (SELECT 0 AS turn UNION SELECT 1 UNION SELECT 2) AS turns ORDER BY assignment, place, turn, i * 7919 % 3001;
INSERT INTO marks (course, assignment, student, part, replaced, has_points, points, out_of, marked_at, marker, marker_name, comment)
  SELECT course, assignment, student, name, 0, 1, 0, points, 0, 'emmy', excerpt, excerpt FROM parts, class, model WHERE place = 0 AND i % 50 = 1;
`;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { result, milliseconds: Math.round(performance.now() - start) };
}

for (const engine of engines) {
  test(engine, async (t) => {
    const server = await newCampus(t, engine);
    const emmy = await User.named(server, "emmy", "instructor");
    for (let i = 0; i < sheets; i++) await emmy.publish({ assignmentId: `week${i}`, dueTime, lateRule: { penalty: 0.25 } }, text);
    await (await User.named(server, "ada")).submit("solid", "g sin α", { assignmentId: "week0" });
    // PostgreSQL vacuums by itself as a term goes by.
    if (server.postgres) execFileSync("psql", ["-qv", "ON_ERROR_STOP=1", server.postgres.url], { input: `${filling}VACUUM ANALYZE;` });
    else execFileSync("sqlite3", ["-bail", "-cmd", ".timeout 10000", `${server.folder}/atwood.db`], { input: `PRAGMA cache_size = -200000; BEGIN; ${filling} COMMIT;` });

    const whole = await timed(() => emmy.gradebook({ pageSize: 1000 }));
    const totals = whole.result.trim().split("\n").slice(1).map((line) => Number(line.split(",")[3]));
    assert.deepEqual([totals.length, totals[1], totals[9]], [students, 10 * sheets, 7.5 * sheets]);
    assert.ok(totals[0] < totals[1]);
    const times = {
      "the whole gradebook": whole,
      "the same in pages of 100": await timed(() => emmy.gradebook({})),
      "a page of 1,000 students": await timed(() => emmy.call("ExportGradebook", { pageSize: 1000 })),
      "one sheet's gradebook": await timed(() => emmy.gradebook({ assignmentId: "week5", pageSize: 1000 })),
      "a page of 1,000 in ListScores": await timed(() => emmy.call("ListScores", { assignmentId: "week5", pageSize: 1000 })),
    };
    for (const [what, { milliseconds }] of Object.entries(times)) console.log(`${engine}: ${what}: ${milliseconds} ms`);
    assert.deepEqual(Object.keys(times).filter((what) => times[what].milliseconds > 2000), []);
  });
}
