// The page's handle on the worker.

import { type Remote, wrap } from "comlink";
import { causeOf } from "./format.ts";
import type { Engine } from "./worker/engine.ts";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

export const engine: Remote<Engine> = wrap<Engine>(worker);

/** Settles when `engine` can be called, or never will be. */
export const started = new Promise<void>((resolve, reject) => {
  const fail = (cause: string): void =>
    reject(new Error(`the prover could not start (${cause}); reload the page to try again`));
  worker.addEventListener("error", () => fail("its script did not load"));
  engine.start(navigator.hardwareConcurrency).then(resolve, (error) => fail(causeOf(error)));
});
