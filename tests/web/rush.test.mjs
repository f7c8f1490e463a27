// The last ten seconds before a due time, on a bad day.

import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { engines, newCampus, right } from "./campus.mjs";
import { modes, Platform } from "./platform.mjs";
import { freePort } from "./ports.mjs";
import { eventually, Server } from "./server.mjs";

const size = 1000;
// In milliseconds: the students begin evenly over this.
const rush = 8000;

for (const [i, engine] of engines.entries()) {
  test(`${engine}: 1,000 students submit while the server is killed and ${modes[i]} is down, and nothing is lost`, async (t) => {
    let server = await newCampus(t, engine, await freePort());
    const { flags, port } = server;
    const platform = await Platform.start(t, modes[i], server);
    const prof = await platform.launch(server, "prof");
    await prof.publish({ attemptLimit: 2 });
    const students = [];
    while (students.length < size) students.push(...(await Promise.all(Array.from({ length: 20 }, (_, k) => platform.launch(server, `s${students.length + k}`)))));

    let [repeats, accepted] = [0, 0];
    const insist = (student, text, requestId) =>
      eventually(() => student.submit("motion", text, { requestId }).catch(async (error) => {
        assert.ok([undefined, "unavailable", "resource_exhausted"].includes(error.code), error.message);
        repeats++;
        await sleep(200 + 200 * Math.random());
      }));
    const begun = performance.now();
    // Every tenth is wrong at first, and every hundredth stays so.
    const answersOf = (k) => (k % 100 === 0 ? ["y'' = g"] : k % 10 === 0 ? ["y'' = g", right.motion] : [right.motion]);
    const submitting = Promise.all(students.map(async (student, k) => {
      await sleep((k * rush) / size);
      const ids = [];
      for (const text of answersOf(k)) ids.push((await insist(student, text, `request ${ids.length}`)).attempt.id);
      accepted++;
      return ids;
    }));
    for (const [after, down] of [[200, true], [600, false]]) {
      await eventually(() => accepted >= after);
      await server.stop("SIGKILL");
      platform.down = down;
      server = await Server.start(t, flags, port);
    }
    const acknowledged = await submitting;
    t.diagnostic(`all were accepted after ${Math.round(performance.now() - begun)} ms, with ${repeats} repeats`);
    assert.ok(repeats > 0);

    await eventually(async () => students.every((_, k) => platform.scoreOf(`s${k}`) === (k % 100 === 0 ? "1.5/10" : "3/10")));
    t.diagnostic(`all scores had arrived after ${Math.round(performance.now() - begun)} ms`);
    for (const [k, student] of students.entries()) assert.deepEqual((await student.attempts()).map(({ id }) => id), acknowledged[k]);
    await eventually(async () => (await prof.all("ListUnsentScores", {}, "scores")).length === 0);
  });
}
