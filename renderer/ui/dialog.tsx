import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from './controls.tsx';
import { Callout } from './messages.tsx';

interface DialogProps {
  label: string;
  onClose(): void;
  className?: string;
  children: ReactNode;
}

const showModal = (dialog: HTMLDialogElement | null) => {
  dialog?.showModal();
  return () => dialog?.close();
};

/** Open for as long as it is mounted. */
export function Dialog({ label, onClose, className = '', children }: DialogProps) {
  return (
    <dialog
      ref={showModal}
      className={`dialog ${className}`}
      aria-label={label}
      // React hands the event on to a dialog that holds this one.
      onCancel={(event) => event.target === event.currentTarget && onClose()}
    >
      {children}
    </dialog>
  );
}

interface FormDialogProps {
  title: string;
  action: string;
  dangerous?: boolean;
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onSubmit(fields: Record<string, string>): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

export function FormDialog({ title, action, dangerous, onSubmit, onClose, children }: FormDialogProps) {
  const submit = useMutation({ mutationFn: onSubmit, onSuccess: onClose });
  return (
    <Dialog label={title} onClose={onClose}>
      <form
        className="stack padded"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value)]);
          submit.mutate(Object.fromEntries(fields));
        }}
      >
        <h2>{title}</h2>
        {children}
        {submit.error && <Callout tone="bad">{submit.error.message}</Callout>}
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look={dangerous ? 'danger' : 'primary'} disabled={submit.isPending}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
