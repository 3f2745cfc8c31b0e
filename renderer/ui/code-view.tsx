import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { jinja } from '@codemirror/lang-jinja';
import { json } from '@codemirror/lang-json';
import { sql } from '@codemirror/lang-sql';
import { yaml } from '@codemirror/lang-yaml';
import { EditorState, type Extension } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers } from '@codemirror/view';
import { useEffect, useRef } from 'react';
import { codeTheme } from './code-theme.ts';

export type Language = 'sql' | 'jinja-sql' | 'jinja' | 'yaml' | 'json' | 'text';

const LANGUAGES: Record<Language, Extension> = {
  sql: sql(),
  'jinja-sql': jinja({ base: sql() }),
  jinja: jinja(),
  yaml: yaml(),
  json: json(),
  text: [],
};

interface CodeViewProps {
  label: string;
  text: string;
  language: Language;
  /** False in a narrow pane, where wrapping would hide the indentation. */
  wraps?: boolean;
  /** A line to point out and scroll to, counted from 1. */
  markedLine?: number | undefined;
  /** Makes it an editor. */
  onChange?(text: string): void;
  /** Adds to the editor, as completion does. It must keep its identity between renders. */
  extension?: Extension;
}

const NONE: Extension = [];

const MARK = Decoration.line({ class: 'cm-markedLine' });

const marking = (line: number) =>
  EditorView.decorations.compute(['doc'], ({ doc }) =>
    Decoration.set(line <= doc.lines ? [MARK.range(doc.line(line).from)] : []),
  );

/** Jinja leaves empty lines at the top of compiled SQL, which must stay for the line numbers' sake. */
function showStart(editor: EditorView): void {
  const { doc } = editor.state;
  const { from } = doc.lineAt(Math.max(0, doc.sliceString(0, 10_000).search(/\S/)));
  if (from === 0) editor.scrollDOM.scrollTop = 0;
  else editor.dispatch({ effects: EditorView.scrollIntoView(from, { y: 'start' }) });
}

// The first editor takes several times as long as later ones, and this module loads while the page is idle.
new EditorView({
  doc: 'select {{ a }} from b',
  extensions: [lineNumbers(), history(), codeTheme, LANGUAGES['jinja-sql']],
}).destroy();

/** Fills its parent, and draws only the lines in view. */
export function CodeView(props: CodeViewProps) {
  const { label, text, language, wraps = true, markedLine, onChange, extension = NONE } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef({ text, onChange });
  latest.current = { text, onChange };
  const isEditable = onChange !== undefined;

  useEffect(() => {
    if (!parent.current) return;
    const editor = new EditorView({
      parent: parent.current,
      doc: latest.current.text,
      extensions: [
        extension,
        lineNumbers(),
        history(),
        // Mod-Enter is left to the screen, which may run the text.
        keymap.of([...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'), ...historyKeymap]),
        codeTheme,
        LANGUAGES[language],
        wraps ? EditorView.lineWrapping : [],
        markedLine ? marking(markedLine) : [],
        EditorState.readOnly.of(!isEditable),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && latest.current.onChange?.(state.doc.toString()),
        ),
      ],
    });
    view.current = editor;
    const { doc } = editor.state;
    if (markedLine && markedLine <= doc.lines)
      editor.dispatch({ effects: EditorView.scrollIntoView(doc.line(markedLine).from, { y: 'center' }) });
    else showStart(editor);
    return () => editor.destroy();
  }, [label, language, wraps, markedLine, isEditable, extension]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.toString() === text) return;
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
    showStart(editor);
  }, [text]);

  return <div ref={parent} className="code-view" />;
}
