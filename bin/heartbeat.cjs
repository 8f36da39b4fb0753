#!/usr/bin/env node
require("../dist/bundles/heartbeat.cjs").main(process.argv.slice(2));
