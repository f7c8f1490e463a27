// Generates the API's client, bundles the lab, and writes its files as C++ for the server to include.
//
//   node build.mjs PROTOC OUTPUT

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";

const types = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};

const target = ["chrome100", "firefox100", "safari15.4"];

function generateClient(protoc) {
  const protos = fs.readdirSync("../../proto/atwood/v1").map((name) => `atwood/v1/${name}`);
  fs.mkdirSync("generated", { recursive: true });
  execFileSync(protoc, [
    "-I../../proto",
    "--plugin=node_modules/.bin/protoc-gen-es",
    "--es_out=target=ts:generated",
    ...protos,
  ]);
}

// Every browser that can run the lab reads WOFF2.
const onlyWoff2 = {
  name: "only-woff2",
  setup(build) {
    build.onLoad({ filter: /katex\.min\.css$/ }, (file) => ({
      contents: fs.readFileSync(file.path, "utf8").replace(/,url\([^)]*\) format\("\w+"\)/g, ""),
      loader: "css",
    }));
  },
};

function licences(inputs) {
  const folders = inputs.map((input) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0]);
  return [...new Set(folders.filter(Boolean))]
    .sort()
    .map((folder) => {
      const { name, license } = JSON.parse(fs.readFileSync(`${folder}/package.json`, "utf8"));
      const file = fs.readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
      return `${name}: ${license}\n\n${file ? fs.readFileSync(`${folder}/${file}`, "utf8") : ""}`;
    })
    .join("\n\n");
}

async function bundle() {
  const { outputFiles, metafile } = await esbuild.build({
    entryPoints: ["src/main.tsx"],
    outdir: "bundle",
    entryNames: "[name]-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target,
    loader: { ".woff2": "file" },
    plugins: [onlyWoff2],
    metafile: true,
    write: false,
  });
  const files = new Map(outputFiles.map((file) => [path.basename(file.path), file.contents]));
  const entry = (type) =>
    [...files.keys()].find((name) => name.startsWith("main-") && name.endsWith(type));
  const page = fs.readFileSync("src/index.html", "utf8");
  files.set("index.html", page.replace("main.js", entry(".js")).replace("main.css", entry(".css")));
  files.set("lti.js", esbuild.transformSync(fs.readFileSync("src/lti.ts", "utf8"), { loader: "ts", minify: true, target }).code);
  for (const name of fs.readdirSync("../../schemas")) files.set(`schemas/${name}`, fs.readFileSync(`../../schemas/${name}`));
  files.set("licences.txt", licences(Object.keys(metafile.inputs)));
  return files;
}

function literal(bytes) {
  const escape = (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `{"${bytes.toString("latin1").replace(/[^ -~]|["\\?]/g, escape)}", ${bytes.length}}`;
}

const [protoc, output] = process.argv.slice(2);
generateClient(protoc);
const lines = [...(await bundle())].map(([name, contents]) => {
  const plain = Buffer.from(contents);
  const zipped = name.endsWith(".woff2") ? Buffer.alloc(0) : gzipSync(plain, { level: 9 });
  return `{"/${name}", "${types[path.extname(name)]}", ${literal(plain)}, ${literal(zipped)}},\n`;
});
fs.mkdirSync(path.dirname(output), { recursive: true });
fs.writeFileSync(output, lines.join(""));
