// Every model and preset, as pictures to pick.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { type Model, rpc } from "../api";
import type { App } from "../app";
import { presetsAs } from "../link/presets";
import { Picker } from "../look/picker";
import { humanise, sentence } from "../look/text";
import { makeThumbnails } from "./thumbnails";

const VERSIONS = [
  { name: "full", title: "Full versions", help: "For a server with a GPU" },
  { name: "light", title: "Light versions", help: "Smaller, for a server with no GPU" },
];

function Presets({
  app,
  model,
  close,
}: {
  app: App;
  model: Model;
  close: () => void;
}): JSX.Element {
  const urls = useSignal(new Map<string, string>());
  const [visible, software] = [app.visible.value, app.server.software.value];
  const version = useSignal(software ? "light" : "full");
  // A thumbnail is of the version that suits the device, to be quick.
  const pictured = presetsAs(model, software).map(({ name }) => name);
  useEffect(() => {
    if (!visible) return;
    const stopper = new AbortController();
    const show = (preset: string, picture: Blob) => {
      if (stopper.signal.aborted) return;
      URL.revokeObjectURL(urls.peek().get(preset) ?? "");
      urls.value = new Map(urls.peek()).set(preset, URL.createObjectURL(picture));
    };
    void makeThumbnails(app.server, model, pictured, show, stopper.signal);
    return () => stopper.abort();
  }, [model, visible]);
  useEffect(() => () => urls.peek().forEach((url) => URL.revokeObjectURL(url)), []);

  const start = (preset: string) => {
    close();
    void app.notices.attempt(
      () => app.launcher.startPreset(model.name, preset),
      `Starting ${model.title}`,
    );
  };
  return (
    <div class="presets">
      {model.presets.some(({ lightVersionOf }) => lightVersionOf) && (
        <Picker
          label="Versions"
          choices={VERSIONS}
          value={version.value}
          onPick={(picked) => (version.value = picked)}
        />
      )}
      <p>{model.summary}</p>
      <p class="hint">{model.credit}</p>
      <div class="tiles">
        {presetsAs(model, version.value === "light").map(({ name }, index) => {
          // It is the full version's help that says what a preset is like.
          const help = presetsAs(model, false)[index]?.help;
          const url = urls.value.get(pictured[index] ?? "");
          return (
            <button
              type="button"
              key={name}
              aria-label={humanise(name)}
              aria-description={help}
              onClick={() => start(name)}
            >
              <span class="thumbnail">{url && <img src={url} alt="" />}</span>
              <strong>{humanise(name)}</strong>
              <span class="hint">{help}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}

export function Gallery({ app, close }: { app: App; close: () => void }): JSX.Element {
  const models = useSignal<Model[]>([]);
  const trouble = useSignal("");
  const picked = useSignal(app.shown.model.peek()?.name);
  useEffect(() => {
    app.server.bulk.call(rpc.listModels, {}).then(
      (listing) => (models.value = listing.models),
      (error: unknown) => (trouble.value = sentence(error)),
    );
  }, []);
  const model = models.value.find(({ name }) => name === picked.value) ?? models.value[0];
  return (
    <div class="gallery">
      <nav aria-label="Models">
        {models.value.map(({ name, title }) => (
          <button
            type="button"
            class="flat"
            key={name}
            aria-pressed={name === model?.name}
            onClick={() => (picked.value = name)}
          >
            {title}
          </button>
        ))}
      </nav>
      {model ? (
        <Presets key={model.name} {...{ app, model, close }} />
      ) : (
        <p class="warning">{trouble.value}</p>
      )}
    </div>
  );
}
