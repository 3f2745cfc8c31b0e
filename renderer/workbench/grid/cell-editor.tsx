import { useRef } from 'react';

interface CellEditorProps {
  label: string;
  initial: string;
  /** Set when typing began the edit, so that the next key adds to the text. */
  keepsTyping: boolean;
  onType(text: string): void;
  /** Without text, the edit was abandoned. `step` moves on to a neighbouring column. */
  onDone(text: string | undefined, step?: number): void;
}

export function CellEditor({ label, initial, keepsTyping, onType, onDone }: CellEditorProps) {
  const state = useRef({ hasFocused: false, isDone: false });
  const finish: typeof onDone = (...result) => {
    if (state.current.isDone) return;
    state.current.isDone = true;
    onDone(...result);
  };
  const focusOnce = (input: HTMLInputElement | null) => {
    if (!input || state.current.hasFocused) return;
    state.current.hasFocused = true;
    input.focus();
    if (keepsTyping) onType(initial);
    else input.select();
  };
  return (
    <input
      ref={focusOnce}
      className="wb-cell-editor"
      aria-label={label}
      defaultValue={initial}
      spellCheck={false}
      onChange={(event) => onType(event.target.value)}
      onBlur={(event) => finish(event.target.value)}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.nativeEvent.isComposing || !['Enter', 'Tab', 'Escape'].includes(event.key)) return;
        event.preventDefault();
        const step = event.key === 'Tab' ? (event.shiftKey ? -1 : 1) : 0;
        finish(event.key === 'Escape' ? undefined : event.currentTarget.value, step);
      }}
    />
  );
}
