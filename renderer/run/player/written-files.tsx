import { useQuery } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useMemo, useRef } from 'react';
import type { FileWrite } from '../../../shared/contract/timeline.ts';
import { countUntil } from '../../../shared/count-until.ts';
import { counted } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Empty, Failure } from '../../ui/messages.tsx';
import { runHref } from '../../ui/route.ts';
import { useAtPlayhead } from './node-state.tsx';
import type { Playing } from './use-recording.ts';

const ROW_HEIGHT = 20;
const NONE: FileWrite[] = [];

export const useWrites = (runId: string) => useQuery(api.timeline.writes.queryOptions({ input: { runId } }));

/** Each write, with how many different files there are after it. */
function numbered(writes: FileWrite[]) {
  const seen = new Set<string>();
  return writes.map((write) => ({
    ...write,
    isAgain: seen.has(write.path),
    files: seen.add(write.path).size,
  }));
}

function Written({ runId, write }: { runId: string; write: FileWrite & { isAgain: boolean } }) {
  const { path, node, isAgain, isInferred } = write;
  const [folder, ...rest] = path.split('/');
  const name = rest.at(-1);
  return (
    <>
      {name && (
        <code className={`written-folder phase-${folder === 'run' ? 'run' : 'compile'}`}>{folder}/</code>
      )}
      <code className="clip grow" title={`target/${path}`}>
        {node ? (
          <a href={runHref(runId, 'phases', { node })} tabIndex={-1}>
            {name}
          </a>
        ) : (
          path
        )}
      </code>
      {(isAgain || isInferred) && <span className="faint small">{isInferred ? 'inferred' : 'again'}</span>}
    </>
  );
}

/** The newest first. */
export function WrittenFiles(playing: Playing) {
  const { data = NONE, error, isSuccess } = useWrites(playing.runId);
  const writes = useMemo(() => numbered(data), [data]);
  const count = useAtPlayhead(playing, (clock) => countUntil(writes, clock, (write) => write.clock));
  const scroller = useRef<HTMLDivElement>(null);
  // Its count stays put while the playhead moves, since a new count makes it measure every row again.
  const rows = useVirtualizer({
    count: writes.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
  }).getVirtualItems();
  return (
    <section className="fill" aria-label="Written to target">
      <div className="pane-head">
        <h3 className="grow">
          Written to <code>target/</code>
        </h3>
        {isSuccess && <span className="soft numeric">{counted(writes[count - 1]?.files ?? 0, 'file')}</span>}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
      <div ref={scroller} className="scroll" tabIndex={0}>
        {error && <Failure error={error} />}
        {isSuccess && count === 0 && (
          <Empty>{writes.length > 0 ? 'Nothing yet.' : 'The archive shows no write.'}</Empty>
        )}
        <ul
          className="moment-list"
          style={{ height: count * ROW_HEIGHT, paddingTop: count && rows[0]?.start }}
        >
          {rows.map(({ index }) => {
            const write = writes[count - 1 - index];
            return (
              write && (
                <li key={index} className="row">
                  <Written runId={playing.runId} write={write} />
                </li>
              )
            );
          })}
        </ul>
      </div>
    </section>
  );
}
