import { ORPCError } from '@orpc/client';

/** Input that Runback will not take. Its message names the file, the cause and the remedy. */
export class Refusal extends ORPCError<'REFUSED', undefined> {
  constructor(message: string) {
    super('REFUSED', { status: 400, message });
  }
}

/** Unlike `instanceof`, this still holds after the error has crossed a transport. */
export const isRefusal = (error: unknown): error is Refusal =>
  error instanceof ORPCError && error.code === 'REFUSED';

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
