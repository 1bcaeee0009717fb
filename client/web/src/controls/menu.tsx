// The actions that have no button of their own.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { App } from "../app";
import { Icon } from "../look/icons";
import { type Action, keyLabel } from "./action";

function groupsOf({ actions: all }: App): Action[][] {
  const groups = [
    [all.open, all.saveScene, all.saveCheckpoint, all.saveAgents, all.saveLinks],
    [all.savePicture, all.saveTransparent, all.savePaths],
    [all.gallery, all.edit, all.share, all.reseed, all.remove],
    [all.firstView, all.bare, all.help],
  ];
  return groups.map((group) => group.filter((it) => it.offered())).filter((it) => it.length > 0);
}

export function Menu({ app }: { app: App }): JSX.Element {
  const open = useSignal(false);
  const opener = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const close = () => {
    open.value = false;
    opener.current?.focus();
  };
  const moveFocus = (by: number) => {
    const items = [...(list.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];
    items.at((items.findIndex((item) => item.matches(":focus")) + by) % items.length)?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape" || event.key === "Tab") close();
    else if (event.key === "ArrowDown") moveFocus(1);
    else if (event.key === "ArrowUp") moveFocus(-1);
    else return;
    event.preventDefault();
  };
  useLayoutEffect(() => moveFocus(1), [open.value]);

  const item = (action: Action) => (
    <button
      type="button"
      role="menuitem"
      key={action}
      disabled={!action.enabled()}
      onClick={() => {
        close();
        action.run();
      }}
    >
      {action.title}
      {action.keys[0] && <kbd aria-hidden="true">{keyLabel(action.keys[0])}</kbd>}
    </button>
  );
  return (
    <div class="menu">
      <button
        type="button"
        ref={opener}
        aria-label="Menu"
        aria-haspopup="menu"
        aria-expanded={open.value}
        onClick={() => (open.value = !open.value)}
      >
        <Icon name="menu" />
      </button>
      {open.value && <div class="veil" onClick={close} />}
      {open.value && (
        <div class="card" role="menu" ref={list} onKeyDown={onKeyDown}>
          {groupsOf(app).map((group) => (
            <div role="group">{group.map(item)}</div>
          ))}
        </div>
      )}
    </div>
  );
}
