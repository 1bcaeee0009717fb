import type { JSX } from "preact";

import { Icon, type IconName } from "../look/icons";
import { type Action, keyLabel } from "./action";

interface ActionButtonProps {
  action: Action;
  icon: IconName;
  /** Shown beside the icon, where there is room. */
  caption?: string;
  class?: string;
  pressed?: boolean;
}

export function ActionButton(props: ActionButtonProps): JSX.Element | null {
  const { action, icon, caption, pressed } = props;
  if (!action.offered()) return null;
  return (
    <button
      type="button"
      class={props.class}
      aria-label={action.title}
      aria-pressed={pressed}
      title={action.keys[0] ? `${action.title} (${keyLabel(action.keys[0])})` : action.title}
      disabled={!action.enabled()}
      onClick={action.run}
    >
      <Icon name={icon} />
      {caption && <span class="caption">{caption}</span>}
    </button>
  );
}
