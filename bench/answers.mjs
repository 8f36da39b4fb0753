// Prints what the analyzer finds in a file, in the terms of its known answers:  node bench/answers.mjs FILE TRUTH OPTIONS
import { analyze, toJson } from "../dist/bundles/index.js";
import { answersIn } from "./generators/index.mjs";

const [file, truth, options = "{}"] = process.argv.slice(2);
const report = await analyze({ files: [file], tz: "UTC", year: 2024, ...JSON.parse(options) });
console.log(JSON.stringify(answersIn(toJson({ ...report, kicks: [], exits: [] }), JSON.parse(truth))));
