import { messageOf, Refusal } from '../../shared/errors.ts';

/** For the `catch` of a write to a file that the user named. */
export const unwritable =
  (path: string) =>
  (error: unknown): never => {
    throw new Refusal(`${path} cannot be written (${messageOf(error).split(',')[0]}). Choose another place.`);
  };
