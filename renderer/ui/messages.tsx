import type { UseQueryResult } from '@tanstack/react-query';
import { CircleCheck, CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { Tone } from './status.tsx';

const ICONS = { good: CircleCheck, bad: CircleX, warn: TriangleAlert, accent: Info, plain: Info };

export function Callout({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div className={`callout tone-${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div className="grow">{children}</div>
    </div>
  );
}

/** Says what to do next. */
export function Empty({ title, children }: { title?: string; children?: ReactNode }) {
  return (
    <div className="empty">
      {title && <h2>{title}</h2>}
      {typeof children === 'string' ? <p>{children}</p> : children}
    </div>
  );
}

export function Failure({ error }: { error: unknown }) {
  return (
    <div className="padded">
      <Callout tone="bad">{messageOf(error)}</Callout>
    </div>
  );
}

/** Nothing while it loads, since most answers come faster than a spinner could be read. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}) {
  if (query.error) return <Failure error={query.error} />;
  return query.data === undefined ? null : children(query.data);
}

/** Names and values in a line. An unknown value says so; an undefined one is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const shown = Object.entries(facts).filter(([, value]) => value !== undefined);
  return (
    <dl className="facts">
      {shown.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd className={value === null ? 'faint' : 'clip'}>{value ?? 'unknown'}</dd>
        </div>
      ))}
    </dl>
  );
}
