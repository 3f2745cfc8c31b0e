import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Key } from '../../shared/contract/table-check.ts';
import { keyInWords } from '../../shared/snapshots/check-words.ts';
import { formatCount } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { Loaded } from '../ui/messages.tsx';
import { Badge } from '../ui/status.tsx';

export function KeyVersionsTable({ checkId, rowKey }: { checkId: string; rowKey: Key }) {
  const query = useQuery(
    api.tableCheck.versions.queryOptions({
      input: { checkId, key: rowKey },
      placeholderData: keepPreviousData,
    }),
  );
  return (
    <Loaded query={query}>
      {({ columns, rows, total }) => (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
        <section className="scroll" aria-label={`Versions of ${keyInWords(rowKey)}`} tabIndex={0}>
          <table className="table key-versions">
            <thead>
              <tr>
                <th>Version</th>
                {columns.map((column) => (
                  <th key={column}>{column}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ cells, state, marks }, place) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: rows of a faulty table can be exact copies
                <tr key={place}>
                  <td>
                    <div className="row">
                      <span className="version-state">{state}</span>
                      {marks.map((mark) => (
                        <Badge key={mark} tone="warn">
                          {mark}
                        </Badge>
                      ))}
                    </div>
                  </td>
                  {cells.map((cell, column) => (
                    <td
                      key={columns[column]}
                      className={cell === null ? 'mono faint' : 'mono clip'}
                      title={cell ?? undefined}
                    >
                      {cell ?? <i>NULL</i>}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          {total > rows.length && (
            <p className="padded soft">
              The first {rows.length} of {formatCount(total)} versions.
            </p>
          )}
        </section>
      )}
    </Loaded>
  );
}
