// Builds dist/. Tests pass --no-types, so that a type error does not keep them from running.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import { cachePath, compile } from "../bin/load.cjs";

process.chdir(join(import.meta.dirname, ".."));
rmSync("dist", { recursive: true, force: true });

writeLicences(await buildBundles());
for (const name of ["heartbeat", "notifier", "analyze", "quietgap", "worker"]) writeBytecode(name);
await buildPage();
await writeSchemas();
if (!process.argv.includes("--no-types")) writeTypes();

/** Each command gets one CommonJS bundle, the form that Node starts fastest. Returns what went into them. */
async function buildBundles() {
  const shared = { bundle: true, platform: "node", target: "node20.19", outdir: "dist/bundles", logLevel: "warning" };

  const command = {
    ...shared,
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    minifyWhitespace: true,
    minifySyntax: true,
    define: { "import.meta.dirname": "__dirname" },
    // A lazy import becomes a require: starting the ES module loader costs more than most of what it would load.
    supported: { "dynamic-import": false },
    // Read only under QUIETGAP_DEBUG.
    sourcemap: true,
    sourcesContent: false,
  };

  const commands = await build({
    ...command,
    entryPoints: { quietgap: "src/cli/main.ts", worker: "src/logs/scan/worker.ts" },
    metafile: true,
  });
  await build({
    ...command,
    entryPoints: {
      heartbeat: "src/cli/main-heartbeat.ts",
      notifier: "src/app/notify/notifier.ts",
      analyze: "src/cli/main-analyze.ts",
    },
    // Each source names its triage code, which these never run.
    external: ["*/triage.js"],
    plugins: [{ name: "notifier", setup: loadNotifierApart }],
  });

  // The library takes its dependencies from node_modules, except zod, whose many modules are slow to load one by one.
  const external = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies).filter(
    (name) => name !== "zod",
  );
  await build({ ...shared, entryPoints: ["src/index.ts"], format: "esm", external });
  return commands.metafile;
}

/** The notifier holds the analyzer, which most ticks do not need. So the recorder gets a stub that loads its bundle. */
function loadNotifierApart({ onResolve, onLoad }) {
  const contents = 'module.exports = require(__dirname + "/../../bin/load.cjs").load("notifier");';
  onResolve({ filter: /\/notifier\.js$/ }, () => ({ path: "notifier", namespace: "stub" }));
  onLoad({ filter: /./, namespace: "stub" }, () => ({ contents }));
}

/** Saves a bundle's bytecode for bin/load.cjs, followed by the source that it was made from. */
function writeBytecode(name) {
  // V8 would leave each function until its first call. The flag goes back before the save, which records it.
  setFlagsFromString("--no-lazy");
  const script = compile(name);
  setFlagsFromString("--lazy");
  writeFileSync(cachePath(name), Buffer.concat([script.createCachedData(), readFileSync(`dist/bundles/${name}.cjs`)]));
}

/** The commands' bundles hold copies of other packages, so their licences ship beside them. */
function writeLicences({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `== ${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENCES.txt", notices.join("\n"));
}

/** Every report is a copy of these libraries, so it has to carry their licences. */
function licenceNotices() {
  const { resolve } = createRequire(import.meta.url);
  const notices = Object.entries({ uplot: "LICENSE", luxon: "LICENSE.md" }).map(([name, file]) => {
    const text = readFileSync(join(dirname(resolve(`${name}/package.json`)), file), "utf8");
    // A browser turns CRLF into LF before it checks the script's hash.
    return `/*! This page includes ${name}.\n\n${text.replaceAll("\r", "").trim()}\n*/`;
  });
  return notices.join("\n");
}

/** Writes the HTML report's script and style to dist/page/. */
async function buildPage() {
  await build({
    entryPoints: [
      { in: "src/report/html/client/main.ts", out: "page" },
      { in: "src/report/html/client/styles/page.css", out: "page" },
    ],
    outdir: "dist/page",
    bundle: true,
    minify: true,
    target: ["chrome121", "firefox121", "safari16.4"],
    banner: { js: licenceNotices() },
    logLevel: "warning",
  });
}

/** Writes dist/schemas/NAME.schema.json from the zod schemas. */
async function writeSchemas() {
  const entryPoints = ["src/app/json-schemas.ts"];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    logLevel: "warning",
  });
  const code = Buffer.from(outputFiles[0].contents).toString("base64");
  const { jsonSchemas } = await import(`data:text/javascript;base64,${code}`);
  mkdirSync("dist/schemas", { recursive: true });
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
  }
}

/** Writes to dist/types/ the declarations that the library's face leads to, and no others. */
function writeTypes() {
  const all = "dist/all-types";
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly", "--outDir", all], {
    stdio: "inherit",
  });
  const reached = new Set(["index.d.ts"]);
  for (const file of reached) {
    cpSync(join(all, file), join("dist/types", file));
    for (const [, path] of readFileSync(join(all, file), "utf8").matchAll(/"(\.[^"]+)\.js"/g)) {
      reached.add(join(dirname(file), `${path}.d.ts`));
    }
  }
  rmSync(all, { recursive: true });
}
