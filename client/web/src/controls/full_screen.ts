// The picture alone, on the whole screen where the browser allows that. An iPhone does not.

import type { Signal } from "@preact/signals";

export class FullScreen {
  constructor(
    private readonly element: HTMLElement,
    private readonly bare: Signal<boolean>,
  ) {
    element.addEventListener("fullscreenchange", () => (bare.value = this.isOn()));
  }

  async toggle(): Promise<void> {
    if (this.isOn()) return this.leave();
    this.bare.value = true;
    if (document.fullscreenEnabled) await this.element.requestFullscreen();
  }

  async leave(): Promise<void> {
    this.bare.value = false;
    if (this.isOn()) await document.exitFullscreen();
  }

  private isOn(): boolean {
    return document.fullscreenElement === this.element;
  }
}
