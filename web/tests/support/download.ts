// What a visitor downloads.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { WEB } from "./browser.ts";

/** The page fetches this only for SSH, Nostr and Bitcoin keys. */
export const SECOND_MODULE = "ctree_web_existing_bg.wasm";

export const distFile = (name: string): Buffer => readFileSync(join(WEB, "dist", name));

/** All that ctree's own keys need. */
export const firstDownload = (): Buffer[] =>
  readdirSync(join(WEB, "dist"))
    .filter((name) => name !== SECOND_MODULE)
    .map(distFile);
