import type { CheckSettings, Finding } from '../../../../shared/contract/table-check.ts';
import { counted } from '../../../../shared/words.ts';
import type { Sandbox } from '../../scratch/sandbox.ts';
import type { Roles } from './columns.ts';
import { SYMPTOMS, type SymptomId } from './symptoms.ts';
import { type FindingId, VERDICTS } from './verdicts.ts';

/** A table under examination, with its history built. */
export interface Examination {
  sandbox: Sandbox;
  roles: Roles;
  settings: CheckSettings;
}

const MOST_SYMPTOMS = 6;

/** `query` gives the detail, key and place of each row that shows the symptom. */
export const record = (sandbox: Sandbox, finding: FindingId, symptom: SymptomId, query: string) =>
  sandbox.run(`INSERT INTO evidence SELECT '${finding}', '${symptom}', * FROM (${query})`);

export async function readFindings(sandbox: Sandbox): Promise<Finding[]> {
  const counts = await sandbox.rows<{
    finding: string;
    symptom: SymptomId | null;
    detail: string;
    keys: number;
  }>(
    `SELECT finding, symptom, detail, count(DISTINCT key)::INT AS keys FROM evidence
     GROUP BY GROUPING SETS ((finding), (finding, symptom, detail)) ORDER BY keys DESC, detail`,
  );
  return Object.entries(VERDICTS).flatMap(([id, verdict]) => {
    const own = counts.filter(({ finding }) => finding === id);
    const total = own.find(({ symptom }) => symptom === null);
    if (!total) return [];
    const symptoms = Object.entries(SYMPTOMS).flatMap(([symptomId, { phrase }]) =>
      own
        .filter(({ symptom }) => symptom === symptomId)
        .map(({ keys, detail }) => `${counted(keys, 'key')} with ${phrase(detail)}`),
    );
    const more = symptoms.splice(MOST_SYMPTOMS).length;
    if (more > 0) symptoms.push(`and ${more} more of the kind`);
    return { id, ...verdict, symptoms, keyCount: total.keys };
  });
}
