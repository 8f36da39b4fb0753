// Loads a bundle with the bytecode that the build saved beside it, so that a short run is not spent compiling.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const folder = join(__dirname, "../dist/bundles");
const cachePath = (name) => join(folder, `${name}.${process.version}.${process.platform}-${process.arch}.cache`);

// Any other build of Node finds no bytecode under its name, and compiles the source as usual.
function compile(name) {
  const filename = join(folder, `${name}.cjs`);
  const cachedData = existsSync(cachePath(name)) ? readFileSync(cachePath(name)) : undefined;
  const source = `(function (module, exports, require, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  return new Script(source, { filename, cachedData });
}

function load(name) {
  const bundle = { exports: {} };
  compile(name).runInThisContext()(bundle, bundle.exports, require, folder);
  return bundle.exports;
}

module.exports = { cachePath, compile, load };
