import { InvocationSplitter } from '../../electron/engine/logs/invocation-splitter.ts';
import { RecordSplitter } from '../../electron/engine/logs/record-splitter.ts';
import { Masker } from '../../electron/engine/secrets/mask.ts';
import { filesIn, formatZip, textOf } from './library.js';

/** A log's invocations, each with its events and statements. */
export function read(...chunks) {
  const rows = [];
  const invocations = new InvocationSplitter(new Masker(), () => {
    const own = { events: [], statements: [] };
    rows.push(own);
    return {
      event: (event) => own.events.push(event),
      statement: (statement) => own.statements.push(statement),
    };
  });
  const records = new RecordSplitter(invocations);
  for (const chunk of chunks) records.push(chunk);
  records.end();
  return invocations.finish().map((invocation, index) => ({ ...invocation, ...rows[index] }));
}

export const logOf = (name) =>
  textOf(Object.entries(filesIn(formatZip(name))).find(([path]) => /\.(log|txt)$/.test(path))[1]);

export const dateOf = ({ dated, firstClock }) => (dated ? new Date(firstClock / 1000).toISOString() : null);
export const messagesOf = (log) => read(log).map(({ events }) => events.map(({ message }) => message));
