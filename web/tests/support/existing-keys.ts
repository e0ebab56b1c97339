// Keys that other tools made: `ssh-keygen`'s, and the examples of NIP-19, NIP-49 and BIP 86.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WEB } from "./browser.ts";

export const sshFile = (name: string): string =>
  readFileSync(join(WEB, "..", "ctree_readers", "fixtures", name), "utf8");
/** The files that start with `locked_` are Ann's key, under this. */
export const SSH_PASSPHRASE = "sésame";

export const NSEC = "nsec1vl029mgpspedva04g90vltkh6fvh240zqtv9k0t9af8935ke9laqsnlfe5";
export const NPUB = "npub10elfcs4fr0l0r8af98jlmgdh9c8tcxjvz9qkw038js35mp4dma8qzvjptg";
export const NPUB_HEX = "7e7e9c42a91bfef19fa929e5fda1b72e0ebc1a4c1141673e2794234d86addf4e";

/** Under the passphrase "nostr". */
export const NCRYPTSEC =
  "ncryptsec1qgg9947rlpvqu76pj5ecreduf9jxhselq2nae2kghhvd5g7dgjtcxfqtd67p9m0w57lspw8gsq6yphnm8623nsl8xn9j4jdzz84zm3frztj3z7s35vpzmqf6ksu8r89qk5z2zxfmu5gv8th8wclt0h4p";

/** The secret of BIP 86's first address, which it gives as an extended key. */
export const WIF = "KyRv5iFPHG7iB5E4CqvMzH3WFJVhbfYK4VY7XAedd9Ys69mEsPLQ";
export const ADDRESS = "bc1p5cyxnuxmeuwuvkwfem96lqzszd02n6xdcjrs20cac6yqjjwudpxqkedrcr";
export const INTERNAL_KEY = "cc8a4bc64d897bddc5fbc2f670f7a8ba0b386779106cf1223c6fc5d7cd6fc115";
