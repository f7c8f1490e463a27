// The published JSON Schemas against the readers. A reader lists its keys and its fixed words when it refuses one.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import Ajv from "ajv";
import YAML from "yaml";
import { root, Server } from "./server.mjs";

const read = (path) => fs.readFileSync(`${root}/${path}`, "utf8");
const [model, sheet] = ["model", "sheet"].map((name) => JSON.parse(read(`schemas/${name}.schema.json`)));
const ajv = new Ajv({ strictTypes: false, allowUnionTypes: true }).addSchema(model, "model.schema.json").addSchema(sheet, "sheet.schema.json");
const isValid = (kind, file) => ajv.validate(`${kind}.schema.json`, file);

function filesUnder(folder, ending) {
  return fs.readdirSync(`${root}/${folder}`, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesUnder(path, ending) : path.endsWith(ending) ? [path] : [];
  });
}

test("the schemas accept the catalogue, the bank, the ready assignments and the test data", () => {
  const counts = { model: 0, sheet: 0 };
  const paths = ["core/model/catalog", "deploy/bank", "deploy/assignments", "tests/data"].flatMap((folder) => filesUnder(folder, ".yaml"));
  for (const [path, document] of paths.flatMap((each) => YAML.parseAllDocuments(read(each)).map((one) => [each, one]))) {
    assert.deepEqual(document.errors, [], path);
    const file = document.toJS();
    const kind = file.parts || file.problems ? "sheet" : file.coordinates || file.bodies ? "model" : undefined;
    if (!kind && path.startsWith("tests/")) continue;
    assert.ok(isValid(kind, file), `${path}: ${ajv.errorsText()}`);
    counts[kind]++;
  }
  assert.ok(counts.model > 60 && counts.sheet > 50, JSON.stringify(counts));
});

const base = { parameters: { m: 1 }, coordinates: ["x"], lagrangian: "m*x'^2/2 - x^2/2", initial: { x: 1 } };
const body = { mass: 1, inertia: [1, 1, 1], position: [0, 0, 0], orientation: "free" };
const problem = { model: base, parts: { a: { kind: "lagrangian" } } };
const withPart = (part) => ({ ...problem, parts: { a: part } });
const [ofModel, ofSheet] = [model.definitions, sheet.definitions];
const keysOf = (schema) => Object.keys((schema.anyOf?.at(-1) ?? schema).properties);
const keysOfKinds = ({ allOf }) => allOf.map((rule) => [rule.if.properties.kind.const, rule.then.propertyNames.enum]);

// Each kind of map: the keys that the schema gives it, and a file that has one more entry there.
const maps = [
  ["model", keysOf(model), (more) => ({ ...base, ...more })],
  ["model", keysOf(ofModel.particle), (more) => ({ ...base, particles: { p: { mass: 1, position: ["x"], ...more } } })],
  ["model", keysOf(ofModel.body), (more) => ({ ...base, bodies: { b: { ...body, ...more } } })],
  ["model", keysOf(ofModel.constraint), (more) => ({ ...base, constraints: { c: { holds: "x >= 0", ...more } } })],
  ["model", keysOf(ofModel.friction), (more) => ({ ...base, friction: { f: { slip: "x'", kinetic: 1, ...more } } })],
  ["model", keysOf(ofModel.event), (more) => ({ ...base, events: { e: { when: "x = 0", ...more } } })],
  ["sheet", keysOf(sheet), (more) => ({ ...problem, ...more })],
  ["sheet", sheet.then.propertyNames.enum, (more) => ({ problems: { p: problem }, ...more })],
  ["sheet", keysOf(ofSheet.problem), (more) => ({ problems: { p: { ...problem, ...more } } })],
  ["sheet", keysOf(ofSheet.range), (more) => ({ ...problem, seed: "s", vary: { m: { from: 1, to: 2, ...more } } })],
  ["sheet", keysOf(ofSheet.figure), (more) => ({ ...problem, figure: { alt: "A mass", ...more } })],
  ["sheet", keysOf(ofSheet.part), (more) => withPart({ kind: "lagrangian", ...more })],
  ["sheet", keysOf(ofSheet.part.properties.up_to), (more) => withPart({ kind: "formula", answer: "x", up_to: { constant: ["m"], ...more } })],
  ["sheet", keysOf(ofSheet.option), (more) => withPart({ kind: "choice", answer: "u", options: { u: { text: "Up", ...more }, d: "Down" } })],
];

const sorted = (words) => [...new Set(words)].sort();
const wordsIn = (text) => text.split(" ").filter(Boolean);

test("the server publishes the schemas, and its readers know just their keys", async (t) => {
  const server = await Server.start(t, ["--user-calls-per-second", "off"]);
  assert.deepEqual(await (await fetch(`${server.url}schemas/sheet.schema.json`)).json(), sheet);
  assert.deepEqual(await (await fetch(`${server.url}schemas/model.schema.json`)).json(), model);
  const refusal = async (kind, file) => {
    const source = { text: JSON.stringify(file) };
    const [call, request] = kind === "model" ? ["SimulationService/DescribeModel", { model: source, skipDerivation: true }] : ["GradingService/GetProblem", { assignment: source }];
    const response = await fetch(`${server.url}atwood.v1.${call}`, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) });
    assert.ok([200, 400].includes(response.status), String(response.status));
    return (await response.json()).message ?? "";
  };
  for (const [kind, keys, fileWith] of maps) {
    assert.ok(isValid(kind, fileWith({})), ajv.errorsText());
    assert.ok(!isValid(kind, fileWith({ qqqq: 1 })));
    const message = await refusal(kind, fileWith({ qqqq: 1 }));
    const [, list, more = 0] = /the keys here are (.*?)(?: and (\d+) more)?$/.exec(message) ?? assert.fail(message);
    const listed = [...list.matchAll(/`(\w+)`/g)].map(([, key]) => key);
    // A long list is cut short, but counted.
    assert.equal(listed.length + Number(more), keys.length, message);
    assert.deepEqual(listed.filter((key) => !keys.includes(key)), []);
    for (const key of keys.filter((each) => !listed.includes(each))) {
      assert.doesNotMatch(await refusal(kind, fileWith({ [key]: null })), /unknown key/);
    }
  }
  const ofSamples = [];
  for (const part of [{ kind: "equations" }, { kind: "fit", free: ["m"] }]) {
    const message = await refusal("sheet", withPart({ ...part, samples: [{ qqqq: 1 }] }));
    ofSamples.push(...message.split("the keys here are")[1].match(/(?<=`)\w+(?=`)/g));
  }
  assert.deepEqual(sorted(ofSamples), sorted(keysOf(ofSheet.sample)));
});

test("each kind of shape and of part has the keys of its row in the reader's table", () => {
  const agree = (schema, common, rows) => {
    const expected = new Map();
    for (const [, kind, needed, optional] of rows) expected.set(kind, sorted([...(expected.get(kind) ?? []), ...wordsIn(`${common} ${needed} ${optional}`)]));
    assert.deepEqual(new Map(keysOfKinds(schema).map(([kind, keys]) => [kind, sorted(keys)])), expected);
    assert.deepEqual(sorted(schema.properties.kind.anyOf.map((each) => each.const)), sorted(expected.keys()));
    assert.deepEqual(sorted(keysOf(schema)), sorted([...expected.values()].flat()));
  };
  const row = /\{"(\w+)", \w+::k\w+, "([\w ]*)", "([\w ]*)"/g;
  agree(ofModel.shape, "kind label", read("core/model/reader/drawing_reader.cc").matchAll(row));
  const [, common] = /kCommonKeys =\s*"([^"]*)"/.exec(read("core/grading/assignment/part_reader.cc"));
  agree(ofSheet.part, common, read("core/grading/assignment/part_kind.h").matchAll(row));
});

test("every key has its help", () => {
  const check = (schema) => {
    if (typeof schema !== "object") return;
    for (const [key, each] of Object.entries(schema.properties ?? {})) {
      assert.ok(each.description ?? each.const ?? each.$ref?.includes("/properties/"), key);
    }
    Object.values(schema).forEach(check);
  };
  [model, sheet].forEach(check);
});
