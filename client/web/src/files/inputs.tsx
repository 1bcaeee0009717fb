// Reads a table or a picture into the simulation that is shown.

import { create, fromBinary, fromJson, toJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";

import {
  Input_Type,
  type Model,
  type Reading,
  type ReadingAdvice,
  ReadingAdviceSchema,
  ReadingSchema,
  rpc,
} from "../api";
import type { App } from "../app";
import { kindsOf } from "../link/kinds";
import { CallError } from "../link/relay";
import { humanise, sentence } from "../look/text";

export const TABLE = /\.(csv|tsv|txt|dat|gz|np[yz])$/i;
export const PICTURE = /\.(png|jpe?g|webp)$/i;

/** For errors, and for scenes to name the file by. A page learns no more of its path. */
export function namesOf({ name }: File): { fileName: string; path: string } {
  return { fileName: name, path: name };
}

/** The advised time for each column that tells a trajectory's rows apart. */
function timesIn({ moment }: Reading): [string, string][] {
  if (moment?.kind.case !== "structValue") return [];
  return Object.entries(moment.kind.value.fields).map(([header, time]) => {
    const value = toJson(ValueSchema, time);
    return [header, typeof value === "string" ? value : JSON.stringify(value)];
  });
}

function ReadingForm({
  advice,
  answer,
}: {
  advice: ReadingAdvice;
  answer: (reading: Reading) => void;
}): JSX.Element {
  const advised = advice.reading ?? create(ReadingSchema);
  const [columns, times] = [Object.entries(advised.columns), timesIn(advised)];
  const submit = (form: HTMLFormElement) => {
    const data = new FormData(form);
    const given = (kind: string, keys: [string, string][]) =>
      Object.fromEntries(keys.map(([key], index) => [key, data.getAll(kind)[index] as string]));
    const moment = times.length > 0 ? fromJson(ValueSchema, given("time", times)) : advised.moment;
    answer({ ...advised, columns: given("column", columns), moment });
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      <p>{sentence(advice.cause)}</p>
      {columns.map(([field, guess]) => (
        <label class="captioned">
          <span>Column for {field}</span>
          <select name="column">
            {[...new Set(["", ...advice.headers, guess])].map((header) => (
              <option value={header} selected={header === guess}>
                {header || "No column"}
              </option>
            ))}
          </select>
        </label>
      ))}
      {times.map(([header, time]) => (
        <label class="captioned">
          <span>Rows at {header}</span>
          <input type="text" name="time" defaultValue={time} />
        </label>
      ))}
      <div class="buttons">
        <button type="submit">{advised.fit ? "Fit to the world" : "Read"}</button>
      </div>
    </form>
  );
}

/** The kinds, sets of links and inputs that a file of that name could be meant for. */
export function inputsFor(model: Model, fileName: string): { name: string; help: string }[] {
  const ofType = (...types: Input_Type[]) =>
    model.inputs.filter(({ type }) => types.includes(type));
  if (PICTURE.test(fileName)) return ofType(Input_Type.MASK, Input_Type.MAP, Input_Type.PICTURE);
  if (/\.npy$/i.test(fileName)) return ofType(Input_Type.NUMBERS);
  const replaced = [...kindsOf(model), ...model.links];
  return [
    ...replaced.map(({ name }) => ({ name, help: `Replaces all ${name}.` })),
    ...ofType(Input_Type.MASK, Input_Type.NUMBERS),
  ];
}

async function chooseInput({ shown, dialogs }: App, file: File): Promise<string | undefined> {
  const model = shown.model.value;
  if (!model || !shown.live.value) {
    throw new Error(`${file.name} needs a simulation to go into; pick one first`);
  }
  const [inputs, isTable] = [inputsFor(model, file.name), TABLE.test(file.name)];
  if (inputs.length === 0) {
    throw new Error(`${model.title} takes no ${isTable ? "arrays of numbers" : "pictures"}`);
  }
  if (inputs.length === 1 && isTable) return inputs[0]?.name;
  const choices = inputs.map(({ name, help }) => ({ answer: name, label: humanise(name), help }));
  return dialogs.choose("Read a file", `What does ${file.name} hold?`, choices);
}

export async function readIntoShown(app: App, file: File): Promise<void> {
  const { server, notices, dialogs } = app;
  const name = app.shown.name.value;
  const input = await chooseInput(app, file);
  if (!input) return;

  // Where the server sees another way to read a table, the user decides.
  for (let reading = create(ReadingSchema); ;) {
    let advice: ReadingAdvice | undefined;
    try {
      const read = await server.bulk.upload(
        rpc.writeInput,
        { name, input, reading, ...namesOf(file) },
        file,
      );
      if (read.warnings.length > 0) notices.warn(read.warnings.join("\n"));
      else notices.confirm(`Read ${file.name} as ${input}`);
      advice = read.advice;
    } catch (error) {
      if (!(error instanceof CallError && error.advice)) throw error;
      advice = fromBinary(ReadingAdviceSchema, error.advice);
    }
    if (!advice) return;
    const more = await dialogs.ask<Reading>(`Read ${file.name}`, (answer) => (
      <ReadingForm advice={advice} answer={answer} />
    ));
    if (!more) return;
    reading = create(ReadingSchema, {
      columns: { ...reading.columns, ...more.columns },
      moment: more.moment ?? reading.moment,
      fit: more.fit || reading.fit,
    });
  }
}
