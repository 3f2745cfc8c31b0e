import { ORPCError, os } from '@orpc/server';
import { messageOf } from '../../shared/errors.ts';

/** Node and DuckDB each have their own words for it. */
export const isDiskFull = (error: unknown): boolean =>
  /ENOSPC|EDQUOT|EFBIG|No space left|not enough space|quota exceeded|File too large/i.test(messageOf(error));

/** oRPC hides the text of unexpected errors, but here the caller is the machine's own user. */
export function withItsText(error: unknown): Error {
  if (error instanceof ORPCError) return error;
  const message = isDiskFull(error)
    ? `The disk is full. Free some space and try again. (${messageOf(error)})`
    : messageOf(error);
  return new ORPCError('INTERNAL_SERVER_ERROR', { message, cause: error });
}

export const keepErrorText = os.middleware(async ({ next }) => {
  try {
    return await next();
  } catch (error) {
    throw withItsText(error);
  }
});
