// Reads an export from Jira, ServiceNow, a code host or a spreadsheet.

import { stat } from 'node:fs/promises';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import type { Ticket } from '../../../../shared/audit/review.ts';
import { instantAt } from '../../../../shared/audit/time.ts';
import type { TicketColumns } from '../../../../shared/contract/audit.ts';
import { Refusal } from '../../../../shared/errors.ts';
import { looseName, OpenQuestion, questionOf, type TableAnswers } from '../../../../shared/table-files.ts';
import { counted } from '../../../../shared/words.ts';
import { OFFLINE_SETTINGS } from '../../duckdb/offline.ts';
import { quoteText } from '../../duckdb/quote.ts';
import { Masker } from '../../secrets/mask.ts';
import { HAS_ZONE, isoText } from '../../tables/spellings.ts';
import type { Stage } from '../../tables/stage.ts';
import { stageFile } from '../../tables/stage-file.ts';
import { identifyFiles } from '../../tables/table-file.ts';

const LARGEST_BYTES = 50 * 1024 ** 2;
const MOST_TICKETS = 100_000;

/** Headers by what they mean, the likeliest first. */
const HEADERS: Record<keyof TicketColumns, string> = {
  reference:
    'ticket ticket_id ticket_number ticket_no issue_key key number change_id change_request reference ref issue id',
  title: 'title summary short_description subject description',
  author:
    'author developer made_by changed_by implemented_by assignee assigned_to requested_by requester reporter opened_by created_by',
  approver: 'approver approvers approved_by reviewer reviewed_by',
  approvedAt:
    'approved_at approved_on approval_date approved_date date_approved approval_time approval_set approved',
};

/** Jira's own way to write a time, and its like. */
const JIRA_TIMES = [
  '%d/%b/%y %I:%M %p',
  '%d/%b/%y %H:%M',
  '%d/%b/%y',
  '%d-%b-%y',
  '%d/%b/%Y %I:%M %p',
  '%d/%b/%Y %H:%M',
];

/** Trackers record who decided and when, also where the answer was no. */
const REFUSED = 'rejected|declined|denied|not approved';

/** Such a ticket may have an approver and a date all the same. */
const UNSETTLED = [
  "cancell?ed|withdrawn|abandoned|won['’]?t (?:do|fix)|draft|tbd|(?:not (?:yet )?)?requested|(?:in|under) review",
  'pending|(?:pending|awaiting|waiting for|needs) (?:cab )?(?:approval|review|authori[sz]ation)|approval (?:pending|requested)',
].join('|');

const STANDING_COLUMN = /status|state|stage|approv|authori[sz]|decision|resolution|outcome/i;

const NOBODY = /^(?:-+|n\/?a|none|nobody|null|unassigned|unknown)$/i;

export interface TicketRow {
  ticket: Omit<Ticket, 'source'>;
  /** All of its cells. */
  text: string;
}

function likelyColumns(header: string[]): TicketColumns {
  const bare = header.map((name) =>
    looseName(name.replace(/^custom field \((.*)\)$/i, '$1').replace(/[#.:]/g, '')),
  );
  const find = (names: string) =>
    header[
      names
        .split(' ')
        .map((name) => bare.indexOf(name))
        .find((at) => at >= 0) ?? -1
    ] ?? null;
  return Object.fromEntries(
    Object.entries(HEADERS).map(([role, names]) => [role, find(names)]),
  ) as TicketColumns;
}

async function rowsOf(connection: DuckDBConnection, stage: Stage, columns: TicketColumns) {
  const named = (name: string | null) =>
    stage.columns.flatMap((column) =>
      column.name === name ? `nullif(trim(${column.sql}::varchar), '')` : [],
    );
  const cell = (name: string | null) => named(name)[0] ?? 'null::varchar';
  // Jira repeats a column for each of its values.
  const people = (name: string | null) => `nullif(concat_ws('; ', ${['null', ...named(name)]}), '')`;
  const cells = stage.columns.map(({ sql }) => `${sql}::varchar`);
  const standing = cells.filter((_, at) => STANDING_COLUMN.test(stage.columns[at]?.name ?? ''));
  const time = (order: TableAnswers['dateOrder']) =>
    `strftime(coalesce(try_strptime(written, [${JIRA_TIMES.map(quoteText)}]), case when regexp_matches(written, '\\d{4}')
      then try_cast(${isoText('written', order)} as timestamptz) at time zone 'UTC' end), '%Y-%m-%dT%H:%M:%S')`;
  const reader = await connection.runAndReadAll(
    `select *, ${time('day-first')} as day_first, ${time('month-first')} as month_first,
      regexp_matches(written, ${quoteText(HAS_ZONE)}) as has_zone
    from (select ${cell(columns.reference)} as reference, ${cell(columns.title)} as title, ${people(columns.author)} as author,
      ${people(columns.approver)} as approver, ${cell(columns.approvedAt)} as written,
      concat_ws(' ', ${cells}) as text,
      list_bool_or([regexp_full_match(trim(cell), ${quoteText(REFUSED)}, 'i') for cell in [${cells}]]) as is_rejected,
      [trim(cell) for cell in [${standing}]::varchar[] if regexp_full_match(trim(cell), ${quoteText(UNSETTLED)}, 'i')][-1] as unsettled
      from ${stage.relation})
    where reference is not null`,
  );
  type Texts = Record<
    'title' | 'author' | 'approver' | 'written' | 'day_first' | 'month_first' | 'unsettled',
    string | null
  >;
  return reader.getRowObjectsJS() as unknown as (Texts & {
    reference: string;
    text: string;
    has_zone: boolean;
    is_rejected: boolean;
  })[];
}

interface Reading extends Pick<TableAnswers, 'dateOrder'> {
  columns?: TicketColumns | undefined;
  /** For times that name no zone. */
  timeZone: string;
}

async function read(
  connection: DuckDBConnection,
  path: string,
  { columns: chosen, dateOrder, timeZone }: Reading,
) {
  const [file, ...others] = await identifyFiles([path]);
  if (!file || others.length > 0) throw new Refusal(`${path} is a folder. Choose the exported file.`);
  if ((await stat(path)).size > LARGEST_BYTES)
    throw new Refusal(`${file.name} is larger than 50 MB. Export only the period's tickets.`);
  const stage = await stageFile(connection, 'tickets', file, {}).catch((error) => {
    throw questionOf(error)
      ? new Refusal(`${file.name} has no header row. Export it with its column names.`)
      : error;
  });
  if (!stage) throw new Refusal(`${file.name} is empty. Export the tickets again.`);
  const header = [...new Set(stage.columns.map(({ name }) => name))];
  const columns = chosen ?? likelyColumns(header);
  const rows = await rowsOf(connection, stage, columns);
  if (rows.length > MOST_TICKETS)
    throw new Refusal(`${file.name} has more than 100,000 tickets. Export only the period's.`);

  const dated = rows.filter(({ written }) => written !== null);
  const fitting = (['day-first', 'month-first'] as const).filter((order) =>
    dated.every((row) =>
      order === 'day-first' ? row.day_first || !row.month_first : row.month_first || !row.day_first,
    ),
  );
  if (fitting.length === 0)
    throw new Refusal(
      `${file.name} has the day first in some dates and the month in others. Write them all as 2026-01-31.`,
    );
  const unclear = dated.find((row) => row.day_first !== row.month_first);
  if (!dateOrder && fitting.length === 2 && unclear)
    throw new OpenQuestion({
      asks: 'dateOrder',
      file: file.name,
      column: columns.approvedAt ?? '',
      value: unclear.written ?? '',
    });

  const wallOf = (row: (typeof rows)[number]) =>
    (dateOrder ?? fitting[0]) === 'month-first' ? row.month_first : row.day_first;
  const unread = dated.filter((row) => !wallOf(row));
  const unreadDate = unread[0]
    ? `"${unread[0].written}" in column ${columns.approvedAt} is not a date, so ${counted(unread.length, 'ticket')} will have no time of approval. Write it as 2026-01-31 14:00, or choose another column.`
    : null;
  const masker = new Masker();
  const tickets = rows.map((row): TicketRow => {
    const wall = wallOf(row);
    const [day = null, clock = ''] = wall?.split('T') ?? [];
    // Spreadsheets and databases write a bare day as its midnight.
    const hasTime = row.written?.includes(':') && (row.has_zone || clock !== '00:00:00');
    const instant = () =>
      row.has_zone ? new Date(`${wall}Z`).toISOString() : instantAt(day ?? '', clock, timeZone);
    const shown = (cell: string | null) => cell && masker.text(cell).slice(0, 500);
    const person = (cell: string | null) => (NOBODY.test(cell ?? '') ? null : shown(cell));
    return {
      text: row.text,
      ticket: {
        reference: row.reference.slice(0, 500),
        title: shown(row.title),
        author: person(row.author),
        approver: person(row.approver),
        approvedAt: wall && hasTime ? instant() : day,
        ...(row.is_rejected && { isRejected: true }),
        ...(row.unsettled && { unsettled: row.unsettled }),
      },
    };
  });
  return { name: file.name, header, columns, tickets, unreadDate };
}

export async function readTickets(path: string, reading: Reading) {
  const instance = await DuckDBInstance.create(':memory:', {
    ...OFFLINE_SETTINGS,
    memory_limit: '1GB',
    temp_directory: '',
  });
  const connection = await instance.connect();
  try {
    await connection.run("set TimeZone = 'UTC'");
    return await read(connection, path, reading);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
