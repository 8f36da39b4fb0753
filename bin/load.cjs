// Loads a bundle with the bytecode that the build saved beside it, so that a short run is not spent compiling.
const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const folder = join(__dirname, "../dist/bundles");
const bundlePath = (name) => join(folder, `${name}.cjs`);
const cachePath = (name) => join(folder, `${name}.${process.version}.${process.platform}-${process.arch}.cache`);

// V8 checks only the length of the source, so the cache ends with a copy of it. Comparing costs less than a hash.
// After an edit, or under another build of Node, there is no bytecode and the source is compiled as usual.
function bytecodeFor(name, source) {
  if (!existsSync(cachePath(name))) return undefined;
  const cache = readFileSync(cachePath(name));
  return cache.subarray(-source.length).equals(source) ? cache.subarray(0, -source.length) : undefined;
}

function compile(name) {
  const filename = bundlePath(name);
  const source = readFileSync(filename);
  const wrapped = `(function (module, exports, require, __dirname) {${source}\n})`;
  return new Script(wrapped, { filename, cachedData: bytecodeFor(name, source) });
}

function load(name) {
  // Node maps a stack to source lines only for what its own loader has read.
  if (process.env.QUIETGAP_DEBUG) {
    process.setSourceMapsEnabled(true);
    return require(bundlePath(name));
  }
  const bundle = { exports: {} };
  compile(name).runInThisContext()(bundle, bundle.exports, require, folder);
  return bundle.exports;
}

module.exports = { cachePath, compile, load };
