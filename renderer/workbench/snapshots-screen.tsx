import { Empty } from '../ui/messages.tsx';

export default function SnapshotsScreen() {
  return <Empty title="Snapshots" />;
}
