// Builds dist/. Each command gets one CommonJS bundle, the form that Node starts fastest.
import { readFileSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildPage } from "./build-page.mjs";
import { writeBytecode } from "./write-bytecode.mjs";
import { writeLicences } from "./write-licences.mjs";
import { writeSchemas } from "./write-schemas.mjs";
import { writeTypes } from "./write-types.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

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
};

const commands = await build({
  ...command,
  entryPoints: { quietgap: "src/cli/main.ts", worker: "src/logs/scan/worker.ts" },
  metafile: true,
});
await build({
  ...command,
  entryPoints: { heartbeat: "src/cli/main-heartbeat.ts", analyze: "src/cli/main-analyze.ts" },
  // Each source names its triage code, which these two never run.
  external: ["*/triage.js"],
});

// The library takes its dependencies from node_modules, except zod, whose many modules are slow to load one by one.
const external = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies).filter(
  (name) => name !== "zod",
);
await build({ ...shared, entryPoints: ["src/index.ts"], format: "esm", external });

for (const name of ["heartbeat", "analyze", "quietgap"]) writeBytecode(name);
await buildPage();
await writeSchemas();
if (!process.argv.includes("--no-types")) writeTypes();
writeLicences(commands.metafile);
