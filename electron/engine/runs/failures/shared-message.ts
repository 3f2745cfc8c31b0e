import type { Cause } from '../../../../shared/contract/failures.ts';
import { maskedMessage } from '../../secrets/mask-message.ts';
import { mayQuoteRow } from './kind.ts';
import { hasFoundRows, withoutDiagnostics } from './message.ts';

/** An error as it may leave the machine. Only a test's count and an error in the code are known to hold no number from a row. */
export const sharedMessage = (
  message: string,
  { kind, status, phase }: Pick<Cause, 'kind' | 'status' | 'phase'>,
): string =>
  maskedMessage(withoutDiagnostics(message), {
    keepsNumbers: kind.name === 'code' || hasFoundRows(status, message),
    isBeforeRows: phase === 'start' || phase === 'parse',
    mayQuoteRow: mayQuoteRow(kind),
  });
