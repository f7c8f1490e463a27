// `atwood course` and `atwood platform`, as the manual shows them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { newCampus, tableFor, toss } from "./campus.mjs";
import { env, program, root, scratch, tokenFor } from "./server.mjs";

// Gives a function that runs a line of shell as that user.
function shellOf(server, subject, role, course) {
  const own = { PATH: `${path.dirname(program)}:${env.PATH}`, TZ: "Europe/Oslo", ATWOOD_SERVER: server.address, ATWOOD_TOKEN: tokenFor(subject, role, course) };
  return (command, expected = 0) => {
    const { status, stdout, stderr } = spawnSync("sh", ["-ec", command], { cwd: root, encoding: "utf8", env: { ...env, ...own } });
    assert.equal(status, expected, `${command}\n${stderr}`);
    return stdout + stderr;
  };
}

async function classroom(t) {
  const server = await newCampus(t);
  return { server, emmy: shellOf(server, "emmy", "instructor", "phys201"), ada: shellOf(server, "ada", "student", "phys201") };
}

test("the manual's course runs as it is shown", async (t) => {
  const { emmy, ada } = await classroom(t);
  const manual = fs.readFileSync(`${root}/docs/courses.md`, "utf8");
  const [publishing, answering, tending, drawing] = [...manual.matchAll(/```sh by=.*\n([^`]*)```/g)].map(([, commands]) => commands);
  assert.match(emmy(publishing), /Published `week3`, version 1. Due 2099-01-15 17:00:59 CET; 3 attempts/);
  assert.match(ada(answering), /A cylinder rolls[^]*Read as[^]*INCORRECT[^]*\nCORRECT: 1 of 1 point[^]*2 attempts used, 1 left[^]*Attempt 2, at `solid`/);
  const output = emmy(tending);
  assert.match(output, /2 left[^]*due 2099-01-22 23:59:59 CET[^]*1 student at `solid`[^]*Regraded 2 attempts: 0 raised/);
  assert.ok(output.endsWith(/^student,name[^`]*/m.exec(manual)[0]), output);
  const twice = emmy(`cd ${scratch}\n${drawing}`);
  assert.ok(ada("atwood course show week3").startsWith(twice.slice(twice.length / 2)) && twice.includes("alpha"), twice);
  assert.match(emmy("atwood course extend week3 --student ada --extra-attempts 5"), /6 left[^]*due 2099-01-22/);
  assert.match(emmy("atwood course extend week3 --student ada --due none"), /6 left[^]*due 2099-01-15/);
});

test("a published id stands for its file, to an instructor alone", async (t) => {
  const { emmy, ada } = await classroom(t);
  fs.writeFileSync(`${scratch}/toss.yaml`, toss);
  emmy(`atwood course publish ${scratch}/toss.yaml`);
  assert.equal(emmy("atwood course show toss --yaml"), toss);
  assert.equal(JSON.parse(emmy("atwood grade toss --part height --answer 3 --format json 2>/dev/null")).verdict, "VERDICT_CORRECT");
  assert.ok(ada("atwood course show toss").startsWith(emmy("atwood problem toss --student ada")));
  assert.match(ada("atwood grade toss --part height --answer 3", 1), /for instructors/);
  assert.match(ada("atwood course show toss --yaml", 1), /only an instructor/);
  assert.match(emmy("atwood check tos", 2), /no file `tos`, and this course has no assignment/);

  const submit = `printf "y'' = -g" | atwood course submit toss --part motion --file - --request-id one --format json`;
  assert.deepEqual(JSON.parse(ada(submit)), JSON.parse(ada(submit)));
  assert.equal(emmy("atwood course attempts toss --answer-of 1"), "y'' = -g");
  assert.match(emmy("atwood course delete-student ada"), /with 1 attempt/);
  assert.match(emmy("atwood course delete-student ada", 2), /nothing about `ada`/);
});

test("a student says which column of a table is which", async (t) => {
  const { emmy, ada } = await classroom(t);
  fs.writeFileSync(`${scratch}/toss.yaml`, toss.replace(/^vary:.*\n/m, ""));
  emmy(`atwood course publish ${scratch}/toss.yaml`);
  fs.writeFileSync(`${scratch}/own.csv`, tableFor(8).replace("t,y", "when,how high"));
  const submit = `atwood course submit toss --part table --file ${scratch}/own.csv`;
  assert.match(ada(submit), /^INVALID[^]*--column NAME=HEADING[^]*cost no attempt/);
  assert.match(ada(`${submit} --column t=1 --column "y=how high" --preview`), /Column 2 is `y`/);
  assert.match(ada(`${submit} --column t=1 --column "y=how high"`), /^CORRECT: 4 of 4/);
});

test("an instructor gets a published assignment's values by its id, or offline with its secret", async (t) => {
  const { emmy, ada } = await classroom(t);
  fs.writeFileSync(`${scratch}/toss.yaml`, toss);
  assert.match(emmy(`atwood course publish ${scratch}/toss.yaml`), /5 attempts at each part.\nStudents' values have a secret draw/);
  const [, { value: speed }] = JSON.parse(ada("atwood course show toss --format json")).problem.initial_values;
  emmy(`atwood course show toss --draw-secret > ${scratch}/toss.secret`);
  assert.match(ada("atwood course show toss --draw-secret", 1), /only an instructor/);
  const offline = (command, status, secret = "toss.secret") => emmy(`cd ${scratch}; unset ATWOOD_SERVER ATWOOD_TOKEN; atwood ${command} --draw-secret-file ${secret}`, status);
  const students = "--student ada --student bob --student cy --student di";
  assert.equal(offline(`problem toss.yaml ${students}`), emmy(`atwood problem toss ${students}`));
  const answer = `--student ada --part height --answer "${speed - 5} m"`;
  for (const output of [offline(`grade toss.yaml ${answer}`), emmy(`atwood grade toss ${answer}`)]) assert.match(output, /^CORRECT/m);
  assert.match(offline("check toss.yaml"), /^Passed/);
  assert.match(offline("problem toss.yaml", 2, "toss.yaml"), /does not hold what/);

  const submit = `atwood course submit toss --part motion --answer "y'' = g"`;
  assert.match(ada(`${submit}; ${submit}`), /sent this answer before[^]*1 attempt used, 4 left/);
});

test("one week's homework.yaml does not replace another's", async (t) => {
  const { emmy } = await classroom(t);
  for (const [week, name] of ["massive-string", "rolling-cylinder"].entries()) fs.cpSync(`${root}/deploy/assignments/${name}.yaml`, `${scratch}/week${week + 1}/homework.yaml`);
  emmy(`atwood course publish ${scratch}/week1/homework.yaml`);
  assert.match(emmy(`atwood course publish ${scratch}/week2/homework.yaml`, 1), /would replace `homework`.*another assignment[^]*--id/);
  assert.match(emmy(`atwood course publish ${scratch}/week2/homework.yaml --id week2; atwood course list`), /^homework +1 .*massive string.*\nweek2 +1 .*cylinder/m);
});

test("due times are read as people write them, and mistakes are named", async (t) => {
  const { emmy } = await classroom(t);
  fs.writeFileSync(`${scratch}/toss.yaml`, toss);
  const publish = (flags, status) => emmy(`atwood course publish ${scratch}/toss.yaml ${flags}`, status);
  const times = { "2030-07-01": "2030-07-01T21:59:59Z", "2030-07-01T10:00Z": "2030-07-01T10:00:59Z", "2030-01-01 10:00:30-05:00": "2030-01-01T15:00:30Z", "2030-01-01 9:05": "2030-01-01T08:05:59Z", none: undefined };
  for (const [written, meant] of Object.entries(times)) assert.equal(JSON.parse(publish(`--due "${written}" --format json`)).assignment.due_time, meant, written);
  for (const written of ["1/7/2030", "2030-02-30", "tomorrow", "2030-07-01 5pm", "infinite-future", ""]) assert.match(publish(`--due "${written}"`, 2), /--due takes/);
  assert.match(publish("--attempts 0", 2), /--attempts takes/);
  fs.writeFileSync(`${scratch}/toss.yaml`, toss.replace("answer: y,", "answer: zeta,"));
  assert.match(publish("", 2), /toss.yaml:13:\d+: unknown name `zeta`[^]*\^/);
  assert.match(emmy("ATWOOD_SERVER= atwood course list", 2), /shared server/);
  assert.match(emmy("atwood course submit toss", 2), /see `atwood course submit --help`/);
});

test("the guides' registrations are taken, from an operator alone", async (t) => {
  const { server, emmy } = await classroom(t);
  const olga = shellOf(server, "olga", "operator");
  const commands = [...fs.readFileSync(`${root}/docs/platforms.md`, "utf8").matchAll(/^ *(atwood platform add[^`]*)/gm)].map(([, command]) => command);
  assert.equal(commands.length, 2);
  assert.match(emmy(commands[0], 1), /role of operator/);
  for (const command of commands) olga(command);
  olga("atwood platform remove --issuer https://moodle.example.edu --client-id Xy3kP9aQ1zLm7Bc");
  assert.deepEqual(olga("atwood platform list").match(/^(issuer|other origins) .*/gm).map((line) => line.split(" ").at(-1)), ["https://canvas.instructure.com"]);
  assert.match(olga("atwood platform list"), /deployments +any\nauth URL +https:\/\/sso.canvaslms.com/);
  assert.match(olga("atwood platform add --client-id 1", 2), /--keys-url are required/);
  const [inviting] = /^atwood platform invite.*/m.exec(fs.readFileSync(`${root}/docs/platforms.md`, "utf8"));
  assert.match(olga(inviting), /^https:\/\/physics.example.edu\/lti\/register\?invitation=[\w-]+\n[^]*works once/);
  assert.match(emmy(inviting, 1), /role of operator/);
  assert.match(olga("atwood platform invite", 2), /--tool-url/);
  assert.match(olga("atwood course list --course phys201"), /has no assignments/);
});
