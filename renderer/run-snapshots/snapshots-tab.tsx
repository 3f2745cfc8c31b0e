import type { RunDetail } from '../../shared/contract/runs.ts';
import { Empty } from '../ui/messages.tsx';

export default function SnapshotsTab({ run }: { run: RunDetail }) {
  return <Empty title={`Snapshots of ${run.project}`} />;
}
