// The controls, which all come from the model's description.

import type { JSX } from "preact";

import { type Model, type Parameter, Parameter_Type, Per } from "../api";
import type { App } from "../app";
import { ActionButton } from "../controls/action_button";
import { PresetPicker, RatePicker } from "../controls/top_bar";
import { defaultsOf, keysOf, same, type Values } from "../link/values";
import { IconButton } from "../look/icons";
import { formatNumber, humanise } from "../look/text";
import { rampParameters } from "./darkroom";
import { RampControl } from "./ramp_control";
import { ValueControl } from "./value_control";

const RAMP_HELP = "The colours for colour_by, from its least value to its greatest.";

interface ControlProps {
  app: App;
  model: Model;
  parameter: Parameter;
}

function helpOf({ name, help, min, max, unit, needsReset }: Parameter): string {
  const ends = [...min, ...max].map((end) => formatNumber(end));
  const facts = ends.length === 2 ? `${name}: ${ends.join(" to ")} ${unit}` : name;
  return [help, facts, needsReset && "Changing it resets the simulation."]
    .filter(Boolean)
    .join("\n");
}

function allDefaultsOf(model: Model, parameters: Parameter[]): Values {
  return new Map(parameters.flatMap((parameter) => [...defaultsOf(model, parameter)]));
}

function isAtDefault({ app, model, parameter }: ControlProps): boolean {
  const values = app.shown.values.value;
  return [...defaultsOf(model, parameter)].every(([key, value]) => same(values.get(key), value));
}

/** If the model has a colour for each species, that species' bars wear it. */
function tintOf({ app, model }: ControlProps, species: number): Record<string, string> {
  const colours = model.parameters.find(
    ({ type, per }) => type === Parameter_Type.COLOUR && per === Per.SPECIES,
  );
  const colour = colours && app.shown.values.value.get(`${colours.name}.${species}`);
  return typeof colour === "string" && /^#[\da-f]{6}$/i.test(colour) ? { "--tint": colour } : {};
}

function Matrix({ app, model, parameter }: ControlProps): JSX.Element {
  const names = model.species.map(humanise);
  return (
    <table class="matrix">
      <tbody>
        <tr>
          <td />
          {names.map((name) => (
            <th scope="col">{name}</th>
          ))}
        </tr>
        {names.map((from, row) => (
          <tr>
            <th scope="row">{from} →</th>
            {names.map((to, column) => (
              <td>
                <ValueControl
                  {...{ app, parameter }}
                  fullKey={`${parameter.name}.${row}.${column}`}
                  label={`${humanise(parameter.name)}, ${from} to ${to}`}
                  caption=""
                />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function RevertButton({
  app,
  model,
  label,
  parameters,
}: {
  app: App;
  model: Model;
  label: string;
  parameters: Parameter[];
}): JSX.Element | null {
  if (app.server.watchOnly.value) return null;
  const atDefault = parameters.every((parameter) => isAtDefault({ app, model, parameter }));
  const revert = () =>
    app.undo.edit({
      values: allDefaultsOf(model, parameters),
      reset: parameters.some(({ needsReset }) => needsReset),
    });
  return (
    <IconButton
      icon="reset"
      label={`${label}: back to the default`}
      class="flat revert"
      disabled={!app.shown.steerable.value || atDefault}
      onClick={revert}
    />
  );
}

function ParameterControl(props: ControlProps): JSX.Element {
  const { app, model, parameter } = props;
  const label = humanise(parameter.name);
  const mayChange = !app.server.watchOnly.value;
  const caption = parameter.needsReset && mayChange ? `${label} *` : label;
  const bySpecies = (fullKey: string, species: number) => {
    const name = humanise(model.species[species] ?? "");
    return (
      <div style={tintOf(props, species)}>
        <ValueControl {...{ app, parameter, fullKey }} label={`${label}, ${name}`} caption={name} />
      </div>
    );
  };
  return (
    <div class="parameter" title={helpOf(parameter)}>
      <div class="rows">
        {parameter.per === Per.UNSPECIFIED ? (
          <ValueControl {...{ app, parameter, label, caption }} fullKey={parameter.name} />
        ) : (
          <div class="captioned">{caption}</div>
        )}
        {parameter.per === Per.SPECIES && keysOf(model, parameter).map(bySpecies)}
        {parameter.per === Per.PAIR && <Matrix {...props} />}
        <p class="touch-help">{parameter.help}</p>
      </div>
      <RevertButton {...{ app, model, label }} parameters={[parameter]} />
    </div>
  );
}

function Ramp({ app, model }: { app: App; model: Model }): JSX.Element {
  return (
    <div class="parameter" title={`${RAMP_HELP}\nramp_colours, and ramp_1 to ramp_5`}>
      <div class="rows">
        <RampControl app={app} initial={allDefaultsOf(model, rampParameters(model))} />
        <p class="touch-help">{RAMP_HELP}</p>
      </div>
      <RevertButton {...{ app, model }} label="Ramp" parameters={rampParameters(model)} />
    </div>
  );
}

function Toolbar({ app, model }: { app: App; model: Model }): JSX.Element {
  const { actions, shown } = app;
  const revertAll = () => {
    const reset = model.parameters.some(
      (parameter) => parameter.needsReset && !isAtDefault({ app, model, parameter }),
    );
    app.undo.edit({ values: new Map(), preset: "default", reset });
  };
  const disabled = !shown.steerable.value;
  return (
    <div class="toolbar">
      <PresetPicker app={app} class="cramped" />
      <RatePicker app={app} class="cramped" />
      <ActionButton action={actions.undo} icon="undo" />
      <ActionButton action={actions.redo} icon="redo" />
      <span class="gap" />
      {model.parameters.some(({ mutate }) => mutate.length > 0) && (
        <button
          type="button"
          title="Draw new behaviour at random"
          disabled={disabled}
          onClick={actions.mutate.run}
        >
          Mutate
        </button>
      )}
      <button
        type="button"
        title="Give every parameter its default"
        disabled={disabled}
        onClick={revertAll}
      >
        Defaults
      </button>
    </div>
  );
}

export function ParameterPanel({ app }: { app: App }): JSX.Element | null {
  const model = app.shown.model.value;
  if (!model) return null;
  const mayChange = !app.server.watchOnly.value;
  const waiting = app.shown.simulation.value?.awaitingReset ?? [];
  // Groups stand in the order of their first parameters.
  const groups = new Set(model.parameters.map(({ group }) => group));
  const ramp = rampParameters(model);
  const controlFor = (parameter: Parameter) =>
    ramp.includes(parameter) ? (
      parameter === ramp[0] && <Ramp key={parameter.name} {...{ app, model }} />
    ) : (
      <ParameterControl key={parameter.name} {...{ app, model, parameter }} />
    );
  return (
    <section class="parameters" aria-label="Parameters" key={app.shown.name.value}>
      <h2>{model.title}</h2>
      <p class="hint">{model.summary}</p>
      {mayChange && <Toolbar app={app} model={model} />}
      {waiting.length > 0 && (
        <p class="warning">Waiting for a reset: {waiting.map(humanise).join(", ")}</p>
      )}
      {[...groups].map((group) => (
        <section key={group}>
          <h3>{humanise(group)}</h3>
          {model.parameters.filter((parameter) => parameter.group === group).map(controlFor)}
        </section>
      ))}
      {mayChange && model.parameters.some(({ needsReset }) => needsReset) && (
        <p class="hint note">* Changing it resets the simulation.</p>
      )}
      {model.credit && <p class="hint note">{model.credit}</p>}
    </section>
  );
}
