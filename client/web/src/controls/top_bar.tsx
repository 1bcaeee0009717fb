// Above the picture: what is shown, and whether it plays.

import type { JSX } from "preact";

import type { App } from "../app";
import { presetsAs } from "../link/presets";
import { LabelledPicker, Picker } from "../look/picker";
import { formatNumber, humanise } from "../look/text";
import { ActionButton } from "./action_button";
import { Menu } from "./menu";

const FLAT_OUT = 0;
const RATES = [1, 5, 15, 30, 60, 120, 240, 1000];

function rateTitle(rate: number): string {
  return rate === FLAT_OUT
    ? "Flat out"
    : `${formatNumber(rate)} ${rate === 1 ? "step" : "steps"}/s`;
}

function SimulationPicker({ app }: { app: App }): JSX.Element {
  const current = app.shown.name.value;
  if (app.host.role !== "owner") return <h1>{current}</h1>;
  return (
    <LabelledPicker
      label="Simulation"
      class="stretchy"
      choices={app.server.listing.value.map(({ name }) => ({ name, title: name }))}
      value={current}
      disabled={!app.server.reachable.value}
      onPick={(name) => void app.notices.attempt(() => app.launcher.show(name))}
    />
  );
}

export function PresetPicker({ app, ...rest }: { app: App; class: string }): JSX.Element {
  const { shown } = app;
  const [model, preset] = [shown.model.value, shown.simulation.value?.preset];
  const inUse = preset === "" ? "default" : (preset ?? "");
  const presets = model ? presetsAs(model, app.server.software.value, inUse) : [];
  return (
    <LabelledPicker
      {...rest}
      label="Preset"
      choices={presets.map(({ name, help }) => ({ name, title: humanise(name), help }))}
      value={inUse}
      disabled={!shown.steerable.value}
      onPick={(picked) => app.undo.edit({ values: new Map(), preset: picked, reset: true })}
    />
  );
}

export function RatePicker({ app, ...rest }: { app: App; class: string }): JSX.Element {
  const present = app.playback.rate.value;
  const rates = new Set([...RATES, present].filter(Boolean).sort((a, b) => a - b)).add(FLAT_OUT);
  return (
    <div {...rest}>
      <Picker
        label="Rate"
        choices={[...rates].map((rate) => ({ name: String(rate), title: rateTitle(rate) }))}
        value={String(present)}
        disabled={!app.shown.steerable.value}
        onPick={(rate) => void app.notices.attempt(() => app.playback.setRate(Number(rate)))}
      />
    </div>
  );
}

export function TopBar({ app }: { app: App }): JSX.Element {
  const { actions, shown } = app;
  const watchOnly = app.server.watchOnly.value;
  const advancing = shown.advancing.value;
  return (
    <header class="bar top-bar">
      <Menu app={app} />
      <SimulationPicker app={app} />
      {!watchOnly && <PresetPicker app={app} class="roomy" />}
      <ActionButton action={actions.gallery} icon="gallery" caption="Gallery" />
      <ActionButton
        action={actions.edit}
        icon="code"
        caption="Edit"
        class="roomy"
        pressed={app.editing.value}
      />
      <ActionButton action={actions.share} icon="share" caption="Share" class="roomy" />
      <span class="gap" />
      {watchOnly && shown.live.value && (
        <span class="hint">{advancing ? "Playing" : "Paused"}</span>
      )}
      <ActionButton
        action={{ ...actions.play, title: advancing ? "Pause" : "Play" }}
        icon={advancing ? "pause" : "play"}
        class="wide"
      />
      <ActionButton action={actions.step} icon="step" />
      <ActionButton action={actions.reset} icon="reset" />
      {!watchOnly && <RatePicker app={app} class="roomy" />}
    </header>
  );
}
