// What the sections share.

import { BallotBox } from "./ballot-box.ts";
import type { Group } from "./worker/engine.ts";

/** A proof that was made here and verified. */
export interface Vote {
  publicKey: string;
  root: string;
  scope: string;
  message: string;
  nullifier: string;
  proof: Uint8Array;
}

export interface State {
  /** Public keys, in the order in which they were made or loaded. */
  keys: string[];
  publicKey: string | undefined;
  group: Group | undefined;
  question: string;
  lastVote: Vote | undefined;
  ballotBox: BallotBox;
}

const current: State = {
  keys: [],
  publicKey: undefined,
  group: undefined,
  question: "",
  lastVote: undefined,
  ballotBox: new BallotBox(),
};
const views: (() => void)[] = [];

export const state: Readonly<State> = current;

export function update(changes: Partial<State> = {}): void {
  Object.assign(current, changes);
  for (const view of views) view();
}

/** Calls `view` now, and after every update. */
export function observe(view: () => void): void {
  views.push(view);
  view();
}

/** The chosen key's place among the leaves, if it has one. */
export function ownLeaf(): number | undefined {
  const leaf = state.group?.members.indexOf(state.publicKey ?? "") ?? -1;
  return leaf < 0 ? undefined : leaf;
}
