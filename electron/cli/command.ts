import type { Command } from 'commander';
import type { EngineClient } from '../../shared/contract/index.ts';
import type { Engine } from '../engine/engine.ts';
import type { Host } from '../engine/host.ts';

export const EXIT = { fine: 0, found: 1, refused: 2 } as const;

export interface Cli {
  host: Host;
  /** Runs `work` with an engine on the library that the command's options name. */
  withEngine(command: Command, work: (client: EngineClient, engine: Engine) => Promise<void>): Promise<void>;
}

export type AddCommand = (program: Command, cli: Cli) => void;
