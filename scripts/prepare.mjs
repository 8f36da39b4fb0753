// npm runs this after `npm ci`, before `npm pack`, and in the clone that it makes to install from git.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_config_global, npm_config_location, npm_config_install_links, _PACOTE_NO_PREPARE_ } = process.env;
const gitSource = _PACOTE_NO_PREPARE_?.trim().split("\n").at(-1).replace(/#.*/, "");
const isGlobal = npm_config_global === "true" || npm_config_location === "global";

// npm would link the commands to its temporary clone, delete the clone, and report success.
if (gitSource && isGlobal && npm_config_install_links !== "true") {
  console.error("npm cannot install a package that needs a build this way. This command works:\n");
  console.error(`  npm install -g --install-links ${gitSource.replace(/\/\/[^/@]*:[^/@]*@/, "//")}\n`);
  process.exit(1);
}

// For a global install, npm gives the clone none of the build's tools.
if (!existsSync("node_modules/esbuild") || !existsSync("node_modules/typescript")) {
  const flags = ["--include=dev", "--ignore-scripts", "--global=false", "--location=project"];
  execFileSync("npm", ["ci", ...flags], { stdio: ["ignore", "ignore", "inherit"] });
}
await import("./build.mjs");
