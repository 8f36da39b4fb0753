import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

const CHROMIUM_OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
];

/** Puppeteer's scratch profile turns off updates, studies and health reports. These are the rest. */
const FIREFOX_OFFLINE = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "toolkit.telemetry.unified": false,
  "toolkit.telemetry.server": "",
  "datareporting.usage.uploadEnabled": false,
  "network.connectivity-service.enabled": false,
  "browser.newtabpage.enabled": false,
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
};

function findBrowser(program, variable) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const found = process.env[variable] || onPath.find((path) => existsSync(path));
  if (!found) throw new Error(`No browser: put \`${program}\` on PATH, or set ${variable}.`);
  return found;
}

export const launchChromium = () =>
  chromium.launch({ executablePath: findBrowser("chromium", "CHROMIUM"), args: CHROMIUM_OFFLINE });

/** Playwright needs its own build of Firefox, or commands that Firefox ESR lacks. */
export const launchFirefox = () =>
  puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("firefox-esr", "FIREFOX"),
    extraPrefsFirefox: FIREFOX_OFFLINE,
    // A release build ignores `services.settings.server` without this.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
  });

/** The line beside the chart's title is written last. */
export const chartIsDrawn = (page) => page.waitForSelector("#view:not(:empty)");
