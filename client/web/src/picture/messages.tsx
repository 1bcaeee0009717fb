// Words over the picture: why there is none, and what has just happened.

import type { JSX } from "preact";

import { Simulation_State } from "../api";
import type { App } from "../app";
import { IconButton } from "../look/icons";
import { sentence } from "../look/text";

function whyRefused({ host }: App): string {
  return host.role === "audience"
    ? "Ask whoever gave it to you for a new one."
    : "Open the link that throng web printed when it started.";
}

function whyMissing({ shown }: App): string {
  const name = shown.name.value;
  if (!name) return "The server has no simulation yet.";
  return shown.simulation.value
    ? `The server no longer has “${name}”.`
    : `The server has no simulation “${name}”.`;
}

function explain(app: App): [headline: string, detail?: string] | undefined {
  const { server, shown } = app;
  switch (server.state.value) {
    case "connecting":
      return ["Connecting…"];
    case "refused":
      return ["This link does not let you in.", whyRefused(app)];
    case "lost":
      return ["Reconnecting…", sentence(server.reason.value)];
    default:
      if (app.launcher.starting.value) return ["Starting…"];
      if (shown.missing.value)
        return [whyMissing(app), "It will be shown as soon as there is one."];
      if (shown.trouble.value) return ["There is no picture.", sentence(shown.trouble.value)];
      return app.hasPicture.value ? undefined : ["Waiting for the picture…"];
  }
}

export function Waiting({ app }: { app: App }): JSX.Element {
  const [headline, detail] = explain(app) ?? [];
  const { gallery, restore } = app.actions;
  const offers = app.shown.missing.value && !app.launcher.starting.value ? [restore, gallery] : [];
  return (
    <div class="waiting" role="status">
      {headline && (
        <div class="card">
          <strong>{headline}</strong>
          {detail && <p>{detail}</p>}
          <div class="buttons">
            {offers
              .filter((action) => action.enabled())
              .map((action) => (
                <button type="button" key={action} onClick={action.run}>
                  {action.title}
                </button>
              ))}
          </div>
        </div>
      )}
    </div>
  );
}

export function Messages({ app }: { app: App }): JSX.Element {
  const simulation = app.shown.live.value ? app.shown.simulation.value : undefined;
  const notice = app.notices.latest.value;
  const failed = simulation?.state === Simulation_State.FAILED;
  // The editor shows a model's errors at their lines, and an audience can do nothing about them.
  const ofModel = app.editing.value || app.server.watchOnly.value ? undefined : simulation;
  const lasting = [
    failed && `The simulation has failed: ${sentence(simulation.failure)} Reset starts it again.`,
    ofModel?.reloadError && `The last edit of the model is not running: ${ofModel.reloadError}`,
    ofModel?.mistake,
  ];
  return (
    <div class="messages" role="alert">
      {lasting.map((text) => text && <p class="card alarm">{text}</p>)}
      {notice && (
        <p class={`card ${notice.warning ? "warning" : ""}`}>
          <span>{notice.text}</span>
          <IconButton
            icon="close"
            label="Dismiss"
            class="flat"
            onClick={() => app.notices.dismiss()}
          />
        </p>
      )}
    </div>
  );
}
