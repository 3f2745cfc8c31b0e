import type { LogFilter } from '../../../shared/contract/logs.ts';
import { formatCount, formatStart } from '../../../shared/words.ts';
import { api } from '../../engine/client.ts';
import { Empty } from '../../ui/messages.tsx';
import { PagedList } from '../../ui/paged-list.tsx';
import { navigate, runHref } from '../../ui/route.ts';
import { Status } from '../../ui/status.tsx';
import { pagesOf } from '../../ui/use-pages.ts';

/** Opening another run builds the tab anew, and the list would lose the keyboard. */
let hadFocus = false;

function restoreFocus(pane: HTMLElement | null) {
  if (hadFocus) pane?.querySelector<HTMLElement>('[role=listbox]')?.focus();
  if (pane) hadFocus = false;
}

/** The runs whose logs have what is searched for. Choosing one opens its log with the same search. */
export function RunHits({ filter: { runId, search, isPattern, level, phase, node } }: { filter: LogFilter }) {
  const kept = { search, pattern: isPattern ? 1 : null, level, phase, node, all: 1 };
  if (!search) return <Empty>Type what to search for in every run's log.</Empty>;
  return (
    <div key={runId} ref={restoreFocus} className="fill">
      <PagedList
        label="Runs with a match"
        source={pagesOf(api.logs.searchAll, { search, isPattern, level, phase, node })}
        rowHeight={44}
        isSelected={(hit) => hit.runId === runId}
        onOpen={(hit) => {
          hadFocus = hit.runId !== runId;
          navigate(runHref(hit.runId, 'log', kept));
        }}
        empty={<Empty>No run's log has this.</Empty>}
      >
        {(hit) => (
          <div className="list-row">
            <Status status={hit.status} iconOnly />
            <div>
              <p className="clip">
                {hit.command} <span className="soft">{hit.project}</span>
              </p>
              <p className="clip faint small">{formatStart(hit)}</p>
            </div>
            <span className="numeric soft">{formatCount(hit.events)}</span>
          </div>
        )}
      </PagedList>
    </div>
  );
}
