// Prints what the analyzer finds in a file, in the terms of its known answers:  node bench/answers.mjs FILE TRUTH
import { analyze, toJson } from "../dist/bundles/index.js";
import { answersIn } from "./generators/index.mjs";

const [file, truth] = process.argv.slice(2);
const report = await analyze({ files: [file], tz: "UTC", year: 2024 });
console.log(JSON.stringify(answersIn(toJson({ ...report, kicks: [], exits: [] }), JSON.parse(truth))));
