#!/usr/bin/env node
require("../dist/bundles/quietgap.cjs").main(["analyze", ...process.argv.slice(2)]);
