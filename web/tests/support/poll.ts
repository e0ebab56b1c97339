// The page, as a visitor uses it.

import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";

export type Section = "key" | "group" | "vote" | "check";

export class Poll {
  constructor(readonly page: Page) {}

  async limitToOneCore(): Promise<void> {
    await this.page.addInitScript(
      `Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 })`,
    );
    await this.page.reload();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** What the section says once its work is done. */
  async outcome(section: Section): Promise<string> {
    const status = this.page.locator(`#${section}-status:not([data-tone=busy])`);
    return (await status.textContent()) ?? "";
  }

  async press(section: Section, name: string): Promise<string> {
    await this.button(name).click();
    return this.outcome(section);
  }

  async load(
    section: Section,
    label: string,
    name: string,
    data: string | Buffer,
  ): Promise<string> {
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(data) };
    await this.page.getByLabel(label).setInputFiles(file);
    return this.outcome(section);
  }

  /** Unfolds what is under this summary, unless it is showing. */
  async reveal(summary: string): Promise<void> {
    const folded = this.page.locator("details:not([open]) > summary", { hasText: summary });
    if (await folded.isVisible()) await folded.click();
  }

  async pasteKey(secret: string, passphrase = ""): Promise<string> {
    await this.reveal("Use an SSH, Nostr or Bitcoin key");
    await this.page.getByLabel("Secret key").fill(secret);
    await this.page.getByLabel("Passphrase").fill(passphrase);
    return this.press("key", "Use this key");
  }

  async paste(list: string): Promise<string> {
    await this.reveal("Use your own member list");
    await this.page.getByLabel("Public keys").fill(list);
    return this.press("group", "Build the tree");
  }

  async download(name: string): Promise<Buffer> {
    const download = this.page.waitForEvent("download");
    await this.button(name).click();
    return readFile(await (await download).path());
  }

  async joinCrowd(size: number): Promise<string> {
    await this.press("key", "Make a key");
    await this.page.getByLabel("Members").fill(String(size));
    return this.press("group", "Enrol me in a crowd");
  }

  /** Votes for Yes, No and Abstain. */
  async tally(): Promise<number[]> {
    return (await this.page.locator("#tally b").allTextContents()).map(Number);
  }

  /** A line of what the verifier learns, or of what stays hidden. */
  fact(name: string): Promise<string> {
    return this.page.locator(`.facts dt:text-is("${name}") + dd`).innerText();
  }
}
