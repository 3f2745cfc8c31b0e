import { type ComponentProps, type ReactNode, useId, useRef } from 'react';
import type { PickOptions } from '../../shared/desktop.ts';
import { desktop } from '../engine/connection.ts';
import { Button } from '../ui/controls.tsx';

interface FieldProps extends ComponentProps<'input'> {
  label: string;
  children?: ReactNode;
}

/** A label and its input, which the element around them lays out. */
export function Field({ label, children, ...input }: FieldProps) {
  const id = useId();
  return (
    <>
      <label htmlFor={id}>{label}</label>
      <div className="row">
        <input id={id} className="field grow" spellCheck={false} autoComplete="off" {...input} />
        {children}
      </div>
    </>
  );
}

/** A browser's Open dialog gives copies, not paths, so there the path is typed. */
export function PathField({ pick, ...field }: FieldProps & { pick: PickOptions }) {
  const input = useRef<HTMLInputElement>(null);
  async function browse() {
    const [path] = (await desktop?.pick(pick)) ?? [];
    if (path && input.current) input.current.value = path;
  }
  return (
    <Field ref={input} required {...field}>
      {desktop && <Button onClick={browse}>Browse…</Button>}
    </Field>
  );
}
