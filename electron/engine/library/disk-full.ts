import { messageOf } from '../../../shared/errors.ts';

/** Node and DuckDB each have their own words for it. */
export const isDiskFull = (error: unknown): boolean =>
  /ENOSPC|EDQUOT|EFBIG|No space left|not enough space|quota exceeded|File too large/i.test(messageOf(error));
