// Step 1, for a key that already guards something else. Its secret is never shown or saved.

import { byId, input, onSubmit } from "../dom.ts";
import { engine } from "../engine.ts";
import { onFile, read } from "../files.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { adoptKey } from "../state.ts";
import type { Outcome, Status } from "../status.ts";

const PASTED = "The pasted key";

/** A key that waits for its passphrase, and so is still encrypted. */
let locked: File | undefined;

function takeAndClear(id: string): string {
  const { value } = input(id);
  input(id).value = "";
  return value;
}

async function open(source: File | undefined, passphrase: string): Promise<Outcome> {
  locked = undefined;
  if (!source) throw new Error("Paste a secret key, or load its file.");
  const key = await read(source, MAX_FILE_BYTES, async (bytes) => {
    try {
      if (await engine.needsPassphrase(bytes)) locked = source;
      return locked && passphrase === "" ? undefined : await engine.loadAnyKey(bytes, passphrase);
    } finally {
      bytes.fill(0);
    }
  });
  if (!key) {
    input("passphrase").focus();
    const detail = "Type its passphrase, and press “Use this key”.";
    return { tone: "plain", headline: `${source.name} is locked.`, detail };
  }
  locked = undefined;
  await adoptKey(key);
  return {
    tone: "good",
    headline: "Loaded",
    detail: source.name === PASTED ? "the key." : source.name,
  };
}

/** For someone who brought such a key to the button for ctree's own. */
export function showExistingKeyForm(): void {
  byId("existing-key-details", HTMLDetailsElement).open = true;
}

export function startExistingKeyForm(status: Status): void {
  const attempt = (file?: File): void => {
    const pasted = takeAndClear("secret-key");
    const passphrase = takeAndClear("passphrase");
    const source = file ?? (pasted.trim() ? new File([pasted], PASTED) : undefined);
    status.run("Opening the key", () => open(source ?? locked, passphrase));
  };
  onSubmit("existing-key", attempt);
  onFile("load-existing-key", attempt);
}
