// The native command, run in a folder of the caller's.

import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { WEB } from "./browser.ts";

export const CTREE = resolve(WEB, process.env.CTREE ?? join("..", "target", "debug", "ctree"));

/** Returns standard output, and throws standard error unless the command succeeds. */
export type Ctree = (...words: string[]) => string;

export function ctreeIn(cwd: string): Ctree {
  return (...words) => {
    const { error, status, stdout, stderr } = spawnSync(CTREE, words, { cwd, encoding: "utf8" });
    if (error) throw new Error(`${error.message}; run \`cargo build\` at the root, or set CTREE`);
    if (status !== 0) throw new Error(stdout + stderr);
    return stdout.trim();
  };
}
