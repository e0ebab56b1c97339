// Step 2.

import { smallGroupWarning } from "../anonymity.ts";
import { box, button, byId, input, onSubmit } from "../dom.ts";
import { engine } from "../engine.ts";
import { download, onFile, read } from "../files.ts";
import { counted, digits } from "../format.ts";
import { MAX_LIST_BYTES, MAX_MEMBERS } from "../limits.ts";
import { observe, ownLeaf, state, update } from "../state.ts";
import { type Outcome, Status } from "../status.ts";
import type { Group, Skipped } from "../worker/engine.ts";

const listOf = (members: string[]): string => `${members.join("\n")}\n`;

/** Up to this many skipped lines, each has a note of its own. */
const MAX_NOTED_LINES = 10;

function allSkipped(skipped: Skipped[]): Outcome["folded"] {
  if (skipped.length <= MAX_NOTED_LINES) return undefined;
  const byReason = new Map<string, number[]>();
  for (const { line, reason } of skipped) {
    const lines = byReason.get(reason) ?? [];
    lines.push(line);
    byReason.set(reason, lines);
  }
  return {
    summary: `All ${counted(skipped.length, "skipped line")}`,
    lines: Array.from(byReason, ([reason, lines]) => `line ${lines.join(", ")}: ${reason}`),
  };
}

function summary({ members, arity, depth, notes, skipped }: Group): Outcome {
  const headline = `${counted(members.length, "member")},`;
  const room = `in a tree with room for ${digits(arity ** depth)}.`;
  const isMember = ownLeaf() !== undefined;
  const detail = `${room} ${isMember ? "You are one of them." : "You are not one of them."}`;
  const tone = isMember ? "good" : "plain";
  const warning = smallGroupWarning(members.length);
  return { tone, headline, detail, warning, notes, folded: allSkipped(skipped) };
}

function adopt(group: Group): Outcome {
  update({ group });
  return summary(group);
}

async function buildFrom(list: Blob): Promise<Outcome> {
  return adopt(await read(list, MAX_LIST_BYTES, (bytes) => engine.buildGroup(bytes)));
}

async function buildCrowd(size: number): Promise<Outcome> {
  const least = state.keys.length;
  if (least === 0) throw new Error("Make or load a key first.");
  if (!Number.isInteger(size) || size < least || size > MAX_MEMBERS) {
    throw new Error(
      `A crowd has a whole number of members, from ${least} to ${digits(MAX_MEMBERS)}.`,
    );
  }
  return adopt(await engine.buildCrowd(size));
}

export function startGroupSection(): void {
  const status = new Status("group-status");
  const label = "Building the tree";

  onSubmit("crowd", () => {
    const size = input("crowd-size").valueAsNumber;
    status.run(label, () => buildCrowd(size));
  });
  onSubmit("list", () => {
    const list = new Blob([byId("members", HTMLTextAreaElement).value]);
    status.run(label, () => buildFrom(list));
  });
  onFile("load-list", (file) => status.run(label, () => buildFrom(file)));
  button("add-key").addEventListener("click", () => {
    // This button is about to go.
    button("save-root").focus();
    status.run(label, () => {
      const members = new Set([...(state.group?.members ?? []), state.publicKey ?? ""]);
      return buildFrom(new Blob([listOf([...members])]));
    });
  });
  button("save-root").addEventListener("click", () => {
    if (state.group) download("root.txt", `${state.group.root}\n`);
  });
  button("save-list").addEventListener("click", () => {
    if (state.group) download("members.txt", listOf(state.group.members));
  });

  let described: string | undefined;
  observe(() => {
    const { group, publicKey } = state;
    box("group-actions").hidden = !group;
    button("add-key").hidden = !publicKey || ownLeaf() !== undefined;
    if (group && publicKey !== described) status.show(summary(group));
    described = publicKey;
  });
}
