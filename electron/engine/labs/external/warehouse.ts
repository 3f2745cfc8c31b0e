import { Refusal } from '../../../../shared/errors.ts';
import { type Token, tokensOf } from '../../../../shared/external-lab/tokens.ts';
import type { Sandbox } from '../../scratch/sandbox.ts';
import type { Bucket, StoredObject } from './bucket.ts';
import { Cursor, shortName, unsupported } from './cursor.ts';
import type { CsvFormat } from './file-format.ts';
import { Scans } from './scans.ts';
import type { LabType } from './types.ts';

export interface Stage {
  /** The URL up to the bucket's root, with its slash. */
  root: string;
  prefix: string;
  format: CsvFormat;
  /** An external table is tied to this, and not to the stage's name. */
  id: symbol;
}

export interface ExternalTable {
  kind: 'external table';
  /** Each column's expression, as DuckDB SQL over a record. */
  columns: { name: string; sql: string; isPartition: boolean }[];
  stage: Stage;
  pattern: RegExp | undefined;
  format: CsvFormat;
  autoRefresh: boolean;
  registered: Set<StoredObject>;
}

export interface NativeTable {
  kind: 'table';
  /** Its name in the sandbox, quoted. */
  stored: string;
  columns: { name: string; type: LabType }[];
  loaded: Set<StoredObject>;
}

export type Relation = ExternalTable | NativeTable | { kind: 'view'; query: Token[]; width: number };

/** A statement's answer, all of it as text. */
export interface Answer {
  columns: string[];
  rows: (string | null)[][];
  /** If there are more than `rows`. */
  rowCount?: number;
}

export const status = (text: string): Answer => ({ columns: ['status'], rows: [[text]] });

/** The simulated account: what the script has created so far. */
export class Warehouse {
  readonly stages = new Map<string, Stage>();
  readonly formats = new Map<string, CsvFormat>();
  readonly relations = new Map<string, Relation>();
  readonly scans: Scans;
  /** On the statement in hand. */
  readonly notes = new Set<string>();
  #lastName = 0;

  constructor(
    readonly sandbox: Sandbox,
    readonly bucket: Bucket,
  ) {
    this.scans = new Scans(sandbox);
  }

  /** For a table or view in the sandbox. */
  freshName(): string {
    return `lab ${++this.#lastName}`;
  }

  relation<Kind extends Relation['kind']>(name: string, kind?: Kind): Extract<Relation, { kind: Kind }> {
    const found = this.relations.get(name);
    if (!found)
      throw new Refusal(`The ${kind ?? 'table'} ${shortName(name)} does not exist. Create it first.`);
    if (kind && found.kind !== kind) {
      const why = found.kind === 'external table' ? ', whose rows cannot be changed' : '';
      throw new Refusal(
        `This statement is for ${kind}s, but ${shortName(name)} is ${found.kind === 'external table' ? 'an' : 'a'} ${found.kind}${why}.`,
      );
    }
    return found as Extract<Relation, { kind: Kind }>;
  }

  /** Takes `@stage/path`, quoted or not, and gives the stage with that path added to its prefix. */
  location(cursor: Cursor | undefined): Stage {
    const text = cursor?.take('a stage, such as @my_stage', 'stage', 'string').value ?? '';
    const [, name, path = ''] = /^@((?:"[^"]*"|[^/])+)\/?(.*)$/s.exec(text) ?? [];
    if (!name)
      throw new Refusal(
        'A location names a stage, as in @my_stage/folder/. Create a stage for the URL first.',
      );
    if (/[~%]/.test(name)) throw unsupported('user and table stages');
    const key = new Cursor(tokensOf(name)).name();
    const stage = this.stages.get(key);
    if (!stage) throw new Refusal(`The stage ${shortName(key)} does not exist. Create it first.`);
    const joint = stage.prefix && path && !stage.prefix.endsWith('/') ? '/' : '';
    return { ...stage, prefix: stage.prefix + joint + path };
  }

  requireStageOf({ stage }: ExternalTable): void {
    if ([...this.stages.values()].some(({ id }) => id === stage.id)) return;
    throw new Refusal(
      "The external table's stage was dropped or replaced, which breaks the link between them. Create the table again.",
    );
  }

  filesAt({ root, prefix }: Stage, pattern?: RegExp): StoredObject[] {
    const files = this.bucket.list(prefix, pattern);
    if (files.length > 0) return files;
    const [unmatched] = this.bucket.list(prefix);
    const why = unmatched
      ? `matches the pattern, which must fit a whole path such as ${unmatched.path}`
      : 'exists yet';
    this.notes.add(`No file under ${root}${prefix} ${why}.`);
    return files;
  }
}
