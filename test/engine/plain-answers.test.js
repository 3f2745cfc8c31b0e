import { MessageChannel } from 'node:worker_threads';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { os } from '@orpc/server';
import { RPCHandler } from '@orpc/server/message-port';
import { expect, onTestFinished, test } from 'vitest';
import { sendPlainly } from '../../electron/engine/plain-answers.ts';

function sent(answer) {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  new RPCHandler({ ask: os.handler(() => answer) }, { clientInterceptors: [sendPlainly] }).upgrade(port1);
  return createORPCClient(new RPCLink({ port: port2 })).ask();
}

test.each([
  [{ rows: [{ name: 'a', figures: [1.5, null], toJSON: 'a column' }], total: 1 }],
  [null],
  [undefined],
  [{ rows: [[2n ** 63n]] }],
  [{ rows: [[Number.NaN]] }],
  [[1, undefined]],
  [{ at: new Date(0), seen: new Set(['a']) }],
])('%o arrives as it was', async (answer) => {
  expect(await sent(answer)).toStrictEqual(answer);
});

test('a stream still streams', async () => {
  async function* counting() {
    yield* [{ done: 1 }, { done: 2 }];
  }
  const events = [];
  for await (const event of await sent(counting())) events.push(event);
  expect(events).toEqual([{ done: 1 }, { done: 2 }]);
});
