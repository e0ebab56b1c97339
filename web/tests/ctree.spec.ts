// The page and the command read each other's files.

import { execFileSync } from "node:child_process";
import { CTREE } from "./support/ctree.ts";
import { expect, test } from "./support/fixtures.ts";

test("ctree takes the page's key, list, root and proof", async ({ poll, page, ctree, folder }) => {
  await poll.joinCrowd(300);
  await page.getByLabel("Question").fill(`Zoë's "$HOME" \\ 投票 🗳?`);
  await poll.press("vote", "Vote");
  folder.write("own.key", await poll.download("Download key"));
  folder.write("members.txt", await poll.download("Download list"));
  folder.write("root.txt", await poll.download("Download root"));
  folder.write("vote.proof", await poll.download("Download proof"));
  const [scope, nullifier] = [
    await page.getByLabel("Scope").inputValue(),
    await poll.fact("Nullifier"),
  ];

  const root = ctree("tree", "create", "group.tree", "--members", "members.txt");
  expect(String(folder.read("root.txt"))).toBe(`${root}\n`);
  const verify = (message: string): string =>
    ctree("verify", "--root", "root.txt", "--scope", scope, "--message", message, "vote.proof");
  expect(verify("Yes")).toBe(`vote.proof: valid, nullifier ${nullifier}`);
  expect(() => verify("No")).toThrow("another message");

  const script = `ctree() { "$0" "$@"; }; ${await page.locator("#command").textContent()}`;
  const output = execFileSync("sh", ["-c", script, CTREE], { cwd: folder.path, encoding: "utf8" });
  expect(output.trim()).toBe(verify("Yes"));

  ctree(
    "prove",
    "--tree",
    "group.tree",
    "--key",
    "own.key",
    "--scope",
    scope,
    "--message",
    "Yes",
    "--out",
    "again",
  );
  expect(await poll.load("check", "Load a proof", "again", folder.read("again"))).toContain(
    "already voted",
  );
  expect(await poll.tally()).toEqual([1, 0, 0]);
});

test("the page takes ctree's key and list, and counts its vote once", async ({
  poll,
  page,
  ctree,
  folder,
}) => {
  const members = ["a.key", "b.key"].map((file) => ctree("keygen", "--out", file));
  folder.write("members.txt", members.join("\n"));
  const root = ctree("tree", "create", "group.tree", "--members", "members.txt");
  await poll.load("key", "Load a key", "a.key", folder.read("a.key"));
  expect(await poll.download("Download key")).toEqual(folder.read("a.key"));
  expect(await poll.paste(members.join("\n"))).toContain("You are one of them.");
  expect(await poll.fact("Root")).toBe(root);

  const scope = await page.getByLabel("Scope").inputValue();
  ctree(
    "prove",
    "--tree",
    "group.tree",
    "--key",
    "b.key",
    "--scope",
    scope,
    "--message",
    "No",
    "--out",
    "b.vote",
  );
  expect(await poll.load("check", "Load a proof", "b.vote", folder.read("b.vote"))).toMatch(
    /^Not accepted.*another message/,
  );
  await page.getByLabel("Message").fill("No");
  expect(await poll.press("check", "Check it again")).toContain("Valid, and counted.");
  expect(await poll.press("check", "Check it again")).toContain("already voted");
  expect(await poll.press("vote", "Vote")).toContain("Counted.");
  expect(await poll.tally()).toEqual([1, 1, 0]);
});

test("a valid proof for another group or scope is not counted", async ({
  poll,
  page,
  ctree,
  folder,
}) => {
  folder.write("members.txt", ctree("keygen", "--out", "a.key"));
  const root = ctree(
    "tree",
    "create",
    "small.tree",
    "--members",
    "members.txt",
    "--capacity",
    "2^20",
  );
  const scope = await page.getByLabel("Scope").inputValue();
  const prove = (out: string, ...options: string[]): Buffer => {
    ctree(
      "prove",
      "--tree",
      "small.tree",
      "--key",
      "a.key",
      "--message",
      "Yes",
      "--out",
      out,
      ...options,
    );
    return folder.read(out);
  };
  await poll.joinCrowd(2);
  expect(
    await poll.load("check", "Load a proof", "vote", prove("vote", "--scope", scope)),
  ).toContain("another shape");
  await poll.load("check", "Load a root", "root.txt", `${root}\n`);
  expect(await poll.press("check", "Check it again")).toContain(
    "Valid, but not a vote in this poll.",
  );
  await page.getByLabel("Scope").clear();
  expect(await poll.load("check", "Load a proof", "plain", prove("plain"))).toContain(
    "Valid, but not a vote",
  );
  expect(await poll.tally()).toEqual([0, 0, 0]);
});
