// The links to what is shown.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

import type { App } from "../app";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

function Link({ title, help, url }: { title: string; help: string; url: string }): JSX.Element {
  const outcome = useSignal("Copy");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(url);
      outcome.value = "Copied";
    } catch {
      outcome.value = "Copy it by hand";
    }
  };
  return (
    <section class="link">
      <h3>{title}</h3>
      <p class="hint">{help}</p>
      <input
        type="text"
        readOnly
        aria-label={title}
        value={url}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <button type="button" onClick={() => void copy()}>
        {outcome.value}
      </button>
    </section>
  );
}

export async function share({
  host,
  server,
  shown,
  screen,
  viewport,
  dialogs,
}: App): Promise<void> {
  const place = { simulation: shown.name.value, camera: viewport.ownCamera.value };
  const token = await server.control.watchToken(place.simulation);
  await dialogs.ask("Share", () => (
    <>
      <Link
        title="Watch-only link"
        help={`Whoever has it can watch “${place.simulation}” and look around. They can change nothing, and see no other simulation.`}
        url={host.linkTo?.({ ...place, size: screen.audienceSize() }, token) ?? ""}
      />
      <Link
        title="Link to this view"
        help="It holds no token, so it works only in a browser that has been let in before."
        url={host.linkTo?.(place) ?? ""}
      />
      {LOOPBACK.test(location.hostname) && (
        <p class="warning">
          These links lead to {location.hostname}, so they work only on this computer or through the
          same ssh tunnel. For an audience, start <code>throng web --listen</code> with a
          certificate.
        </p>
      )}
    </>
  ));
}
