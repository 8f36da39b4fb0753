#!/usr/bin/env node
const [command, ...rest] = process.argv.slice(2);
const hasOwnBundle = command === "heartbeat" || command === "analyze";
require("./load.cjs")
  .load(hasOwnBundle ? command : "quietgap")
  .main(hasOwnBundle ? rest : process.argv.slice(2));
