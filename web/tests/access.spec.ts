// Keyboards, phones and screen readers.

import { AxeBuilder } from "@axe-core/playwright";
import type { Locator } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";

test("the whole poll works from the keyboard", async ({ poll, page }) => {
  const { keyboard } = page;
  const use = async (control: Locator, key: string): Promise<void> => {
    const hasFocus = (): Promise<boolean> =>
      control.evaluate((self) => self.matches(":focus-visible"));
    for (let tabs = 0; !(await hasFocus()); tabs++) {
      expect(tabs, "the control is a few tabs on").toBeLessThan(12);
      await keyboard.press("Tab");
    }
    await keyboard.press(key);
  };

  await use(poll.button("Make a key"), "Enter");
  await use(page.getByLabel("Members"), "7");
  await keyboard.press("Enter");
  expect(await poll.outcome("group")).toContain("7 members");
  await use(page.getByLabel("Yes", { exact: true }), "ArrowRight");
  await use(poll.button("Vote"), "Space");
  expect(await poll.outcome("vote")).toContain("Counted.");
  expect(await poll.tally()).toEqual([0, 1, 0]);
  // The focus has stayed on the button.
  await keyboard.press("Enter");
  expect(await poll.outcome("vote")).toContain("already voted");
  await use(poll.button("Try as an outsider"), "Enter");
  expect(await poll.outcome("vote")).toContain("not a member");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    use(poll.button("Download proof"), "Enter"),
  ]);
  await use(page.getByLabel("Message"), "Backspace");
  await keyboard.type("No");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    use(page.getByLabel("Load a proof"), "Space"),
  ]);
  await chooser.setFiles(await download.path());
  expect(await poll.outcome("check")).toContain("Valid, but refused: already voted.");
});

test("it fits a small phone, and passes axe in both themes", async ({ poll, page }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await poll.joinCrowd(300);
  await page.getByLabel("Question").fill("W".repeat(300));
  expect(await poll.press("vote", "Vote")).toContain("Counted.");
  await poll.press("key", "Make another");
  await poll.load("check", "Load a proof", "x".repeat(200), "no proof");
  for (const summary of await page.locator("summary").all()) await summary.click();

  const overflowing = await page.evaluate(() =>
    [...document.body.querySelectorAll("*")]
      .filter((element) => element.getBoundingClientRect().right > window.innerWidth)
      .map((element) => element.outerHTML.slice(0, 80)),
  );
  expect(overflowing).toEqual([]);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
    expect(violations).toEqual([]);
  }
});
