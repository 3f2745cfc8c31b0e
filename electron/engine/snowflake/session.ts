import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectionOptions } from 'snowflake-sdk';
import type { SessionFacts } from '../../../shared/contract/snowflake.ts';
import { Refusal } from '../../../shared/errors.ts';
import { identifier, WHO_AM_I } from '../../../shared/snowflake-sql.ts';
import type { EngineContext } from '../procedure.ts';
import type { ScratchClient } from '../scratch/process.ts';
import { type Scratch, scratchFor } from '../scratch/scratch.ts';
import { Turns } from '../streams.ts';
import type { DriverFault, Outcome, Row } from './driver.ts';
import { Fault, type FaultKind, signInFault, statementFault } from './faults.ts';
import { type Login, secretsOf } from './login.ts';
import { PullFolders } from './pull-folders.ts';

/** A connection counts as dropped only after the driver has itself retried for the whole timeout. */
const ATTEMPTS: Partial<Record<FaultKind, number>> = { transfer: 3, dropped: 2 };
const PAUSE_MS = 250;

export interface Asking {
  signal?: AbortSignal | undefined;
  /** The privilege that the statement needs, as in `USAGE ON DBT PROJECT x`. */
  needs?: string;
  into?: string;
}

interface SignedIn {
  options: ConnectionOptions;
  tokens: string;
  timeoutSeconds: number;
  facts: SessionFacts;
  answers: Map<string, Promise<unknown>>;
}

export const textOf = (value: Row[string] | undefined): string | null =>
  value === undefined || value === null || value === '' ? null : String(value);

/**
 * The engine's one session with Snowflake. It keeps the session's tokens and no password, so the driver's
 * process can be killed at any time and its successor carries on without another sign-on.
 */
export class Session {
  readonly folders = new PullFolders();
  readonly #scratch: Scratch;
  readonly #retries = new Turns();
  /** Why each process was killed, which is then the fault of all that it was doing. */
  readonly #killedFor = new WeakMap<ScratchClient, DriverFault>();
  #signedIn: SignedIn | undefined;

  constructor(scratch: Scratch) {
    this.#scratch = scratch;
  }

  get facts(): SessionFacts | null {
    return this.#signedIn?.facts ?? null;
  }

  async signIn(
    login: Login,
    timeoutSeconds: number,
    onSignOnUrl: (url: string) => void,
    signal: AbortSignal,
  ): Promise<SessionFacts> {
    const { options, credentials } = login;
    await this.signOut();
    const outcome = await this.#call(async ({ snowflake }) => {
      for await (const event of await snowflake.signIn({
        options: { ...options, ...credentials },
        timeoutSeconds,
      })) {
        if (!('signOnUrl' in event)) return event;
        onSignOnUrl(event.signOnUrl);
      }
      throw new Error('No outcome');
    }, signal);
    if ('fault' in outcome) {
      await this.#scratch.stop();
      throw signInFault(outcome.fault, options.host ?? `account ${options.account}`, secretsOf(login));
    }
    const facts: SessionFacts = {
      account: options.account ?? '',
      user: null,
      role: null,
      warehouse: null,
      notice: null,
    };
    this.#signedIn = { options, tokens: outcome.tokens, timeoutSeconds, facts, answers: new Map() };
    const [me] = await this.ask(WHO_AM_I, { signal }).catch((error) => {
      this.#signedIn = undefined;
      throw error;
    });
    return Object.assign(facts, {
      user: textOf(me?.user),
      role: textOf(me?.role),
      warehouse: textOf(me?.warehouse),
    });
  }

  async signOut(): Promise<void> {
    if (!this.#signedIn) return;
    const { options, tokens } = this.#signedIn;
    this.#signedIn = undefined;
    // Snowflake ends an abandoned session by itself.
    await this.#scratch.run(({ snowflake }) => snowflake.signOut({ options, tokens })).catch(() => {});
    await this.#scratch.stop();
  }

  ask(sql: string, asking: Asking): Promise<Row[]> {
    return this.retrying(() => this.askOnce(sql, asking), asking.signal);
  }

  /** Tries again after a fault that may pass. Downloads do so in turn, since one can crash all beside it. */
  async retrying<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    let next = work;
    for (let attempt = 1; ; attempt++) {
      try {
        return await next();
      } catch (error) {
        if (!(error instanceof Fault) || attempt >= (ATTEMPTS[error.kind] ?? 1)) throw error;
        next = error.kind === 'transfer' ? () => this.#retries.take(work) : work;
        await sleep(PAUSE_MS * attempt, undefined, { signal });
      }
    }
  }

  async askOnce(sql: string, { signal, needs = 'the privilege', into }: Asking): Promise<Row[]> {
    const session = this.#current();
    const { options, tokens, timeoutSeconds, facts } = session;
    const outcome = await this.#call(
      ({ snowflake }) => snowflake.execute({ options, tokens, sql, timeoutSeconds, into }),
      signal,
    );
    if ('rows' in outcome) {
      session.tokens = outcome.tokens;
      return outcome.rows;
    }
    const fault = statementFault(outcome.fault, `GRANT ${needs} TO ROLE ${identifier(facts.role ?? 'ROLE')}`);
    if (fault.kind === 'signed-out' && this.#signedIn === session) {
      this.#signedIn = undefined;
      await this.#scratch.stop();
    }
    throw fault;
  }

  /** The window asks again whenever the library changes, and each question would wake a warehouse. */
  remember<Answer>(key: string, find: () => Promise<Answer>): Promise<Answer> {
    const { answers } = this.#current();
    if (!answers.has(key)) answers.set(key, find());
    return answers.get(key) as Promise<Answer>;
  }

  recall<Answer>(key: string): Promise<Answer> | undefined {
    return this.#current().answers.get(key) as Promise<Answer> | undefined;
  }

  keep(key: string, answer: unknown): void {
    this.#current().answers.set(key, Promise.resolve(answer));
  }

  forgetAnswers(): void {
    this.#signedIn?.answers.clear();
  }

  async close(): Promise<void> {
    this.#signedIn = undefined;
    // The driver goes first, or it might write there again.
    await this.#scratch.close();
    this.folders.removeAll();
  }

  #current(): SignedIn {
    if (!this.#signedIn) throw new Refusal('Runback is not connected to Snowflake. Connect first.');
    return this.#signedIn;
  }

  /** Outside the process's queue, so that downloads overlap. Cancelling one kills the rest, which retry. */
  async #call(work: (client: ScratchClient) => Promise<Outcome>, signal?: AbortSignal): Promise<Outcome> {
    signal?.throwIfAborted();
    const { client } = await this.#scratch.run(async (client) => ({ client }));
    signal?.throwIfAborted();
    const kill = () => void this.#scratch.stop();
    signal?.addEventListener('abort', kill);
    try {
      const outcome = await work(client);
      // Nothing else stops the driver's own retries.
      if (
        'fault' in outcome &&
        /^(silent|crashed)$/.test(outcome.fault.code) &&
        !this.#killedFor.has(client)
      ) {
        this.#killedFor.set(client, outcome.fault);
        await this.#scratch.stop();
      }
      return outcome;
    } catch {
      signal?.throwIfAborted();
      return {
        fault: this.#killedFor.get(client) ?? { code: 'crashed', message: "the driver's process ended" },
      };
    } finally {
      signal?.removeEventListener('abort', kill);
    }
  }
}

export const sessionOf = (context: EngineContext): Session =>
  context.service('snowflake', () => new Session(scratchFor(context, 'snowflake')));
