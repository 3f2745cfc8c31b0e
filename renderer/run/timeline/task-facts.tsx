import type { Task } from '../../../shared/contract/timeline.ts';
import { shownName } from '../../../shared/node-names.ts';
import { counted, formatSeconds } from '../../../shared/words.ts';
import { Facts } from '../../ui/messages.tsx';
import { Badge, Status } from '../../ui/status.tsx';
import { againstUsual, secondsIn, secondsOf } from './analysis.ts';

export function AgainstUsual({ task }: { task: Task }) {
  const against = againstUsual(task);
  if (!against) return null;
  const { extra, ratio, isSlow } = against;
  const size = formatSeconds(Math.abs(extra));
  const sign = size === formatSeconds(0) ? '±' : extra < 0 ? '−' : '+';
  const text = `${sign}${size}, ${ratio.toFixed(1)}×`;
  return isSlow ? <Badge tone="warn">▲ {text}</Badge> : <span className="soft">{text}</span>;
}

export const usualOf = ({ usual }: Task): string | undefined =>
  usual ? `${formatSeconds(usual.seconds)} in ${counted(usual.runs, 'run')}` : undefined;

export function TaskFacts({ task, isCritical }: { task: Task; isCritical: boolean }) {
  const shown = (seconds: number | null) => formatSeconds(seconds) || undefined;
  return (
    <>
      <div className="row">
        <b className="clip">{shownName(task.node)}</b>
        <Status status={task.status} />
        {isCritical && <Badge>critical path</Badge>}
      </div>
      <div className="small">
        <Facts
          facts={{
            Compile: shown(secondsIn(task, 'compile')),
            Run: shown(secondsIn(task, 'run')),
            Took: shown(secondsOf(task)),
            Usual: usualOf(task),
          }}
        />
      </div>
    </>
  );
}
