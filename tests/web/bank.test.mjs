// The bank's calls, and `atwood bank`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { newCampus, User } from "./campus.mjs";
import { env, program, root } from "./server.mjs";

const files = fs.readdirSync(`${root}/deploy/bank`).filter((name) => name.endsWith(".yaml")).sort();
const textOf = (file) => fs.readFileSync(`${root}/deploy/bank/${file}`, "utf8");
const topicOf = (file) => /^# topic: (.*)/.exec(textOf(file))[1];
const nameOf = (file) => file.slice("01-".length, -".yaml".length);

// With no server given.
function atwood(words, { input, expected = 0 } = {}) {
  const { status, stdout, stderr } = spawnSync(`${path.dirname(program)}/atwood`, words, { encoding: "utf8", env, input, maxBuffer: 1 << 26 });
  assert.equal(status, expected, stderr);
  return expected === 0 ? stdout : stderr;
}

test("the list has every problem under its topic, and one topic can be asked for", () => {
  const listed = (words) => atwood(["bank", ...words]).split("\n\n").flatMap((group) => {
    const [topic, ...rows] = group.trimEnd().split("\n");
    return rows.map((row) => `${row.trim().split(/ +/)[1]} in ${topic}`);
  }).sort();
  const expected = (some) => some.map((file) => `${nameOf(file)} in ${topicOf(file)}`).sort();
  assert.deepEqual(listed([]), expected(files));
  const topic = topicOf(files.at(-1));
  assert.deepEqual(listed(["--topic", topic.toUpperCase()]), expected(files.filter((file) => topicOf(file).toLowerCase().includes(topic.toLowerCase()))));
  assert.ok(atwood(["bank", "--topic", "alchemy"], { expected: 2 }).includes(topic));
});

test("a problem is shown as it was written, by its name or its number", () => {
  for (const name of ["2", nameOf(files[1]), files[1].replace(".yaml", "")]) assert.equal(atwood(["bank", "show", name]), textOf(files[1]));
  assert.ok(atwood(["bank", "show", `${nameOf(files[1])}x`], { expected: 2 }).includes(`did you mean \`${nameOf(files[1])}\`?`));
});

test("a sheet keeps its problems' lines and order, has a new seed and any title, and passes the check", () => {
  const title = 'Week 1: "#1" \\ {θ}';
  const [sheet, again] = [0, 1].map(() => atwood(["bank", "sheet", "2", nameOf(files[0]), "--title", title]));
  const seeds = [sheet, again].flatMap((text) => text.match(/^ *seed:.*/gm));
  assert.equal(new Set(seeds).size, 2);
  assert.equal(seeds.length, 2);
  const lines = (text) => text.split("\n").filter((line) => line && !line.startsWith("seed:"));
  assert.deepEqual(lines(sheet).filter((line) => line.startsWith("    ")).map((line) => line.slice(4)), lines(textOf(files[1]) + textOf(files[0])));
  assert.equal(JSON.parse(atwood(["problem", "-", "--format", "json"], { input: sheet })).title, title);
  assert.match(atwood(["check", "-", "--variants", "2"], { input: sheet }), /^Passed/);
  assert.match(atwood(["bank", "sheet", "1", nameOf(files[0])], { expected: 2 }), /named twice/);
});

test("every problem asks the same in a sheet as alone, and no student may fetch the bank", async (t) => {
  const server = await newCampus(t);
  const [emmy, ada] = [await User.named(server, "emmy", "instructor"), await User.named(server, "ada")];
  for (const method of ["ListBank", "MakeSheet"]) await assert.rejects(ada.call(`BankService/${method}`), { code: "permission_denied" });
  await assert.rejects(emmy.call("BankService/MakeSheet"), /at least one problem/);
  const shown = async (text) => (await emmy.call("GradingService/GetProblem", { assignment: { text }, withSolutions: true })).problem;
  const wording = ({ title, description, solution, parts }) => [title, description, solution, parts.map(({ ask }) => ask)];
  for (let i = 0; i < files.length; i += 5) {
    const some = files.slice(i, i + 5);
    const { problems } = await shown((await emmy.call("BankService/MakeSheet", { names: some.map(nameOf) })).text);
    for (const [k, file] of some.entries()) assert.deepEqual(wording(problems[k]), wording(await shown(textOf(file))));
  }
});
