import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ResultFormat, SqlOrder, SqlResult } from '../../shared/contract/sql.ts';
import { counted, formatSeconds } from '../../shared/words.ts';
import { engine } from '../engine/client.ts';
import { blobOf, saveFile } from '../engine/files.ts';
import { Button } from '../ui/controls.tsx';
import { Failure } from '../ui/messages.tsx';
import { CellView } from './cell-view.tsx';
import { draft } from './draft.ts';
import { type Cell, ResultGrid } from './result-grid.tsx';

const FORMATS: [ResultFormat, string][] = [
  ['csv', 'CSV'],
  ['parquet', 'Parquet'],
];

export function ResultView({ result }: { result: SqlResult }) {
  const [order, setOrder] = useState<SqlOrder>();
  const [cell, setCell] = useState<Cell>();
  const stop = useRef<AbortController>(null);
  useEffect(() => () => stop.current?.abort(), []);
  const saving = useMutation({
    async mutationFn(format: ResultFormat) {
      stop.current = new AbortController();
      const { signal } = stop.current;
      const pieces: Blob[] = [];
      for await (const piece of await engine.sql.file(
        { resultId: result.resultId, order, format },
        { signal },
      ))
        pieces.push(blobOf(piece));
      signal.throwIfAborted();
      saveFile(`${draft.get().name || 'result'}.${format}`, new Blob(pieces));
    },
  });
  const cancel = () => {
    stop.current?.abort();
    saving.reset();
  };
  return (
    <>
      {saving.error && <Failure error={saving.error} />}
      <div className="sql-result">
        <ResultGrid result={result} order={order} cell={cell} onOrder={setOrder} onCell={setCell} />
        {cell && cell.row >= 0 && (
          <CellView result={result} order={order} cell={cell} onClose={() => setCell(undefined)} />
        )}
      </div>
      <div className="toolbar sql-foot">
        <span className="soft grow" role="status">
          {saving.isPending
            ? 'Exporting…'
            : `${counted(result.total, 'row')} in ${formatSeconds(result.seconds)}. Times are in UTC.`}
        </span>
        {saving.isPending && <Button onClick={cancel}>Cancel the export</Button>}
        {FORMATS.map(([format, title]) => (
          <Button
            key={format}
            icon={Download}
            disabled={saving.isPending}
            onClick={() => saving.mutate(format)}
          >
            {title}
          </Button>
        ))}
      </div>
    </>
  );
}
