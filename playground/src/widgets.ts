// The parts of the page. Whatever comes from a shader is set as text, and never as HTML.
import { history, historyKeymap, standardKeymap } from '@codemirror/commands';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from '@codemirror/view';

export const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

/** Fills a list of tabs, among which the arrow keys move. */
export function showTabs(list: HTMLElement, labels: readonly string[], selected: number, select: (index: number) => void): void {
  const hadFocus = list.contains(document.activeElement);
  const tabs = labels.map((label, i) => element('button', {
    textContent: label, role: 'tab', ariaSelected: String(i === selected), tabIndex: i === selected ? 0 : -1, onclick: () => select(i),
  }));
  list.replaceChildren(...tabs);
  list.onkeydown = ({ key }) => {
    const step = { ArrowLeft: labels.length - 1, ArrowRight: 1 }[key];
    if (step !== undefined) select((selected + step) % labels.length);
  };
  if (hadFocus) tabs[selected]?.focus();
}

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension[];

  /** Without `edited` it can only be read. */
  constructor(parent: HTMLElement, label: string, hint: string, edited?: (text: string) => void) {
    this.#extensions = [
      lineNumbers(), history(), keymap.of([...standardKeymap, ...historyKeymap]), placeholder(hint),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }), // the page takes files
      edited ? [highlightActiveLine(), EditorView.updateListener.of((update) => update.docChanged && edited(this.text))] : EditorState.readOnly.of(true),
    ];
    this.#view = new EditorView({ parent, extensions: this.#extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(doc: string) {
    if (doc !== this.text) this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** Puts the cursor at a place, which counts from 1. */
  goTo(line: number, column: number): void {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    const anchor = Math.min(from + column - 1, to);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
    this.#view.focus();
  }
}
