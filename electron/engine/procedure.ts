import { implement } from '@orpc/server';
import { contract } from '../../shared/contract/index.ts';
import { keepErrorText } from './faults.ts';
import type { Host } from './host.ts';
import type { LibrarySession } from './library/session.ts';

export interface EngineContext {
  host: Host;
  /** Procedures reach the library through the `withLibrary` middleware, not through this. */
  session: LibrarySession;
  /** Calls any procedure of this engine by its path. */
  call(path: readonly string[], input: unknown, signal?: AbortSignal): Promise<unknown>;
  /** Keeps a service, such as a scratch process, until the engine closes. `start` runs once per key. */
  service<Service extends { close(): unknown }>(key: string, start: () => Service): Service;
}

export const procedure = implement(contract).$context<EngineContext>().use(keepErrorText);
