// Checked keys, what a list leaves out, and groups too small to hide in.

import { expect, test } from "./support/fixtures.ts";

const CHECKED = /^ctpub1[a-z0-9]+$/;

test("the page shows, copies and downloads the checked form", async ({
  poll,
  page,
  context,
  ctree,
  folder,
}) => {
  expect(await poll.joinCrowd(12)).not.toMatch(/typos|has only/);
  folder.write("own.key", await poll.download("Download key"));
  const own = ctree("key", "public", "own.key");
  expect(own).toMatch(CHECKED);
  await expect(page.locator("#public-key")).toHaveText(own);

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  expect(await poll.press("key", "Copy public key")).toContain("Copied.");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(own);
  await page.evaluate("delete Navigator.prototype.clipboard");
  expect(await poll.press("key", "Copy public key")).toContain("Not copied.");
  expect(await page.evaluate(() => String(getSelection()))).toBe(own);

  const members = String(await poll.download("Download list")).trim();
  expect(members.split("\n")).toEqual(Array(12).fill(expect.stringMatching(CHECKED)));
  expect(members).toContain(own);
});

test("it shows what a list leaves out, and refuses to guess", async ({ poll, page, ctree }) => {
  const [hex = "", other = ""] = ["a.key", "b.key"].map((file) => ctree("keygen", "--out", file));
  const checked = ctree("key", "public", "a.key");

  const outcome = await poll.paste(`name,key\n${`# ${other}\n`.repeat(12)}ann,${hex}`);
  expect(outcome).toContain("line 1 has no key, and is taken for a title or a header");
  expect(outcome).toContain("typos cannot be seen");
  await page.getByText("All 13 skipped lines").click();
  await expect(page.getByText("11, 12, 13: it starts with #")).toBeVisible();
  expect(await poll.paste(`ann,${hex},${checked}`)).not.toContain("typos");

  expect(await poll.paste(`bob,did:key:z6MkhaXgBZDvotDkL52\nann,${checked}`)).toContain(
    "line 1: expected a ctree public key, found a did:key",
  );
  expect(await poll.paste("f".repeat(64))).toContain("of another kind, choose --keys");
  const object = JSON.stringify({ "<i>members": [checked], banned: [other] });
  expect(await poll.paste(object)).toContain('the fields "<i>members" and "banned"');
  await expect(page.locator("i")).toHaveCount(0);
});

test("a tiny group is warned of, before a vote and after it", async ({ poll, page }) => {
  const alone = "This group has only 1 member, so a proof names its maker.";
  expect(await poll.joinCrowd(1)).toContain(alone);
  const outcome = await poll.press("vote", "Vote");
  expect(outcome).toContain(alone);
  expect(outcome).not.toContain("does not say which");

  await page.getByLabel("Members").fill("9");
  expect(await poll.press("group", "Enrol me in a crowd")).toContain("you are one of those 9.");
  await page.getByLabel("Members").fill("10");
  expect(await poll.press("group", "Enrol me in a crowd")).not.toContain("has only");
});

test("the package keeps hex, and adds the checked form and the skipped lines", async ({ api }) => {
  const seen = await api.evaluate(({ SecretKey, Tree }) => {
    const { publicKey, checkedPublicKey } = SecretKey.generate();
    const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
    const tree = Tree.fromList(encode(`key\n${checkedPublicKey}`), 2, 1);
    let tooMany = "";
    try {
      Tree.fromList(encode(`${checkedPublicKey}\n`.repeat(2 ** 17 + 1)));
    } catch (error) {
      tooMany = (error as Error).message;
    }
    return {
      own: [publicKey, checkedPublicKey],
      members: [...tree.members(), ...tree.checkedMembers()],
      skipped: tree.skipped().map(({ line, reason }) => [line, reason]),
      tooMany,
    };
  });
  expect(seen.own).toEqual([
    expect.stringMatching(/^[0-9a-f]{64}$/),
    expect.stringMatching(CHECKED),
  ]);
  expect(seen.members).toEqual(seen.own);
  expect(seen.skipped).toEqual([[1, "it has no key, and is taken for a title or a header"]]);
  expect(seen.tooMany).toContain("more than 131072 members");
});
