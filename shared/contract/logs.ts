import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type Page, PageRange } from './paging.ts';

export const Phase = z.enum(['start', 'parse', 'compile', 'run', 'finish']);
export type Phase = z.infer<typeof Phase>;

export const LogFilter = z.object({
  runId: z.string(),
  phase: Phase.optional(),
  /** A node, or null for the events that belong to none. */
  node: z.string().nullable().optional(),
  /** The lowest level to show. Old logs have no levels, and always show whole. */
  level: z.enum(['debug', 'info', 'warn', 'error']).optional(),
  search: z.string().optional(),
});
export type LogFilter = z.infer<typeof LogFilter>;

export const LogEvent = z.object({
  seq: z.number(),
  /** Milliseconds: since 1970 if the run is dated, otherwise since the local midnight before it. */
  clock: z.number(),
  level: z.string().nullable(),
  thread: z.string().nullable(),
  phase: Phase,
  /** A unique id or, where the log gives none, a label such as `model analytics.orders`. */
  node: z.string().nullable(),
  /** Cut at 20,000 characters unless `whole` was asked for. */
  message: z.string(),
  length: z.number(),
});
export type LogEvent = z.infer<typeof LogEvent>;

export const PhaseSpan = z.object({
  phase: Phase,
  events: z.number(),
  /** Seconds from the run's first event. */
  from: z.number(),
  to: z.number(),
  nodes: z.number(),
});
export type PhaseSpan = z.infer<typeof PhaseSpan>;

export const Statement = z.object({
  seq: z.number(),
  sql: z.string(),
  durationSeconds: z.number().nullable(),
  response: z.string().nullable(),
  queryId: z.string().nullable(),
});
export type Statement = z.infer<typeof Statement>;

export const logsContract = {
  events: oc
    .input(LogFilter.extend(PageRange.shape).extend({ whole: z.boolean().default(false) }))
    .output(type<Page<LogEvent>>()),
  /** How many of the filtered events come before this one. */
  position: oc.input(LogFilter.extend({ seq: z.int() })).output(type<number>()),
  phases: oc.input(z.object({ runId: z.string() })).output(type<PhaseSpan[]>()),
  statements: oc.input(z.object({ runId: z.string(), node: z.string() })).output(type<Statement[]>()),
};
