// Below the picture: what the pointer does, what colours the agents, and what the camera follows.

import type { JSX } from "preact";

import type { Model } from "../api";
import type { App } from "../app";
import type { Values } from "../link/values";
import { type Choice, LabelledPicker, Picker } from "../look/picker";
import { humanise } from "../look/text";
import { ColourPicker } from "../picture/colouring";
import { LEFT, RIGHT } from "../picture/tools";
import { ActionButton } from "./action_button";

// Of each kind of target. A list of every agent would be no use.
const MOST_TARGETS = 8;

const byTouch = matchMedia("(pointer: coarse)");

function targetsOf(model: Model, values: Values): Choice[] {
  const targets = model.targets.flatMap(({ name, count, help }) => {
    const length = Math.min(Number(values.get(count)), MOST_TARGETS);
    const names = count ? Array.from({ length }, (_, index) => `${name}.${index}`) : [name];
    return names.map((each) => ({ name: each, title: `Follow ${each.replace(".", " ")}`, help }));
  });
  return [{ name: "", title: "Follow nothing" }, ...targets];
}

function cameraHelp(is3d: boolean): string {
  if (byTouch.matches) return `Drag to ${is3d ? "orbit" : "pan"}, pinch to zoom, tap to inspect.`;
  return is3d
    ? "Drag to orbit, right-drag to pan, scroll to zoom, and click to inspect."
    : "Drag to pan, scroll to zoom, and click an agent to inspect it.";
}

export function PointerBar({ app }: { app: App }): JSX.Element {
  const { tools, viewport, shown, actions } = app;
  const model = shown.model.value;
  const offered = tools.offered.value;
  const choices = [
    { name: "", title: "Pan" },
    ...offered.map(({ name, help }) => ({ name, title: humanise(name), help })),
  ];
  const picker = (label: string, button: number) => (
    <LabelledPicker
      label={label}
      class={button === RIGHT ? "roomy" : ""}
      choices={choices}
      value={tools.toolFor(button)}
      onPick={(tool) => tools.assign(button, tool)}
    />
  );
  const held = offered.find(({ name }) => name === tools.toolFor(LEFT));
  const toolHelp = held && held.help + (byTouch.matches ? "" : " Shift-click inspects.");
  return (
    <div class="bar pointer-bar">
      {offered.length > 0 && picker(byTouch.matches ? "Finger" : "Left button", LEFT)}
      {offered.length > 0 && !byTouch.matches && picker("Right button", RIGHT)}
      <span class="hint">{model && (toolHelp ?? cameraHelp(viewport.is3d.value))}</span>
      <ColourPicker app={app} />
      {model && model.targets.length > 0 && (
        <Picker
          label="Follow"
          choices={targetsOf(model, shown.values.value)}
          value={viewport.following.value}
          onPick={(target) => viewport.follow(target)}
        />
      )}
      <ActionButton
        action={app.host.role === "audience" ? actions.firstView : actions.fit}
        icon="fit"
      />
      <ActionButton action={actions.fullScreen} icon="expand" />
    </div>
  );
}
