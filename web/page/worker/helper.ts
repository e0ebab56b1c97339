// A second worker, which makes half of each proof while the engine makes the other.

import { type Remote, wrap } from "comlink";
import init, { Path, Prover, SecretKey } from "../../pkg/ctree_web.js";
import { lend } from "./memory.ts";

export const HELPER_NAME = "helper";

export class Helper {
  #prover: Prover | undefined;
  #member: { pathFile: string; path: Path } | undefined;
  #key: SecretKey | undefined;

  async start(module: WebAssembly.Module): Promise<void> {
    await init({ module_or_path: module });
  }

  setUp(pathFile: Uint8Array, keyFile: string): void {
    this.#key?.free();
    this.#key = SecretKey.fromFile(new TextEncoder().encode(keyFile));
    // Reading a path checks it, which takes about as long as a proof.
    if (this.#member?.pathFile !== pathFile.join()) {
      const path = Path.fromFile(pathFile);
      this.#member?.path.free();
      this.#member = { pathFile: pathFile.join(), path };
    }
    this.#prover ??= lend(this.#member.path.root(), (root) => new Prover(root));
  }

  proveShare(message: string, scope: string | undefined, seed: Uint8Array): Uint8Array {
    if (!this.#prover || !this.#member || !this.#key) throw new Error("the helper is not set up");
    return this.#prover.proveShare(this.#member.path, this.#key, message, scope, seed);
  }
}

/** Runs this same script again, with the module that is already compiled. */
export async function startHelper(module: WebAssembly.Module): Promise<Remote<Helper>> {
  const worker = new Worker(import.meta.url, { type: "module", name: HELPER_NAME });
  const helper = wrap<Helper>(worker);
  await new Promise((resolve, reject) => {
    worker.addEventListener("error", reject);
    helper.start(module).then(resolve, reject);
  });
  return helper;
}
