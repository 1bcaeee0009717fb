// The text area of the model editor. It is a bundle of its own, editor.js, and so it shares no code
// with the page.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

export interface Problem {
  file: string;
  line: number;
  message: string;
}

export interface CodeHandlers {
  edited: (file: string, text: string) => void;
  run: () => void;
}

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "#8f97a6" },
  { tag: [tags.keyword, tags.meta], color: "#c795f0" },
  { tag: [tags.typeName, tags.propertyName], color: "#6cb2f0" },
  { tag: [tags.number, tags.atom, tags.bool], color: "#e8b866" },
  { tag: [tags.string, tags.standard(tags.variableName)], color: "#74d09a" },
]);

const THEME = EditorView.theme(
  {
    "&": { height: "100%" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { font: "var(--code-font)" },
    ".cm-gutters": { background: "var(--code)", color: "var(--muted)", border: "none" },
    ".cm-activeLine": { background: "#ffffff08" },
    ".cm-panels": { background: "var(--panel)", color: "inherit" },
    ".cm-panel.cm-search": { padding: "6px 32px 6px 8px" },
    ".cm-panel.cm-search :is(.cm-button, .cm-textfield)": {
      minHeight: "var(--row)",
      border: "none",
      borderRadius: "5px",
      background: "var(--field)",
      fontSize: "inherit",
    },
    ".cm-panel.cm-search label": {
      display: "inline-flex",
      alignItems: "center",
      fontSize: "inherit",
    },
    ".cm-gutter-lint": { width: "1.1em" },
    ".cm-lint-marker": { width: "0.8em", height: "0.8em" },
  },
  { dark: true },
);

export class CodeArea {
  private readonly view: EditorView;
  // Each file keeps its own cursor and undo history.
  private readonly states = new Map<string, EditorState>();
  private file = "";

  constructor(
    parent: HTMLElement,
    private readonly handlers: CodeHandlers,
  ) {
    this.view = new EditorView({ parent });
  }

  /** A text that is not the one being edited replaces it. */
  show(file: string, text: string): void {
    this.states.set(this.file, this.view.state);
    const kept = this.states.get(file);
    const state = kept?.doc.toString() === text ? kept : this.stateFor(file, text);
    this.file = file;
    if (state !== this.view.state) this.view.setState(state);
  }

  mark(problem?: Problem): void {
    const marks = problem?.file === this.file ? [problem] : [];
    const diagnostics = marks.map(({ line, message }) => {
      const { from, to, text } = this.lineAt(line);
      const indent = text.length - text.trimStart().length;
      return { from: from + indent, to, message, severity: "error" as const };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: this.lineAt(line).to }, scrollIntoView: true });
    this.view.focus();
  }

  focus(): void {
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  private lineAt(line: number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(line, 1), doc.lines));
  }

  private stateFor(file: string, doc: string): EditorState {
    const run = () => (this.handlers.run(), true);
    const extensions: Extension = [
      keymap.of([
        { key: "Mod-Enter", run },
        { key: "Mod-s", run },
      ]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      StreamLanguage.define(file.endsWith(".toml") ? toml : shader),
      syntaxHighlighting(COLOURS),
      [lineNumbers(), lintGutter(), highlightActiveLine(), drawSelection(), THEME],
      [EditorView.lineWrapping, history(), search(), indentOnInput(), bracketMatching()],
      EditorView.contentAttributes.of({ "aria-label": file }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.handlers.edited(file, state.doc.toString());
      }),
    ];
    return EditorState.create({ doc, extensions });
  }
}
