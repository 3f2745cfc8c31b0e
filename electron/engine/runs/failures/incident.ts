import type {
  Cause,
  Explanation,
  Incident,
  MarkedCode,
  Overview,
} from '../../../../shared/contract/failures.ts';
import type { Queries } from '../../duckdb/database.ts';
import type { Library } from '../../library/library.ts';
import { MASK } from '../../secrets/mask.ts';
import { maskedSettings, maskedSql } from '../../secrets/mask-values.ts';
import { causesOf, untracedSkips } from './causes.ts';
import { changesSince } from './changes.ts';
import { explain, faultOf, writtenNodes } from './explain.ts';
import { historyOf } from './history.ts';
import { gistOf } from './message.ts';
import { rerunOf } from './rerun.ts';
import type { Scene } from './scene.ts';
import { sharedMessage } from './shared-message.ts';

const CHANGES_PER_CAUSE = 12;

export async function overviewOf(db: Queries, scene: Scene, masked = false): Promise<Overview> {
  const [causes, rerun] = await Promise.all([causesOf(db, scene), rerunOf(db, scene, masked)]);
  return { causes, otherSkips: untracedSkips(scene).length, rerun };
}

/** A gist may end in the middle of a value, so it is taken anew from the masked message. */
function maskedCause(cause: Cause, message: string | null): Cause {
  return message ? { ...cause, gist: gistOf(sharedMessage(message, cause)) || null } : cause;
}

function maskedExplanation(plain: Explanation, adapter: string | null): Explanation {
  const mask = (code: MarkedCode, isJinja: boolean): MarkedCode => {
    if (code.text === null) return code;
    const text = /\.ya?ml$/.test(code.from)
      ? maskedSettings(code.text)
      : maskedSql(code.text, adapter, isJinja);
    return { ...code, text };
  };
  return {
    ...plain,
    cause: maskedCause(plain.cause, plain.message),
    message: plain.message && sharedMessage(plain.message, plain.cause),
    sent: mask(plain.sent, false),
    compiled: mask(plain.compiled, false),
    source: mask(plain.source, true),
  };
}

/** Explains the first cause of each of the first `most` errors. */
export async function incidentOf(
  library: Library,
  scene: Scene,
  masked: boolean,
  most: number,
): Promise<Incident> {
  const { db } = library;
  const { run } = scene;
  const [overview, written] = await Promise.all([overviewOf(db, scene, masked), writtenNodes(db, run.runId)]);
  const firsts = new Map<number, Cause>();
  for (const cause of overview.causes) if (!firsts.has(cause.group)) firsts.set(cause.group, cause);

  const explained: Incident['explained'] = [];
  for (const cause of [...firsts.values()].slice(0, most)) {
    const fault = faultOf(scene, cause.node);
    const [explanation, changes, history] = await Promise.all([
      explain(library, scene, fault),
      changesSince(library, scene, fault, { masked, most: CHANGES_PER_CAUSE }),
      historyOf(db, run, fault),
    ]);
    const plain = { ...explanation, cause };
    explained.push({ ...(masked ? maskedExplanation(plain, run.adapter) : plain), changes, history });
  }
  if (!masked) return { ...overview, run, masked, explained, written };
  // The command line holds the values of vars, and the error's message is among the causes.
  const error = run.error && { ...run.error, message: MASK };
  const bare = { ...run, commandLine: null, error, laterFailure: null };
  const causes = overview.causes.map((cause) => maskedCause(cause, faultOf(scene, cause.node).message));
  return { ...overview, causes, run: bare, masked, explained, written };
}
