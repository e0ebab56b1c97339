import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect, type JSHandle } from "@playwright/test";
import { type Site, serve } from "./browser.ts";
import { type Ctree, ctreeIn } from "./ctree.ts";
import { SECOND_MODULE } from "./download.ts";
import { Poll } from "./poll.ts";

export type Package = typeof import("../../pkg/ctree_web.js");

export interface Folder {
  path: string;
  read(name: string): Buffer;
  write(name: string, data: string | Uint8Array): void;
}

interface Fixtures {
  mayFetchSecondModule: boolean;
  poll: Poll;
  /** The package, loaded in the browser. */
  api: JSHandle<Package>;
  folder: Folder;
  /** Runs in `folder`. */
  ctree: Ctree;
}

export const test = base.extend<Fixtures, { site: Site }>({
  site: [
    async ({ browserName: _ }, use) => {
      const site = await serve();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],

  mayFetchSecondModule: [false, { option: true }],

  // Every test of the page also fails on an error, or on a request for anything but its own files.
  poll: async ({ page, context, site, mayFetchSecondModule }, use) => {
    const files = ["", "main.js", "worker.js", "style.css", "icon.svg", "ctree_web_bg.wasm"];
    if (mayFetchSecondModule) files.push(SECOND_MODULE);
    const allowed = files.map((file) => `GET ${site.url}dist/${file}`);
    const faults: string[] = [];
    context.on("request", (request) => {
      const line = `${request.method()} ${request.url()}`;
      if (!allowed.includes(line)) faults.push(line);
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.goto(`${site.url}dist/`);
    await use(new Poll(page));
    expect(faults).toEqual([]);
  },

  api: async ({ page, site }, use) => {
    await page.goto(`${site.url}dist/`);
    const load = async (url: string): Promise<Package> => {
      const api: Package = await import(url);
      await api.default();
      return api;
    };
    await use(await page.evaluateHandle(load, `${site.url}pkg/ctree_web.js`));
  },

  folder: async ({ browserName: _ }, use, { outputDir: path }) => {
    mkdirSync(path, { recursive: true });
    await use({
      path,
      read: (name) => readFileSync(join(path, name)),
      write: (name, data) => writeFileSync(join(path, name), data),
    });
  },

  ctree: ({ folder }, use) => use(ctreeIn(folder.path)),
});

export { expect };
