// Follows the agent that was clicked.

import { effect, signal, untracked } from "@preact/signals";

import { type Frame, type GetAgentResponse, rpc } from "../api";
import { agentTitle } from "../link/kinds";
import { Code, hasCode } from "../link/relay";
import type { Server } from "../link/server";
import type { ShownSimulation } from "../link/shown_simulation";
import type { Notices } from "../look/notices";
import type { Point, Viewport } from "./viewport";

// Each answer makes the server's device wait, so leave it some peace between them.
const REST_MS = 40;

export class Inspector {
  /** With the frame that its x and y refer to. */
  readonly found = signal<{ agent: GetAgentResponse; frame: Frame }>();
  private readonly asking = signal(false);
  // Only the answer to the latest question counts.
  private question = 0;

  constructor(
    private readonly server: Server,
    private readonly shown: ShownSimulation,
    private readonly viewport: Viewport,
    private readonly notices: Notices,
  ) {}

  /** Asks again after each frame, until the function that it returns is called. */
  run(): () => void {
    return effect(() => {
      const [found, frame] = [this.found.value, this.viewport.frame.value];
      if (!frame) this.close();
      else if (found && found.frame !== frame && !this.asking.value) {
        untracked(() => void this.ask(frame, { id: found.agent.id, kind: found.agent.kind }));
      }
    });
  }

  pick(point: Point): void {
    const [frame, toStage] = [this.viewport.frame.value, this.viewport.frameToStage.value];
    if (!frame || !toStage || !this.shown.live.value) return;
    const { x, y } = toStage.inverse().transformPoint(point);
    void this.ask(frame, { x, y });
  }

  close(): void {
    ++this.question;
    this.found.value = undefined;
  }

  private async ask(frame: Frame, which: Point | { id: number; kind: string }): Promise<void> {
    const question = ++this.question;
    const view = { width: frame.width, height: frame.height, camera: frame.camera };
    this.asking.value = true;
    try {
      const name = this.shown.name.value;
      const agent = await this.server.control.call(rpc.getAgent, { name, view, ...which });
      if (question === this.question) this.found.value = { agent, frame };
    } catch (error) {
      if (question !== this.question) return;
      this.close();
      const { live, model } = this.shown;
      if (!live.value) return;
      const gone = "id" in which && hasCode(error, Code.notFound, Code.invalid);
      this.notices.warn(gone ? `${agentTitle(model.value, which.kind, which.id)} has gone` : error);
    } finally {
      setTimeout(() => (this.asking.value = false), REST_MS);
    }
  }
}
