// Below everything: the state of the link, and how fast things go.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { Codec } from "../api";
import type { App } from "../app";
import type { LinkState } from "../link/server";
import { formatNumber } from "../look/text";

const STATES: Record<LinkState, string> = {
  connecting: "Connecting",
  online: "Connected",
  stalled: "Not answering",
  lost: "Reconnecting",
  refused: "Not let in",
};

function Step({ app }: { app: App }): JSX.Element {
  const frame = app.viewport.frame.value;
  return <span class="figure">{frame && `Step ${formatNumber(Number(frame.step))}`}</span>;
}

/** Over the last second. */
function Rates({ app }: { app: App }): JSX.Element {
  const rates = useSignal({ steps: 0, frames: 0, megabits: 0, codec: "" });
  useEffect(() => {
    const sample = () => {
      const frame = app.viewport.frame.peek();
      return { ...app.screen.totals, frame, step: Number(frame?.step), at: performance.now() };
    };
    let last = sample();
    const timer = setInterval(() => {
      const now = sample();
      const seconds = (now.at - last.at) / 1000;
      rates.value = {
        steps: now.step > last.step ? (now.step - last.step) / seconds : 0,
        frames: (now.frames - last.frames) / seconds,
        megabits: (8e-6 * (now.bytes - last.bytes)) / seconds,
        codec: now.frame?.settings?.codec === Codec.H264 ? "H.264" : "WebP",
      };
      last = now;
    }, 1000);
    return () => clearInterval(timer);
  }, [app, rates]);
  const { steps, frames, megabits, codec } = rates.value;
  return (
    <>
      <span class="figure roomy">{formatNumber(Math.round(steps))} steps/s</span>
      <span class="figure">{frames.toFixed(0)} frames/s</span>
      <span class="figure roomy" title={codec}>
        {megabits.toFixed(1)} Mbit/s
      </span>
    </>
  );
}

export function StatusBar({ app }: { app: App }): JSX.Element {
  const { server, notices } = app;
  const state = server.state.value;
  const activity = notices.activities.value.at(-1);
  return (
    <footer class="bar status-bar">
      <span class={`state ${state}`} role="status" aria-label="Link">
        {STATES[state]}
      </span>
      {server.watchOnly.value && <span class="warning">Watch only</span>}
      {activity ? (
        <span class="hint busy">{activity.title}…</span>
      ) : (
        <span class="hint">
          <span class="roomy">{server.greeting.value?.info?.device?.name}</span>
        </span>
      )}
      {server.software.value && (
        <span class="warning roomy" title="The server simulates and draws on its CPU.">
          No GPU in use
        </span>
      )}
      <Step app={app} />
      <Rates app={app} />
    </footer>
  );
}
