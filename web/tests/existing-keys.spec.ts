// SSH, Nostr and Bitcoin keys, in the page and in the package's second module.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WEB } from "./support/browser.ts";
import type { Ctree } from "./support/ctree.ts";
import {
  ADDRESS,
  INTERNAL_KEY,
  NCRYPTSEC,
  NPUB,
  NPUB_HEX,
  NSEC,
  SSH_PASSPHRASE,
  sshFile,
  WIF,
} from "./support/existing-keys.ts";
import { expect, type Folder, test } from "./support/fixtures.ts";
import type { Poll } from "./support/poll.ts";

test.use({ mayFetchSecondModule: true });

/** Votes, and exchanges proofs with the command, which has the same key in the file `key`. */
async function voteBesideCtree(poll: Poll, ctree: Ctree, folder: Folder): Promise<void> {
  expect(await poll.press("vote", "Vote")).toMatch(/^Counted.*whether this nullifier is yours/);
  folder.write("members.txt", await poll.download("Download list"));
  folder.write("vote.proof", await poll.download("Download proof"));
  folder.write("vote.txt", await poll.download("Download as text"));
  const root = ctree("tree", "create", "tree", "--members", "members.txt");
  expect(await poll.fact("Root")).toBe(root);

  const statement = ["--scope", await poll.page.getByLabel("Scope").inputValue(), "--message"];
  for (const file of ["vote.proof", "vote.txt"]) {
    expect(ctree("verify", "--root", root, ...statement, "Yes", file)).toBe(
      `${file}: valid, nullifier ${await poll.fact("Nullifier")}`,
    );
  }
  ctree("prove", "--tree", "tree", "--key", "key", ...statement, "Yes", "--armor", "--out", "own");
  await poll.reveal("Paste a proof");
  await poll.page.getByLabel("Armoured text").fill(String(folder.read("own")));
  expect(await poll.press("check", "Check this text")).toContain("Valid, but refused: already");
  expect(await poll.press("vote", "Try as an outsider")).toMatch(/not a member.*another root/);
}

test("an SSH key under a passphrase votes once", async ({ poll, page, ctree, folder }) => {
  const locked = sshFile("locked_aes256-ctr");
  expect(await poll.load("key", "Load a key", "id", locked)).toContain("read the warning above");
  await expect(page.getByText("any browser extension")).toBeVisible();
  expect(await poll.load("key", "Load its file", "id", locked)).toContain("id is locked.");
  await expect(page.getByLabel("Passphrase")).toBeFocused();
  expect(await poll.pasteKey("", "wrong")).toContain("id: the passphrase is wrong");
  expect(await poll.pasteKey("", SSH_PASSPHRASE)).toBe("Loaded id");
  const ann = await poll.fact("Whose vote");
  expect(sshFile("ann.pub")).toContain(`${ann} `);

  const team = ["bob.pub", "rsa.pub", "ann.pub"].map(sshFile).join("");
  expect(await poll.paste(team)).toContain("line 2: ctree cannot use an RSA key");
  await page.getByLabel("--skip-others").check();
  expect(await poll.paste(team)).toMatch(/^2 members.*You are one of them.*line 2: it is left out/);
  folder.write("key", sshFile("ann"));
  await voteBesideCtree(poll, ctree, folder);

  // A password field drops the line ends.
  expect(await poll.pasteKey(sshFile("bob"))).toContain("Loaded");
  await page.getByLabel("Members").fill("12");
  expect(await poll.press("group", "Enrol me in a crowd")).toContain("12 members, with SSH keys");
  expect(await poll.press("vote", "Vote")).toContain("Counted.");
  await page.getByLabel("Act as").selectOption(ann);
  expect(await poll.press("vote", "Vote")).toContain("Refused: already voted.");
});

test("Nostr and Bitcoin keys vote, and their secrets are not kept", async ({
  poll,
  page,
  context,
  ctree,
  folder,
}) => {
  await poll.pasteKey(NSEC);
  expect(await poll.fact("Whose vote")).toBe(NPUB);
  expect(await poll.paste(`${NPUB}\n${ADDRESS}`)).toContain("You are one of them.");
  folder.write("key", NSEC);
  await voteBesideCtree(poll, ctree, folder);

  await poll.pasteKey(WIF);
  expect(await poll.fact("Whose vote")).toBe(ADDRESS);
  expect(await poll.press("vote", "Vote")).toContain("Counted.");
  // The same WIF, listed without its tweak.
  await page.getByLabel("--keys").selectOption("secp256k1");
  await poll.paste(`${NPUB_HEX} ${INTERNAL_KEY}`);
  expect(await poll.fact("Whose vote")).toMatch(/^npub1/);
  await page.getByLabel("Question").fill("Tea?");
  expect(await poll.press("vote", "Vote")).toContain("Counted.");

  expect(await poll.pasteKey(NCRYPTSEC, "nostr")).toContain("Loaded");
  expect(await poll.press("group", "Add my key")).toContain("3 members");
  await page.getByLabel("Members").fill("12");
  expect(await poll.press("group", "Enrol me in a crowd")).toContain("12 members, with Nostr");
  expect(await poll.press("vote", "Vote")).toContain("Counted.");

  await expect(poll.button("Download key")).toBeHidden();
  for (const label of ["Secret key", "Passphrase"]) {
    await expect(page.getByLabel(label)).toHaveAttribute("type", "password");
    await expect(page.getByLabel(label)).toHaveValue("");
  }
  expect(await page.content()).not.toMatch(new RegExp([NSEC, NCRYPTSEC, WIF].join("|")));
  expect(await context.storageState({ indexedDB: true })).toEqual({ cookies: [], origins: [] });
});

test("kinds are not confused, and a failed download can be tried again", async ({
  poll,
  page,
  context,
}) => {
  await poll.joinCrowd(2);
  const own = await poll.fact("Whose vote");
  await context.route("**/*existing*.wasm", (route) => route.fulfill({ body: "" }), { times: 1 });
  expect(await poll.paste(NPUB)).toContain("did not load");
  const mismatch = "This group holds Nostr or Bitcoin keys (secp256k1), and your key is for groups";
  expect(await poll.paste(NPUB)).toContain(mismatch);
  await expect(poll.button("Add my key")).toBeHidden();
  expect(await poll.press("vote", "Vote")).toContain(mismatch);
  expect(await poll.pasteKey(sshFile("rsa"))).toContain("ctree cannot use an RSA key");
  expect(await poll.pasteKey(NPUB)).toContain("found a Nostr public key");

  expect(await poll.paste(`${NPUB}\n${own}`)).toContain("choose one kind with --keys");
  await page.getByLabel("--keys").selectOption("ctree");
  await page.getByLabel("--skip-others").check();
  expect(await poll.paste(`${NPUB}\n${own}\n${own}`)).toContain(
    "line 3: it is a duplicate of the key on line 2",
  );
  expect(await poll.paste(`${NPUB}\n${own}`)).toMatch(/^1 member.*You are one of them/);
  expect(await poll.press("vote", "Vote")).toMatch(/^Counted.*names its maker.$/);

  const frozen = (kind: string, name: string): string =>
    readFileSync(join(WEB, "..", "curve_trees", "tests", "frozen", kind, name), "utf8").trim();
  await page.getByLabel("Scope").fill("poll");
  await page.getByLabel("Message").fill("frozen");
  for (const kind of ["ed25519", "secp256k1"]) {
    expect(await poll.load("check", "Load a proof", "sig", frozen(kind, "proof.txt"))).toContain(
      `it is for ${kind} keys, not`,
    );
    await poll.load("check", "Load a root", "root", frozen(kind, "root.txt"));
    expect(await poll.press("check", "Check it again")).toContain(frozen(kind, "nullifier.txt"));
  }
});

test("the second module proves by itself, and names a wrong kind", async ({ page, site }) => {
  await page.goto(`${site.url}dist/`);
  const url = `${site.url}pkg/ctree_web_existing.js`;
  const seen = await page.evaluate(
    async ({ url, wif, list }) => {
      const api: typeof import("../pkg/ctree_web_existing.js") = await import(url);
      const { Prover, SecretKey, Tree } = api;
      await api.default();
      const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
      const tree = Tree.fromList(encode(list), 2, 1, "secp256k1");
      const [path, prover] = [tree.path(list), new Prover(tree.root())];
      const proof = prover.prove(path, SecretKey.fromFile(encode(wif)), "yes", "poll");
      const calls = [
        () => prover.verifier().verify(tree.root(), proof, "yes", "poll"),
        () => api.keyKindOf(encode(api.armorProof(proof))),
        () => prover.prove(path, SecretKey.generate("ed25519"), "yes"),
        () => SecretKey.generate("ctree"),
      ];
      return calls.map((call) => {
        try {
          return call();
        } catch (error) {
          return (error as Error).message;
        }
      });
    },
    { url, wif: WIF, list: INTERNAL_KEY },
  );
  expect(seen).toEqual([
    expect.stringMatching(/^[0-9a-f]{64}$/),
    "secp256k1",
    "the key is for trees of ed25519 keys, not of secp256k1 keys",
    "it is for ctree's own keys, which are in the package's main module",
  ]);
});
