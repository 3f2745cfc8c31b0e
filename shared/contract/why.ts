import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Phase } from './logs.ts';

/** A line of Jinja in a manifest. */
export interface Site {
  /** The unique id of a node or macro, followed for a hook by `#pre-hook-0` or the like. */
  sourceId: string;
  /** Such as "macro plan_codes" or "pre-hook of orders". */
  title: string;
  /** Counted from the start of the manifest's code, which can be less than a file. */
  line: number;
  text: string;
}

export interface SourceCode {
  code: string;
  /** The file that defines it, if the manifest says. */
  path: string | null;
  /** Set if the run's archive holds that file with this code in it, which starts on `firstLine`. */
  file: { archiveId: string; path: string; firstLine: number } | null;
}

export type Cause =
  | 'twice'
  | 'not-selected'
  | 'not-compiled'
  | 'parse-only'
  | 'execute-only'
  | 'parse-reused'
  | 'once'
  | 'ambiguous'
  | 'macro'
  | 'dbt'
  | 'unknown';

/** All of it is inferred from the log and the manifest. In sentences, backticks mark code. */
export interface Explanation {
  cause: Cause;
  headline: string;
  reasons: string[];
  /** The nodes whose rendering can have printed it: one, unless the text cannot tell them apart. */
  nodes: string[];
  /** From the node's own code down to the call of `log` or `print`. */
  path: Site[];
  /** The test of `execute` that decided. */
  guard: Site | null;
  /** Further calls that could have written the same text. */
  alternatives: Site[];
  /** The first few events that the same call wrote for the same node, this one among them. */
  prints: { seq: number; phase: Phase; message: string }[];
  /** Set if the code comes from another run's manifest. */
  borrowedFrom: string | null;
}

/** What the log says of the parse. `unknown` if it does not say. */
export interface ParseFacts {
  kind: 'full' | 'partial' | 'skipped' | 'none' | 'unknown';
  /** dbt's own lines on the matter. */
  said: { seq: number; message: string }[];
  changed: { change: string; package: string; path: string }[];
}

/** A message that a full parse would have printed. */
export interface Vanished {
  /** With … for what the code does not spell out. */
  text: string;
  node: string;
  site: Site;
  /** False if it also hangs on a condition or a loop. */
  isCertain: boolean;
}

export interface Hazard {
  kind: 'hidden-ref' | 'unguarded-query';
  /** False for a `ref` whose dependency the manifest has anyway. */
  isHarmful: boolean;
  text: string;
  site: Site;
  nodes: string[];
}

export interface ParseReport extends ParseFacts {
  /** How many of the project's messages the parse printed. */
  printed: number;
  vanished: Vanished[];
  /** The project's last run before this one whose log shows a full parse. */
  lastFullParse: string | null;
  hazards: Hazard[];
  /** The run whose manifest was read, if there is one. */
  manifestRunId: string | null;
}

const run = z.object({ runId: z.string() });

export const whyContract = {
  /** The events that the project's `log()` and `print()` calls wrote. */
  messages: oc.input(run).output(type<number[]>()),
  /** Null for a line that dbt itself writes. */
  explain: oc.input(run.extend({ seq: z.int() })).output(type<Explanation | null>()),
  parse: oc.input(run).output(type<ParseReport>()),
  source: oc.input(run.extend({ sourceId: z.string() })).output(type<SourceCode>()),
};
