// Both halves of an answer to a part of kind `fit`, in a course and on the command line.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { newCampus, User } from "./campus.mjs";
import { env, program, root, scratch } from "./server.mjs";

const file = `${root}/deploy/bank/41-pendulum-video.yaml`;
const text = fs.readFileSync(file, "utf8");
// The first of the problem's own samples.
const table = /^ +t,x\n(?: +[-\d.,]+\n)+/m.exec(text)[0].replaceAll(" ", "");
const values = /answer: "(g = .*)"/.exec(text)[1];
const wrong = "g = 9.600 ± 0.004; l = 0.8 m";

function grade(files, ...words) {
  const cwd = fs.mkdtempSync(`${scratch}/fit-`);
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(`${cwd}/${name}`, content);
  const { status, stdout, stderr } = spawnSync(`${path.dirname(program)}/atwood`, ["grade", file, ...words], { encoding: "utf8", env, cwd });
  assert.equal(status, 0, stderr);
  return stdout;
}

test("a course keeps both halves, tells answers apart by their values, and regrades them", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "ada")];
  const assignmentId = "lab";
  await emmy.call("PublishAssignment", { assignmentId, assignment: { text } });
  const submit = (fittedValues) => ada.call("SubmitAnswer", { assignmentId, part: "gravity", requestId: randomUUID(), answer: { file: btoa(table), fittedValues } });
  assert.ok(!(await submit("")).kept);
  assert.equal((await submit(wrong)).attempt.grade.verdict, "VERDICT_INCORRECT");
  const { attempt, repeated } = await submit(values);
  assert.deepEqual([attempt.grade.verdict, attempt.text, !repeated], ["VERDICT_CORRECT", values, true]);
  assert.ok((await submit(values)).repeated);
  const { answer } = await ada.call("GetSubmittedAnswer", { attemptId: attempt.id });
  assert.deepEqual([atob(answer.file), answer.fittedValues], [table, values]);

  await emmy.call("PublishAssignment", { assignmentId, assignment: { text: text.replace("points: 3", "points: 5") } });
  await emmy.call("RegradeAssignment", { assignmentId });
  const { attempts } = await ada.call("ListAttempts", { assignmentId });
  assert.deepEqual(attempts.map((each) => [each.grade.verdict, each.grade.maxPoints]), [["VERDICT_INCORRECT", 5], ["VERDICT_CORRECT", 5]]);
});

test("one answer has its values beside the table, or in the same file", () => {
  assert.match(grade({ "a.csv": table }, "--part", "gravity", "--file", "a.csv", "--values", values), /^CORRECT/);
  assert.match(grade({ "a.csv": `# ${values}\n${table}` }, "--part", "gravity", "--file", "a.csv"), /^CORRECT/);
  assert.match(grade({}, "--part", "gravity", "--answer", table + wrong), /^INCORRECT/);
  assert.match(grade({ "a.csv": table }, "--part", "gravity", "--file", "a.csv"), /^INVALID/);
});

test("a class's table names a file, with or without the values", () => {
  const rows = `student,part,answer,file\nada,gravity,"${values}",a.csv\nbo,gravity,b.csv,\ncy,gravity,"${values}",\n`;
  const lines = grade({ "class.csv": rows, "a.csv": table, "b.csv": table + wrong }, "--class", "class.csv", "--format", "jsonl").trim().split("\n");
  assert.deepEqual(lines.map((line) => /(?:IN)?(?:CORRECT|VALID)/.exec(line)[0]), ["CORRECT", "INCORRECT", "INVALID"]);
});

test("a folder has the values in a second file, or PrairieLearn has them typed", () => {
  for (const files of [{ "gravity.csv": table, "gravity.txt": values }, { "gravity.txt": table, "gravity.values.txt": values, "gravity.py": "g = 1" }, { "gravity.txt": table + values }]) {
    const { tests } = JSON.parse(grade(files, "--submission", ".", "--student", "ada", "--format", "gradescope"));
    assert.equal(tests.at(-1).score, 3, tests.at(-1).output);
  }
  const data = JSON.stringify({ params: { student: "ada" }, submitted_answers: { gravity: values } });
  const { tests } = JSON.parse(grade({ "gravity.csv": table, ".data.json": data }, "--submission", ".", "--metadata", ".data.json", "--format", "prairielearn"));
  assert.equal(tests.at(-1).points, 3);
});
