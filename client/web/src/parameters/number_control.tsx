// A bar to drag, and an entry to type in.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { formatNumber, parseNumber } from "../look/text";
import type { Scale } from "./scale";

interface NumberProps {
  /** For screen readers. */
  label: string;
  /** Written on the bar. */
  caption: string;
  unit: string;
  value: number;
  scale: Scale;
  readOnly: boolean;
  /** Whether to hold a value back until the bar is released, as it resets the simulation. */
  onRelease: boolean;
  onEdit: (value: number) => void;
  onMistake: (reason: string) => void;
}

const KEY_SHARES = new Map([
  ["ArrowLeft", -0.01],
  ["ArrowDown", -0.01],
  ["ArrowRight", 0.01],
  ["ArrowUp", 0.01],
  ["PageDown", -0.1],
  ["PageUp", 0.1],
  ["Home", -1],
  ["End", 1],
]);
// A finger may have come to scroll the panel, so it must first move this far sideways.
const FINGER_SLACK = 8;

function fillOf(scale: Scale, value: number): Record<string, string> {
  const [zero, share] = [scale.shareOf(0), scale.shareOf(value)];
  return { "--from": `${100 * Math.min(zero, share)}%`, "--to": `${100 * Math.max(zero, share)}%` };
}

export function NumberControl(props: NumberProps): JSX.Element {
  const { label, scale, readOnly, onEdit } = props;
  const held = useSignal<number>();
  const press = useRef<{ x: number; dragging: boolean } | undefined>(undefined);
  const value = held.value ?? props.value;

  const choose = (next: number) => {
    if (props.onRelease) held.value = next;
    else if (next !== value) onEdit(next);
  };
  const release = (applies: boolean) => {
    if (applies && held.value !== undefined && held.value !== props.value) onEdit(held.value);
    held.value = press.current = undefined;
  };
  const follow = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    if (!press.current) return;
    press.current.dragging ||= Math.abs(event.clientX - press.current.x) > FINGER_SLACK;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    if (press.current.dragging) choose(scale.valueAt((event.clientX - left) / width));
  };
  return (
    <div class="number">
      <div
        class="slider"
        role="slider"
        tabIndex={readOnly ? undefined : 0}
        aria-label={label}
        aria-readonly={readOnly}
        aria-valuemin={scale.low}
        aria-valuemax={scale.high}
        aria-valuenow={value}
        style={fillOf(scale, value)}
        onPointerDown={(event) => {
          if (readOnly || event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          press.current = { x: event.clientX, dragging: event.pointerType !== "touch" };
          follow(event);
        }}
        onPointerMove={follow}
        onPointerUp={() => release(true)}
        onPointerCancel={() => release(false)}
        onKeyDown={(event) => {
          const by = KEY_SHARES.get(event.key);
          if (by === undefined || readOnly) return;
          event.preventDefault();
          choose(scale.nudged(value, by));
        }}
        onKeyUp={() => release(true)}
      >
        <span>{props.caption}</span>
      </div>
      <NumberEntry {...props} value={value} />
    </div>
  );
}

/** For a matrix, where there is no room for a bar beside the entry. */
export function NumberCell(props: NumberProps): JSX.Element {
  return (
    <div class="cell" style={fillOf(props.scale, props.value)}>
      <NumberEntry {...props} unit="" />
    </div>
  );
}

interface RangeProps extends Omit<NumberProps, "value" | "onEdit"> {
  value: number[];
  onEdit: (value: number[]) => void;
}

/** The two ends of colour_range. They may be of any size, so no bar would suit them. */
export function RangeControl({ value, onEdit, ...props }: RangeProps): JSX.Element {
  const blank = {
    text: "auto",
    shown: value.every((end) => end === 0),
    onEdit: () => onEdit([0, 0]),
  };
  const entry = (end: number, name: string) => (
    <NumberEntry
      {...{ ...props, blank }}
      label={`${props.label} ${name}`}
      value={value[end] ?? 0}
      onEdit={(edit) => onEdit(value.with(end, edit))}
    />
  );
  return (
    <div class="captioned range">
      <span>{props.caption}</span>
      {entry(0, "from")}
      <span class="hint">to</span>
      {entry(1, "to")}
    </div>
  );
}

interface EntryProps extends NumberProps {
  /** If it may be left empty: what it says then, whether it is, and what emptying it does. */
  blank?: { text: string; shown: boolean; onEdit: () => void };
}

/** It takes any valid value, also beyond the bar's ends. */
function NumberEntry({
  blank,
  label,
  unit,
  value,
  scale,
  readOnly,
  onEdit,
  onMistake,
}: EntryProps): JSX.Element {
  const typed = useSignal<string>();
  const apply = () => {
    const text = typed.value;
    typed.value = undefined;
    if (text === undefined) return;
    const number = parseNumber(text);
    if (blank && text.trim() === "") blank.onEdit();
    else if (number === undefined) onMistake(`“${text}” is not a number such as 1500 or 0.25`);
    else onEdit(number);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // While there is typing to undo, Ctrl+Z belongs to the entry.
    if (typed.value !== undefined) event.stopPropagation();
    if (event.key === "Enter") apply();
    if (event.key === "Escape") typed.value = undefined;
    if (!readOnly && !blank && (event.key === "ArrowUp" || event.key === "ArrowDown")) {
      event.preventDefault();
      typed.value = undefined;
      onEdit(scale.nudged(value, KEY_SHARES.get(event.key) ?? 0));
    }
  };
  return (
    <label class="entry">
      <input
        type="text"
        aria-label={`${label} value`}
        autocomplete="off"
        spellcheck={false}
        readOnly={readOnly}
        placeholder={blank?.text}
        value={typed.value ?? (blank?.shown ? "" : formatNumber(value))}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
        onBlur={apply}
        onKeyDown={onKeyDown}
      />
      {unit && <span>{unit}</span>}
    </label>
  );
}
