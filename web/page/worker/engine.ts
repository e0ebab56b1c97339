// All the cryptography, off the page's thread. The page gets a secret key only to download it.

import { Prover, Root, randomPublicKeys, SecretKey, Tree, Verifier } from "../../pkg/ctree_web.js";
import { lend } from "./memory.ts";

export interface Group {
  root: string;
  arity: number;
  depth: number;
  members: string[];
  notes: string[];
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

function timed<T>(work: () => T): [T, number] {
  const start = performance.now();
  return [work(), performance.now() - start];
}

const shapeOf = (root: Root): string => `${root.arity}^${root.depth}`;

export class Engine {
  readonly #keys = new Map<string, SecretKey>();
  #tree: Tree | undefined;
  #setup: { prover: Prover; setupMs: number } | undefined;
  readonly #verifiers = new Map<string, Verifier>();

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
      members: tree.members(),
      notes: tree.notes(),
    }));
  }

  /** A group of `size`, with each of our keys in a random place. */
  buildCrowd(size: number): Group {
    const members = randomPublicKeys(size - this.#keys.size);
    for (const publicKey of this.#keys.keys()) {
      const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
      members.splice(random % (members.length + 1), 0, publicKey);
    }
    return this.buildGroup(encode(members.join("\n")));
  }

  /** Derives the proving keys the first time, and returns how many milliseconds that took. */
  setUp(): number {
    return this.#prover().setupMs;
  }

  prove(publicKey: string, statement: Statement): Proved {
    return this.#prove(this.#group(), this.#key(publicKey), statement);
  }

  /** The best that a stranger can do: a true proof, in a copy of the group that has them in it. */
  proveAsOutsider(statement: Statement): Proved {
    const others = this.#group().members().slice(1);
    return lend(SecretKey.generate(), (key) => {
      const list = encode([key.publicKey, ...others].join("\n"));
      return lend(Tree.fromList(list), (copy) => this.#prove(copy, key, statement));
    });
  }

  /** Throws the cause if the proof is invalid. */
  verify(rootWord: string, proof: Uint8Array, { message, scope }: Statement): Verified {
    return lend(Root.fromFile(encode(rootWord)), (root) => {
      const verifier = this.#verifiers.get(shapeOf(root)) ?? new Verifier(root);
      this.#verifiers.set(shapeOf(root), verifier);
      const [nullifier, verifyMs] = timed(() => verifier.verify(root, proof, message, scope));
      return { nullifier, verifyMs };
    });
  }

  #prove(tree: Tree, key: SecretKey, { message, scope }: Statement): Proved {
    const { prover } = this.#prover();
    return lend(tree.path(key.publicKey), (path) => {
      const [proof, proveMs] = timed(() => prover.prove(path, key, message, scope));
      return { proof, proveMs };
    });
  }

  /** The page's trees all have the default shape, so one prover serves them all. */
  #prover(): { prover: Prover; setupMs: number } {
    this.#setup ??= lend(this.#group().root(), (root) => {
      const [prover, setupMs] = timed(() => new Prover(root));
      this.#verifiers.set(shapeOf(root), prover.verifier());
      return { prover, setupMs };
    });
    return this.#setup;
  }

  #group(): Tree {
    if (!this.#tree) throw new Error("there is no group");
    return this.#tree;
  }

  #keep(key: SecretKey): string {
    const { publicKey } = key;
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
