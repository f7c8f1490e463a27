// A real PgBouncer between the server and PostgreSQL.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { newStorage, User } from "./campus.mjs";
import { cleanUp } from "./clean_up.mjs";
import { children, daemonEnv, eventually, hasEnded, Server } from "./server.mjs";

// Gives the URL of each of its databases. Two connections serve all clients, in turn.
async function startPooler(t, { folder }) {
  const target = `host=${folder} dbname=postgres`;
  fs.writeFileSync(`${folder}/users`, '"atwood" ""\n');
  const settings = [`unix_socket_dir = ${folder}`, "auth_type = trust", `auth_file = ${folder}/users`, "pool_mode = transaction", "default_pool_size = 2", "server_round_robin = 1"];
  fs.writeFileSync(`${folder}/pooler.ini`, ["[databases]", `pooled = ${target}`, `single = ${target} pool_mode=statement`, "[pgbouncer]", ...settings, ""].join("\n"));
  const pooler = spawn("pgbouncer", [...(process.getuid() === 0 ? ["-u", "nobody"] : []), `${folder}/pooler.ini`], { env: daemonEnv });
  children.add(pooler);
  cleanUp(t, () => pooler.kill("SIGKILL"));
  let log = "";
  pooler.stderr.on("data", (text) => (log += text));
  await eventually(() => hasEnded(pooler) || log.includes("process up"));
  assert.ok(!hasEnded(pooler), log);
  return (name) => `postgresql://atwood@/${name}?host=${folder}&port=6432`;
}

const sql = (url, text) => execFileSync("psql", ["-XAtq", url, "-c", text], { encoding: "utf8" }).trim();

test("behind transaction pooling, limits hold, every commit is synced, and nothing is left on a connection", async (t) => {
  const { postgres, flags } = await newStorage(t, "PostgreSQL");
  sql(postgres.url, "ALTER DATABASE postgres SET synchronous_commit = off");
  const urlOf = await startPooler(t, postgres);
  const start = (url) => Server.start(t, flags.map((flag) => (flag === postgres.url ? url : flag)));
  const replicas = await Promise.all([start(urlOf("pooled")), start(urlOf("pooled"))]);
  await (await User.named(replicas[0], "emmy", "instructor")).publish({ attemptLimit: 3 });
  sql(postgres.url, `CREATE TABLE seen (settings TEXT);
    CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      INSERT INTO seen VALUES (current_setting('synchronous_commit') || ' ' || current_setting('statement_timeout')); RETURN NULL; END $$;
    CREATE TRIGGER noting AFTER INSERT ON attempts FOR EACH ROW EXECUTE FUNCTION note()`);

  const ada = await Promise.all(replicas.map((replica) => User.named(replica, "ada")));
  const race = await Promise.allSettled(Array.from({ length: 12 }, (_, i) => ada[i % 2].submit("lagrangian", `m y'^2/2 - ${i + 2} m g y`)));
  assert.deepEqual(race.map(({ reason }) => reason?.code ?? "kept").sort(), [...Array(9).fill("failed_precondition"), ...Array(3).fill("kept")]);
  assert.equal((await ada[1].attempts()).length, 3);
  assert.equal(sql(postgres.url, "SELECT settings, count(*) FROM seen GROUP BY 1"), "on 10s|3");
  const leftOver = `SELECT current_setting('synchronous_commit'), current_setting('statement_timeout'), (SELECT count(*) FROM pg_prepared_statements),
    (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())`;
  for (let i = 0; i < 4; ++i) assert.equal(sql(urlOf("pooled"), leftOver), "off|0|0|0");
  for (const replica of replicas) assert.equal(await replica.metric("atwood_database_failures_total"), 0, replica.log);

  await assert.rejects(start(urlOf("single")), /set its pool_mode to transaction/);
  await assert.rejects(start(`${urlOf("pooled")}&options=-csearch_path%3Dother`), /unsupported startup parameter.*ALTER ROLE/);
  await assert.rejects(start(urlOf("misspelt")), /no such database: misspelt/);
});
