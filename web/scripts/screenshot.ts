// Takes the picture in the docs, or one of another width: screenshot.ts [FILE [WIDTH [dark]]].

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions, serve, WEB } from "../tests/support/browser.ts";
import { Poll } from "../tests/support/poll.ts";

const [path = join(WEB, "..", "docs", "web.png"), width = "1120", theme] = process.argv.slice(2);
const [site, browser] = await Promise.all([serve(), chromium.launch(launchOptions)]);
const page = await browser.newPage({
  viewport: { width: Number(width), height: 800 },
  colorScheme: theme === "dark" ? "dark" : "light",
});
await page.goto(`${site.url}dist/`);

const poll = new Poll(page);
await poll.joinCrowd(1000);
await poll.press("vote", "Vote");
await page.getByLabel("No", { exact: true }).check();
await poll.press("vote", "Vote again");
await page.screenshot({ path, fullPage: true });
await browser.close();
site.close();
