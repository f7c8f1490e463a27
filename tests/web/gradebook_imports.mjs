// What Canvas (lib/gradebook_importer.rb) and Moodle (grade/import/csv) make of a gradebook's file.
// Each gives the grades as "user assignment" to points, or throws where the platform would refuse
// the file or ask the teacher who a student is.

import assert from "node:assert/strict";

export function rowsOf(csv) {
  const rows = [[]];
  for (const [, cell, end] of csv.matchAll(/("(?:[^"]|"")*"|[^",\n]*)([,\n])/gy)) {
    rows.at(-1).push(cell.replace(/^"|"$/g, "").replaceAll('""', '"'));
    if (end === "\n") rows.push([]);
  }
  rows.pop();
  assert.equal(rows.length, csv.split("\n").length - 1, "each row is one well-formed line");
  for (const row of rows) assert.equal(row.length, rows[0].length);
  return rows;
}

// A user is { id, sisId, login, name }, and an assignment is { id, title }. Others are made.
export function importToCanvas(csv, users, assignments = []) {
  const [header, ...rows] = rowsOf(csv);
  assert.ok(header.length > 3 && header[0].includes("Student") && header[1].includes("ID"), "Invalid header row");
  const hasSis = /SIS\s+User\s+ID/.test(header[2]) && /SIS\s+Login\s+ID/.test(header[3]);
  const first = hasSis ? 5 : 3;
  assert.match(header[first - 1], /Section/, "Invalid header row");
  const columns = header.slice(first).filter((heading) => !/(Current|Final) (Score|Points|Grade)|Override (Score|Grade)/.test(heading)).map((heading) => {
    const [, title = heading, id] = /^(.*)\s\((\d+)\)$/.exec(heading) ?? [];
    return { title: assignments.find((each) => each.id === id)?.title ?? title, index: header.indexOf(heading) };
  });
  const [grades, outOf] = [{}, {}];
  for (const row of rows) {
    if (row[0].includes("Points Possible")) {
      for (const { title, index } of columns) outOf[title] = Number(row[index]);
      continue;
    }
    const by = (field, value) => (value ? users.find((user) => user[field] === value) : undefined);
    const user = by("id", row[1]) ?? (hasSis ? (by("sisId", row[2]) ?? by("login", row[3])) : undefined) ?? by("name", row[0]);
    assert.ok(user, `nobody is ${row.join()}`);
    for (const { title, index } of columns) if (row[index] !== "") grades[`${user.id} ${title}`] = Number(row[index]);
  }
  return { grades, outOf };
}

// The teacher maps the column `from` to the users' `field`, and each of `items` to a new grade item.
export function importToMoodle(csv, users, from, field, items) {
  const [header, ...rows] = rowsOf(csv);
  assert.ok(header.includes(from), `no column is ${from}`);
  const grades = {};
  let user; // An empty cell leaves it as it was.
  for (const row of rows) {
    const value = row[header.indexOf(from)].trim();
    if (value !== "") user = users.find((each) => each[field] === value);
    assert.ok(user, `User mapping error: ${value}`);
    for (const item of items) {
      const grade = row[header.indexOf(item)].trim();
      assert.match(grade, /^(-|\d+(\.\d{1,5})?)$/);
      if (grade !== "-") grades[`${user.id} ${item}`] = Number(grade);
    }
  }
  return grades;
}
