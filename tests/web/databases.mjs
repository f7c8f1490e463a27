// A test's database, seen through the engine's own client.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { newStorage } from "./campus.mjs";
import { root } from "./server.mjs";

export const samples = `${root}/tests/data/databases`;

// Gives the lines that the statements print, with "|" between cells.
export function sql({ folder, postgres }, input) {
  const [client, words] = postgres
    ? ["psql", ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set", "ON_ERROR_STOP=1", postgres.url]]
    : ["sqlite3", ["-bail", "-cmd", ".timeout 10000", `${folder}/atwood.db`]];
  return execFileSync(client, words, { input, encoding: "utf8", maxBuffer: 1 << 28 }).split("\n").filter(Boolean);
}

// A new copy of a database that an earlier server wrote.
export async function copyOfSample(t, engine, name) {
  const storage = await newStorage(t, engine);
  if (storage.postgres) sql(storage, fs.readFileSync(`${samples}/${name}.postgresql.sql`));
  else fs.cpSync(`${samples}/${name}.sqlite`, `${storage.folder}/atwood.db`);
  // The platform that these scores are owed to is gone, and its port may be anybody's.
  sql(storage, "UPDATE outbox SET next_try_at = 4102444800000");
  return storage;
}

// For each table, the type of each column.
export function schemaOf(storage) {
  const schema = {};
  const query = storage.postgres
    ? "SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = 'public' ORDER BY table_name, ordinal_position"
    : "SELECT t.name, c.name, lower(c.type) FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY t.name, c.cid";
  for (const [table, column, type] of sql(storage, query).map((line) => line.split("|"))) (schema[table] ??= {})[column] = type === "integer" ? "bigint" : type;
  return schema;
}

// For each table of `schema`, its rows in a form that is exact, and the same for both engines.
export function contentsOf(storage, schema = schemaOf(storage)) {
  const written = storage.postgres
    ? { text: (c) => `encode(convert_to(${c}, 'UTF8'), 'hex')`, bytea: (c) => `encode(${c}, 'hex')`, "double precision": (c) => `encode(float8send(${c}), 'hex')`, bigint: (c) => `${c}::text` }
    : { text: (c) => `lower(hex(${c}))`, bytea: (c) => `lower(hex(${c}))`, "double precision": (c) => `lower(hex(ieee754_to_blob(${c})))`, bigint: (c) => c };
  const cell = ([column, type]) => `CASE WHEN "${column}" IS NULL THEN 'null' ELSE ${written[type](`"${column}"`)} END`;
  const lines = sql(storage, Object.entries(schema).map(([table, columns]) => `SELECT '${table}', ${Object.entries(columns).map(cell)} FROM ${table};`).join("\n"));
  return Object.fromEntries(Object.keys(schema).map((table) => [table, lines.filter((line) => line.startsWith(`${table}|`)).sort()]));
}

// Gives every table a row, whatever its columns, with `name` in all its text and `number` in all its integers.
export function fillEveryTable(storage, name, number) {
  const values = { text: `'${name}'`, bytea: storage.postgres ? "'\\x00ff27'" : "x'00ff27'", "double precision": "0.1 + 0.2", bigint: number };
  const tables = Object.entries(schemaOf(storage)).filter(([table]) => table !== "migrations");
  sql(storage, tables.map(([table, columns]) => `INSERT INTO ${table} VALUES (${Object.values(columns).map((type) => values[type])});`).join("\n"));
}
