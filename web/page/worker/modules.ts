// The package's two WebAssembly modules. Only the one for ctree's own keys is fetched at the start.

import * as own from "../../pkg/ctree_web.js";
import * as existing from "../../pkg/ctree_web_existing.js";

export type KeyKind = own.KeyKind;
export type ModuleName = "ctree_web" | "ctree_web_existing";

/** What both modules have. */
type Api = Omit<typeof existing, "KeyList" | "needsPassphrase" | "default" | "initSync">;

export const apiOf = (kind: KeyKind): Api => (kind === "ctree" ? own : existing);

export async function fetchModule(name: ModuleName): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(`${name}_bg.wasm`, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export async function startModule(name: ModuleName, module: WebAssembly.Module): Promise<void> {
  await (name === "ctree_web" ? own : existing).default({ module_or_path: module });
}
