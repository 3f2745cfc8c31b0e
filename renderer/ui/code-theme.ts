import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

export const codeTheme = [
  EditorView.theme({
    '&': { height: '100%', fontSize: 'var(--size-code)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', fontVariantLigatures: 'none', lineHeight: '1.55' },
    '.cm-content': { caretColor: 'var(--text)' },
    '.cm-gutters': { border: 'none', background: 'var(--page)', color: 'var(--text-faint)' },
    '&.cm-focused .cm-gutters': { color: 'var(--accent)' },
    '.cm-markedLine': {
      background: 'var(--mark-wash, var(--bad-wash))',
      boxShadow: 'inset 3px 0 var(--mark, var(--bad))',
      fontWeight: '700',
    },
    '.cm-lineNumbers .cm-gutterElement': { padding: '0 8px 0 10px' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.typeName, tags.propertyName], color: 'var(--code-keyword)' },
      { tag: tags.string, color: 'var(--code-string)' },
      { tag: [tags.number, tags.bool, tags.null], color: 'var(--code-number)' },
      { tag: tags.comment, color: 'var(--text-faint)', fontStyle: 'italic' },
      {
        tag: [tags.brace, tags.controlKeyword, tags.definitionKeyword, tags.variableName],
        color: 'var(--code-jinja)',
      },
    ]),
  ),
];
