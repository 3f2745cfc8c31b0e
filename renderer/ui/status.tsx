import {
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CircleSlash,
  CircleX,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { hasFailed } from '../../shared/statuses.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'accent' | 'plain';

function lookOf(status: string | null): [Tone, LucideIcon] {
  if (hasFailed(status)) return ['bad', CircleX];
  if (status === 'success' || status === 'pass') return ['good', CircleCheck];
  if (status === 'warn') return ['warn', TriangleAlert];
  if (status === 'skipped') return ['plain', CircleSlash];
  return ['plain', status === null || status === 'unknown' ? CircleDashed : CircleMinus];
}

/** A run's or a node's status in dbt's own word, with a shape as well as a colour. */
export function Status({ status, iconOnly = false }: { status: string | null; iconOnly?: boolean }) {
  const [tone, Icon] = lookOf(status);
  const word = status ?? 'no result';
  return (
    <span className={`status tone-${tone}`} title={iconOnly ? word : undefined}>
      {iconOnly ? <Icon role="img" aria-label={word} /> : <Icon aria-hidden />}
      {!iconOnly && word}
    </span>
  );
}

export function Badge({
  tone = 'plain',
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}) {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {children}
    </span>
  );
}
