import type { Explanation } from '../../../shared/contract/failures.ts';
import { affectedWords, UNSELECTED_TITLE, UNTRACED_TITLE } from '../../../shared/failures/words.ts';
import { NodeTable } from './node-table.tsx';

export function AffectedView({
  runId,
  explanation: { affected, cause },
}: {
  runId: string;
  explanation: Explanation;
}) {
  const words = affectedWords(affected, cause);
  return (
    <div className="scroll padded stack">
      {words && <p className="soft">{words}</p>}
      {affected.owner && (
        <p>
          {cause.name} belongs to <strong>{affected.owner}</strong>.
        </p>
      )}
      <NodeTable
        runId={runId}
        title="Exposures downstream"
        rows={affected.exposures.map(({ node, owner }) => ({ node, remark: owner ?? 'no owner named' }))}
      />
      <NodeTable
        runId={runId}
        title="Skipped because of it"
        rows={affected.skipped.map(({ node, owner }) => ({ node, remark: owner }))}
      />
      <NodeTable runId={runId} title={UNTRACED_TITLE} rows={affected.untraced.map((node) => ({ node }))} />
      <NodeTable
        runId={runId}
        title={UNSELECTED_TITLE}
        rows={affected.unselected.map((node) => ({ node }))}
      />
    </div>
  );
}
