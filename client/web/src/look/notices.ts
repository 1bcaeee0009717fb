// Passing messages over the picture, and the work that is under way.

import { signal } from "@preact/signals";

import { sentence } from "./text";

const CONFIRMATION_MS = 3000;
const WARNING_MS = 12_000;

export class Notices {
  readonly latest = signal<{ text: string; warning: boolean }>();
  readonly activities = signal<{ title: string }[]>([]);
  private timer = 0;

  confirm(text: string): void {
    this.show(text, false);
  }

  warn(reason: unknown): void {
    this.show(sentence(reason), true);
  }

  dismiss(): void {
    this.latest.value = undefined;
  }

  /** Does the work, and shows why if it fails. The status bar shows its title meanwhile. */
  async attempt(work: () => unknown, title?: string): Promise<void> {
    const activity = { title: title ?? "" };
    if (title) this.activities.value = [...this.activities.value, activity];
    try {
      await work();
    } catch (error) {
      this.warn(error);
    } finally {
      if (title) this.activities.value = this.activities.value.filter((it) => it !== activity);
    }
  }

  private show(text: string, warning: boolean): void {
    this.latest.value = { text, warning };
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.dismiss(), warning ? WARNING_MS : CONFIRMATION_MS);
  }
}
