// Lies over the viewer while the kernel does not listen, and shows the pictures that it sends.

import type { Signal } from "@preact/signals";

// The last picture stays until the stream has a frame, unless there is trouble to be read.
const LINGER_MS = 2000;

const NOTE_STYLE = `position: absolute; left: 50%; bottom: 40px; translate: -50%; width: max-content;
  max-width: 90%; padding: 6px 12px; border-radius: 6px; background: #000c; color: #eee;
  font: 13px system-ui, sans-serif; font-variant-numeric: tabular-nums`;

export class Standby {
  private readonly canvas = document.createElement("canvas");
  private readonly note = document.createElement("div");
  private drawing = Promise.resolve();
  private lingering = 0;

  /**
   * The `frame` holds the `viewer`, which holds the `stage`. Being `covered` ends the viewer's
   * stream, for the server would take a late ack as a sign of a very slow link.
   */
  constructor(
    private readonly frame: HTMLElement,
    private readonly viewer: HTMLElement,
    private readonly stage: Element,
    private readonly covered: Signal<boolean>,
  ) {
    viewer.addEventListener("throng-frame", () => {
      if (!covered.value) this.canvas.remove();
    });
    this.canvas.style.cssText = "position: absolute; object-fit: contain; background: #000";
    this.note.style.cssText = NOTE_STYLE;
    this.note.role = "status";
  }

  showPicture(picture: Blob, step: number): void {
    this.begin(`Step ${step.toLocaleString("en")}. The controls wait for the running cell.`);
    this.drawing = this.drawing.then(() => this.draw(picture)).catch(reportError);
  }

  showSilence(): void {
    this.begin("Waiting for the kernel. If it has restarted, run the cell again.");
  }

  end(): void {
    if (!this.covered.value) return;
    this.covered.value = this.viewer.inert = false;
    this.viewer.style.opacity = "";
    this.note.remove();
    this.lingering = setTimeout(() => this.canvas.remove(), LINGER_MS);
  }

  private begin(text: string): void {
    clearTimeout(this.lingering);
    this.covered.value = this.viewer.inert = true;
    this.viewer.style.opacity = "0.4";
    this.note.textContent = text;
    if (!this.note.parentNode) this.frame.append(this.note);
  }

  private async draw(picture: Blob): Promise<void> {
    const image = await createImageBitmap(picture);
    const { canvas } = this;
    const outer = this.frame.getBoundingClientRect();
    const { left, top, width, height } = this.stage.getBoundingClientRect();
    Object.assign(canvas.style, {
      left: `${left - outer.left}px`,
      top: `${top - outer.top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    [canvas.width, canvas.height] = [image.width, image.height];
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(image);
    if (this.covered.value) this.viewer.after(canvas);
  }
}
