// Modal dialogs, one at a time.

import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { IconButton } from "./icons";

interface Open {
  title: string;
  body: ComponentChildren;
  dismiss: () => void;
}

export class Dialogs {
  readonly open = signal<Open>();

  /** `body` gets the function that answers. A dialog that is dismissed gives nothing. */
  ask<Answer>(
    title: string,
    body: (answer: (value?: Answer) => void) => ComponentChildren,
  ): Promise<Answer | undefined> {
    this.open.value?.dismiss();
    return new Promise((resolve) => {
      const answer = (value?: Answer) => {
        if (this.open.value === open) this.open.value = undefined;
        resolve(value);
      };
      const open: Open = { title, body: body(answer), dismiss: () => answer() };
      this.open.value = open;
    });
  }

  /** Asks a question that has a button for each answer. */
  choose<Answer>(
    title: string,
    question: string,
    choices: { answer: Answer; label: string; help?: string }[],
  ): Promise<Answer | undefined> {
    return this.ask<Answer>(title, (answer) => (
      <>
        <p>{question}</p>
        <div class="buttons">
          {choices.map((choice) => (
            <button type="button" title={choice.help} onClick={() => answer(choice.answer)}>
              {choice.label}
            </button>
          ))}
        </div>
      </>
    ));
  }
}

export function DialogLayer({ dialogs }: { dialogs: Dialogs }): JSX.Element | null {
  const open = dialogs.open.value;
  return open ? <Dialog key={open} {...open} /> : null;
}

function Dialog({ title, body, dismiss }: Open): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing it gives the focus back.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      aria-label={title}
      onClose={dismiss}
      onPointerDown={(event) => {
        if (event.target === event.currentTarget) dismiss();
      }}
    >
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" class="flat" onClick={dismiss} />
      </header>
      <div class="body">{body}</div>
    </dialog>
  );
}
