// Each section's progress and outcome.

import { box, element } from "./dom.ts";
import { started } from "./engine.ts";
import { causeOf } from "./format.ts";

export interface Outcome {
  tone: "good" | "bad" | "plain";
  headline: string;
  detail: string;
  warnings?: (string | undefined)[];
  notes?: string[];
  /** What is too long to show unasked. */
  folded?: { summary: string; lines: string[] } | undefined;
}

const paragraph = (text: string): HTMLElement => element("p", text);

/** Actions take turns, so that each sees the whole effect of the one before. */
let queue: Promise<void> = Promise.resolve();

export class Status {
  readonly #region: HTMLElement;

  constructor(id: string) {
    this.#region = box(id);
  }

  /** Shows `label` while `action` runs, and then what came of it. */
  run(label: string, action: () => Promise<Outcome | undefined>): void {
    this.progress(label);
    queue = queue.then(async () => {
      try {
        this.progress(label);
        await started;
        this.show(await action());
      } catch (error) {
        this.show({ tone: "bad", headline: "That did not work.", detail: causeOf(error) });
      }
    });
  }

  /** Without a fraction, the bar only shows that something is happening. */
  progress(label: string, fraction?: number): void {
    const bar = element("progress");
    bar.ariaLabel = label;
    if (fraction !== undefined) bar.value = fraction;
    this.#region.dataset.tone = "busy";
    this.#region.replaceChildren(element("p", `${label}…`), bar);
  }

  show(outcome: Outcome | undefined): void {
    this.#region.dataset.tone = outcome?.tone ?? "plain";
    this.#region.replaceChildren();
    if (!outcome) return;
    const { headline, detail, warnings = [], notes = [], folded } = outcome;
    this.#region.append(element("p", element("strong", headline), " ", detail));
    for (const warning of warnings) {
      if (warning) this.#region.append(Object.assign(paragraph(warning), { className: "warning" }));
    }
    this.#region.append(...notes.map(paragraph));
    if (folded) {
      const summary = element("summary", folded.summary);
      this.#region.append(element("details", summary, ...folded.lines.map(paragraph)));
    }
  }
}
