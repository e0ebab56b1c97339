// The system's Chromium, and a static server for it to visit.

import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { LaunchOptions } from "@playwright/test";
import sirv from "sirv";

export const WEB = fileURLToPath(new URL("../..", import.meta.url));

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error("Chromium is not on the PATH; install it, or set CHROMIUM");
  return found;
}

export const launchOptions: LaunchOptions = {
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic"],
};

export interface Site {
  /** The page is under `dist/`, and the package under `pkg/`. */
  url: string;
  close(): void;
}

export async function serve(): Promise<Site> {
  const server = createServer(sirv(WEB, { dev: true }));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/`, close: () => server.close().closeAllConnections() };
}
