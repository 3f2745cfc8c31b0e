import './forms.css';
import { Equal, EyeOff, type LucideIcon, Minus, Pencil, Plus, RotateCcw } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { momentOf } from '../../shared/snapshots/edits.ts';
import type { Fate } from '../../shared/snapshots/report.ts';
import { MOMENT } from '../../shared/snapshots/scenario.ts';
import { FATE_NAMES } from '../../shared/snapshots/summary-words.ts';
import type { Tone } from '../ui/status.tsx';

const FATE_LOOKS: Record<Fate, [Tone, LucideIcon]> = {
  new: ['good', Plus],
  changed: ['accent', Pencil],
  unchanged: ['plain', Equal],
  deleted: ['bad', Minus],
  returned: ['good', RotateCcw],
  missed: ['warn', EyeOff],
};

export function FateLabel({ fate, children = FATE_NAMES[fate] }: { fate: Fate; children?: ReactNode }) {
  const [tone, Icon] = FATE_LOOKS[fate];
  return (
    <span className={`status tone-${tone}`}>
      <Icon aria-hidden />
      {children}
    </span>
  );
}

interface CommitFieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  value: string;
  /** Says what is wrong with a text, which is then not committed. */
  problemWith?(text: string): string | false | undefined;
  onCommit(text: string): void;
  onTyping?(text: string): void;
}

/** A text field that counts as one edit, made on Enter or on leaving it. */
export function CommitField({
  value,
  problemWith,
  onCommit,
  onTyping,
  className = '',
  ...props
}: CommitFieldProps) {
  const [typed, setTyped] = useState<string>();
  const commit = (input: HTMLInputElement) => {
    const text = typed?.trim();
    const problem = text !== undefined && problemWith?.(text);
    if (problem && input === document.activeElement) {
      input.setCustomValidity(problem);
      input.reportValidity();
      return;
    }
    input.setCustomValidity('');
    setTyped(undefined);
    if (text !== undefined && text !== value && !problem) onCommit(text);
  };
  return (
    <input
      className={`field ${className}`}
      spellCheck={false}
      value={typed ?? value}
      data-typing={typed !== undefined}
      onChange={({ target }) => {
        target.setCustomValidity('');
        setTyped(target.value);
        if (!problemWith?.(target.value.trim())) onTyping?.(target.value.trim());
      }}
      onBlur={({ target }) => commit(target)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Enter') commit(currentTarget);
        if (key === 'Escape') setTyped(undefined);
      }}
      {...props}
    />
  );
}

export function Labelled({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="wb-labelled">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}) {
  return (
    <label className="row wb-check">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {children}
    </label>
  );
}

export function Pane({
  title,
  tools,
  className,
  children,
}: {
  title: string;
  tools?: ReactNode;
  className: string;
  children: ReactNode;
}) {
  return (
    <section className={`wb-pane ${className}`} aria-label={title}>
      <header>
        <h3>{title}</h3>
        {tools}
      </header>
      {children}
    </section>
  );
}

export const notAMoment = (text: string): string | false =>
  (!MOMENT.test(text) || Number.isNaN(momentOf(text))) && 'Write a time such as 2026-03-01 06:00:00.';
