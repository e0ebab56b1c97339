// All the cryptography, off the page's thread. The page gets a secret key only to download it.

import type { Remote } from "comlink";
import init, {
  Prover,
  Root,
  randomPublicKeys,
  SecretKey,
  Tree,
  Verifier,
} from "../../pkg/ctree_web.js";
import { type Helper, startHelper } from "./helper.ts";
import { lend } from "./memory.ts";

export interface Group {
  root: string;
  arity: number;
  depth: number;
  /** In the checked form, as all the page's public keys are. */
  members: string[];
  notes: string[];
  skipped: Skipped[];
}

export interface Skipped {
  line: number;
  reason: string;
}

export interface Statement {
  message: string;
  scope: string | undefined;
}

export interface Proved {
  proof: Uint8Array;
  proveMs: number;
}

export interface Verified {
  nullifier: string | undefined;
  verifyMs: number;
}

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

async function timed<T>(work: () => T | Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

const shapeOf = (root: Root): string => `${root.arity}^${root.depth}`;

export class Engine {
  readonly #keys = new Map<string, SecretKey>();
  #tree: Tree | undefined;
  #cachedProver: Prover | undefined;
  #setupMs: number | undefined;
  readonly #verifiers = new Map<string, Verifier>();
  #helper: Remote<Helper> | undefined;

  async start(cores: number): Promise<void> {
    const response = await fetch(new URL("ctree_web_bg.wasm", import.meta.url));
    if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
    const module = await WebAssembly.compile(await response.arrayBuffer());
    await init({ module_or_path: module });
    // Without a helper, proofs only take longer.
    if (cores > 1) this.#helper = await startHelper(module).catch(() => undefined);
  }

  /** Returns the public key, which names the key from then on. */
  makeKey(): string {
    return this.#keep(SecretKey.generate());
  }

  loadKey(file: Uint8Array): string {
    return this.#keep(SecretKey.fromFile(file));
  }

  keyFile(publicKey: string): string {
    return this.#key(publicKey).toFile();
  }

  readRoot(file: Uint8Array): string {
    return lend(Root.fromFile(file), String);
  }

  /** A bad list leaves the old group in place. */
  buildGroup(list: Uint8Array): Group {
    const tree = Tree.fromList(list);
    this.#tree?.free();
    this.#tree = tree;
    return lend(tree.root(), (root) => ({
      root: root.toString(),
      arity: root.arity,
      depth: root.depth,
      members: tree.checkedMembers(),
      notes: tree.notes(),
      skipped: tree.skipped().map((item) => lend(item, ({ line, reason }) => ({ line, reason }))),
    }));
  }

  /** A group of `size`, with each of our keys in a random place. */
  buildCrowd(size: number): Group {
    const members = randomPublicKeys(size - this.#keys.size);
    for (const publicKey of this.#keys.keys()) {
      const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
      members.splice(random % (members.length + 1), 0, publicKey);
    }
    // Nobody typed this list, so it needs no note about typos.
    return { ...this.buildGroup(encode(members.join("\n"))), notes: [] };
  }

  /**
   * Readies both workers to prove for this key, and returns how many milliseconds that took the
   * first time, when they derive the proving keys.
   */
  async setUp(publicKey: string): Promise<number> {
    const [key, path] = [this.#key(publicKey), this.#group().path(publicKey)];
    const [, setupMs] = await timed(() =>
      Promise.all([this.#helper?.setUp(path.toFile(), key.toFile()), this.#prover()]),
    );
    path.free();
    this.#setupMs ??= setupMs;
    return this.#setupMs;
  }

  /** Follows `setUp` for the same key. */
  async prove(publicKey: string, { message, scope }: Statement): Promise<Proved> {
    const [key, prover] = [this.#key(publicKey), this.#prover()];
    const path = this.#group().path(publicKey);
    const [proof, proveMs] = await timed(async () => {
      if (!this.#helper) return prover.prove(path, key, message, scope);
      const seed = crypto.getRandomValues(new Uint8Array(32));
      const share = this.#helper.proveShare(message, scope, seed);
      return prover.startProof(path, key, message, scope, seed).finish(prover, await share);
    });
    path.free();
    return { proof, proveMs };
  }

  /** The best that a stranger can do: a true proof, in a copy of the group that has them in it. */
  proveAsOutsider({ message, scope }: Statement): Uint8Array {
    const others = this.#group().members().slice(1);
    return lend(SecretKey.generate(), (key) => {
      const copy = Tree.fromList(encode([key.publicKey, ...others].join("\n")));
      const path = lend(copy, () => copy.path(key.publicKey));
      return lend(path, () => this.#prover().prove(path, key, message, scope));
    });
  }

  /** Throws the cause if the proof is invalid. */
  async verify(word: string, proof: Uint8Array, { message, scope }: Statement): Promise<Verified> {
    const root = Root.fromFile(encode(word));
    const verifier = this.#verifiers.get(shapeOf(root)) ?? new Verifier(root);
    this.#verifiers.set(shapeOf(root), verifier);
    const [nullifier, verifyMs] = await timed(() => verifier.verify(root, proof, message, scope));
    root.free();
    return { nullifier, verifyMs };
  }

  /** The page's trees all have the default shape, so one prover serves them all. */
  #prover(): Prover {
    this.#cachedProver ??= lend(this.#group().root(), (root) => {
      const prover = new Prover(root);
      this.#verifiers.set(shapeOf(root), prover.verifier());
      return prover;
    });
    return this.#cachedProver;
  }

  #group(): Tree {
    if (!this.#tree) throw new Error("there is no group");
    return this.#tree;
  }

  #keep(key: SecretKey): string {
    const publicKey = key.checkedPublicKey;
    this.#keys.get(publicKey)?.free();
    this.#keys.set(publicKey, key);
    return publicKey;
  }

  #key(publicKey: string): SecretKey {
    const key = this.#keys.get(publicKey);
    if (!key) throw new Error("there is no such key");
    return key;
  }
}
