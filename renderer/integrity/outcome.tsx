import './integrity.css';
import { verificationSummary } from '../../shared/integrity-words.ts';
import { formatCount } from '../../shared/words.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Callout } from '../ui/messages.tsx';
import { Badge } from '../ui/status.tsx';
import type { Verifying } from './use-verification.ts';

const MOST_SHOWN = 200;

export function HashLine({ label, hash }: { label: string; hash: string }) {
  return (
    <div className="row wrap">
      <span className="faint">{label}</span>
      <span className="row">
        <code className="integrity-hash">{hash}</code>
        <CopyButton text={hash} title="Copy the hash" />
      </span>
    </div>
  );
}

/** A verification's progress, then its findings. */
export function Outcome({ verifying: { data, error, isPending, progress } }: { verifying: Verifying }) {
  if (error) return <Callout tone="bad">{error.message}</Callout>;
  if (isPending) {
    return (
      <div>
        <progress aria-label="Progress" value={progress?.done} max={progress?.total} />
        <p className="soft clip">{progress?.step ?? 'Starting'}</p>
      </div>
    );
  }
  if (!data) return null;
  const { subject, path, findings, notes, head } = data;
  return (
    <div className="stack" role="status">
      <Callout tone={findings.length > 0 ? 'bad' : 'good'}>
        <strong>{verificationSummary(data)}</strong>
        <div className="soft">{path}</div>
      </Callout>
      {findings.length > 0 && (
        <ul className="integrity-findings" aria-label="Findings">
          {findings.slice(0, MOST_SHOWN).map((finding) => (
            <li key={finding.path + finding.text}>
              <Badge tone={finding.kind === 'added' ? 'warn' : 'bad'}>{finding.kind}</Badge>
              <div>
                {finding.text}
                <div className="faint mono">{finding.path}</div>
              </div>
            </li>
          ))}
        </ul>
      )}
      {findings.length > MOST_SHOWN && (
        <p className="soft">
          <code>runback verify</code> lists the other {formatCount(findings.length - MOST_SHOWN)}.
        </p>
      )}
      {head && (
        <HashLine label={subject === 'pack' ? 'Hash of SHA256SUMS' : 'Latest hash'} hash={head.hash} />
      )}
      {notes.length > 0 && (
        <ul className="integrity-points soft">
          {[...new Set(notes)].map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
    </div>
  );
}
