// One control for all the parameters of the colour ramp.

import type { JSX } from "preact";

import type { App } from "../app";
import type { Value, Values } from "../link/values";
import { IconButton } from "../look/icons";
import { Picker } from "../look/picker";
import { RAMP_COUNT, RAMP_KEYS } from "./darkroom";

// The desktop viewer has the same, in client/viewer/controls/ramp_editor.cpp.
const NAMED_RAMPS = [
  { title: "Ember", name: "#7a1c28 #c8381e #f58a1f #ffd98a #fffbe8" },
  { title: "Glacier", name: "#24409a #2a7fc1 #5fd0dc #eaffff" },
  { title: "Moss", name: "#17594f #3c8c4a #a9c94a #fbf3b0" },
  { title: "Orchid", name: "#4a2f9e #b04ac0 #ff9ec4 #fff0e0" },
  { title: "Two poles", name: "#3c82e6 #f0f0f0 #e6503c" },
  { title: "Inks", name: "#14213d #1d6a7a #b3402a" },
  { title: "Greys", name: "#404040 #ffffff" },
];
const LEAST_COLOURS = 2;

function coloursIn(values: Values): string[] {
  return RAMP_KEYS.slice(0, Number(values.get(RAMP_COUNT)))
    .map((key) => values.get(key))
    .filter((colour) => typeof colour === "string");
}

function halfway(from: string, to: string): string {
  const channel = (colour: string, at: number) => parseInt(colour.slice(at, at + 2), 16);
  const means = [1, 3, 5].map((at) => Math.round((channel(from, at) + channel(to, at)) / 2));
  return `#${means.map((mean) => mean.toString(16).padStart(2, "0")).join("")}`;
}

export function RampControl({ app, initial }: { app: App; initial: Values }): JSX.Element {
  const colours = coloursIn(app.shown.values.value);
  const disabled = !app.shown.steerable.value;
  const edit = (next: string[]) => {
    const change = new Map<string, Value>(next.map((it, index) => [RAMP_KEYS[index] ?? "", it]));
    app.undo.edit({ values: change.set(RAMP_COUNT, next.length) });
  };
  // Adding and removing leave the ramp's ends as they are.
  const [before = "", last = ""] = colours.slice(-2);
  const choices = [{ title: "Default", name: coloursIn(initial).join(" ") }, ...NAMED_RAMPS];
  const named = choices.find(({ name }) => name === colours.join(" "));
  return (
    <>
      <label class="captioned">
        <span>Ramp</span>
        <Picker
          label="Ramp"
          choices={choices}
          value={named?.name ?? "Custom"}
          disabled={disabled}
          onPick={(name) => edit(name.split(" "))}
        />
      </label>
      <div class="strip" style={{ background: `linear-gradient(to right, ${colours.join()})` }} />
      <div class="stops">
        {colours.map((colour, index) => (
          <input
            type="color"
            aria-label={`Ramp colour ${index + 1}`}
            value={colour}
            disabled={disabled}
            onInput={({ currentTarget }) => edit(colours.with(index, currentTarget.value))}
          />
        ))}
        {!app.server.watchOnly.value && (
          <div>
            <IconButton
              icon="minus"
              label="Remove a colour"
              disabled={disabled || colours.length <= LEAST_COLOURS}
              onClick={() => edit([...colours.slice(0, -2), last])}
            />
            <IconButton
              icon="plus"
              label="Add a colour"
              disabled={disabled || colours.length >= RAMP_KEYS.length}
              onClick={() => edit([...colours.slice(0, -1), halfway(before, last), last])}
            />
            <IconButton
              icon="swap"
              label="Reverse the ramp"
              disabled={disabled}
              onClick={() => edit([...colours].reverse())}
            />
          </div>
        )}
      </div>
    </>
  );
}
