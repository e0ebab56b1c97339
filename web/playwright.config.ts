import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/support/browser.ts";

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  use: { launchOptions },
});
