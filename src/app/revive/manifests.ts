import { readdirSync } from "node:fs";
import { join } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { DEFAULT_MODEL, type Manifest, manifestSchema } from "../../model/manifest.js";
import { describeError, errorCode } from "../../system/errors.js";
import { readSmallFile } from "../../system/read-file.js";
import { parseUserJson, USER_JSON_LIMIT } from "../../system/read-json.js";
import { type Checked, check, type Fault, jsonPath } from "../../util/validation.js";

const RUNTIME_KEYS = new Set(["status", "state", "progress", "last_seen", "session_id"]);
const MODELS = [DEFAULT_MODEL, "opus", "haiku", "opusplan"];

/** `notes` are doubts that do not make a manifest invalid. */
export type ManifestFile =
  | { file: string; state: "valid"; manifest: Manifest; notes: Fault[] }
  | { file: string; state: "refused"; faults: Fault[]; notes: Fault[] }
  | { file: string; state: "unreadable"; why: string };

/** Reads and checks manifests. A folder stands for the `.json` files in it. It never throws. */
export function readManifests(paths: readonly string[]): ManifestFile[] {
  return paths.flatMap((path) => {
    try {
      const names = readdirSync(path).filter((name) => /^[^.].*\.json$/i.test(name));
      return names.sort().map((name) => readManifest(join(path, name)));
    } catch (error) {
      if (errorCode(error) === "ENOTDIR") return [readManifest(path)];
      return [{ file: path, state: "unreadable", why: describeError(error) }];
    }
  });
}

function readManifest(file: string): ManifestFile {
  const refused = (message: string): ManifestFile => ({
    file,
    state: "refused",
    faults: [{ path: "$", message }],
    notes: [],
  });
  const read = readSmallFile(file, USER_JSON_LIMIT);
  if (!read.known)
    return "tooLarge" in read ? refused(`it is ${read.why}`) : { file, state: "unreadable", why: read.why };
  if (!read.value) return { file, state: "unreadable", why: "it does not exist" };
  const json = parseUserJson(read.value.text);
  if (!json.known) return refused(json.why);
  const checked = checkManifest(json.value);
  const notes = misspeltModels(json.value);
  if (!checked.valid) return { file, state: "refused", faults: checked.faults, notes };
  return { file, state: "valid", manifest: checked.value, notes };
}

/** Lists every fault at once, so that one edit can mend the file. */
function checkManifest(value: unknown): Checked<Manifest> {
  const shape = check(manifestSchema, value);
  const faults = [
    ...(shape.valid ? [] : shape.faults),
    ...miscased(value, "host", []),
    ...rosterFaults(value),
    ...runtimeState(value, []),
  ];
  const coordinator = shape.valid && shape.value.roles.find(({ kind }) => kind === "coordinator");
  if (!coordinator || faults.length > 0) return { valid: false, faults };
  return { valid: true, value: { ...shape.value, coordinator } };
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

// These read the raw value, since a schema's own refinements are skipped once any field is at fault.
function rosterFaults(manifest: unknown): Fault[] {
  if (!isObject(manifest) || !Array.isArray(manifest.roles)) return [];
  const faults: Fault[] = [];
  const add = (keys: PropertyKey[], message: string) => faults.push({ path: jsonPath(["roles", ...keys]), message });
  const names = new Set<string>();
  let coordinators = 0;
  for (const [index, entry] of manifest.roles.entries()) {
    if (!isObject(entry)) continue;
    faults.push(...miscased(entry, "model", ["roles", index]));
    const { role, kind, model, model_reason: reason } = entry;
    if (kind === "coordinator") coordinators += 1;
    if (typeof role === "string" && names.has(role)) add([index, "role"], "an earlier role has the same name");
    if (typeof role === "string") names.add(role);
    const lacksReason = reason === undefined || (typeof reason === "string" && reason.trim() === "");
    if (typeof model === "string" && model !== DEFAULT_MODEL && lacksReason) {
      add([index, "model_reason"], `missing: any model other than ${DEFAULT_MODEL} needs a reason`);
    }
  }
  if (coordinators !== 1) add([], `expected exactly one coordinator, found ${coordinators}`);
  return faults;
}

// Any name may be a model that is not known here, so a near miss is no fault.
function misspeltModels(manifest: unknown): Fault[] {
  const roles: unknown[] = isObject(manifest) && Array.isArray(manifest.roles) ? manifest.roles : [];
  return roles.flatMap((role, index) => {
    // The family's name stands alone, as in opus[1m], or inside a full id, as in claude-opus-4-1.
    const model = isObject(role) && typeof role.model === "string" ? role.model : "";
    const family = /^(?:claude-[\d-]*)?([a-z]{3,20})(?![a-z])/i.exec(model)?.[1];
    if (!family || MODELS.includes(family)) return [];
    const meant = closest(family.toLowerCase(), MODELS);
    if (distance(family.toLowerCase(), meant) > 2) return [];
    const message = `"${model}" is not a known model: did you mean "${model.replace(family, meant)}"?`;
    return [{ path: jsonPath(["roles", index, "model"]), message }];
  });
}

// As an unknown key, "Host" would pass unnoticed, and every host would launch.
function miscased(value: unknown, optionalKey: string, keys: PropertyKey[]): Fault[] {
  return Object.keys(isObject(value) ? value : {})
    .filter((key) => key !== optionalKey && key.toLowerCase() === optionalKey)
    .map((key) => ({ path: jsonPath([...keys, key]), message: `would be ignored: write it as "${optionalKey}"` }));
}

function runtimeState(value: unknown, keys: PropertyKey[]): Fault[] {
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const here = [...keys, Array.isArray(value) ? Number(key) : key];
    const below = runtimeState(child, here);
    if (!RUNTIME_KEYS.has(key.toLowerCase())) return below;
    return [{ path: jsonPath(here), message: "runtime state does not belong in a plan: it goes stale" }, ...below];
  });
}
