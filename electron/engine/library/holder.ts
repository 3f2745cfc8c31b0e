// The process that holds a library serves its contract to later ones, on a socket that only the user can open.

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import type { ClientLink } from '@orpc/client';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { Refusal } from '../../../shared/errors.ts';
import { makeTemporaryFolder } from '../temporary-folder.ts';

const Address = z.object({ socket: z.string(), token: z.string(), contract: z.string(), pid: z.number() });

const randomName = () => randomBytes(24).toString('hex');

export interface Holder {
  close(): void;
}

/** `addressFile` lies in the library, so its token is as private as the library is. */
export async function serveAsHolder(
  addressFile: string,
  contract: string,
  serve: (socket: WebSocket) => void,
): Promise<Holder> {
  const isWindows = process.platform === 'win32';
  // Not in the library, whose path may be longer than a socket's can be.
  const socket = isWindows
    ? `\\\\.\\pipe\\runback-${randomName()}`
    : join(makeTemporaryFolder('socket'), 'holder');
  const token = randomName();
  const connections = new Set<Socket>();
  const server = createServer()
    .on('connection', (connection) =>
      connections.add(connection.on('close', () => connections.delete(connection))),
    )
    .on('upgrade', async (request, stream, head) => {
      if (request.url !== `/${token}`) return stream.destroy();
      const { WebSocketServer } = await import('ws');
      new WebSocketServer({ noServer: true }).handleUpgrade(request, stream, head, (client) =>
        serve(client.on('error', () => {})),
      );
    });
  await once(server.listen(socket), 'listening');
  writeFileSync(addressFile, JSON.stringify({ socket, token, contract, pid: process.pid }), { mode: 0o600 });
  return {
    close() {
      rmSync(addressFile, { force: true });
      server.close();
      for (const connection of connections) connection.destroy();
      if (!isWindows) rmSync(dirname(socket), { recursive: true, force: true });
    },
  };
}

export interface HolderLink {
  link: ClientLink<Record<never, never>>;
  isLost(): boolean;
  close(): void;
}

/** Null while the holder is starting or leaving. */
export async function connectToHolder(addressFile: string, contract: string): Promise<HolderLink | null> {
  const [{ WebSocket }, { RPCLink }] = await Promise.all([import('ws'), import('@orpc/client/websocket')]);
  let address: z.infer<typeof Address>;
  let websocket: WebSocket;
  try {
    address = Address.parse(JSON.parse(readFileSync(addressFile, 'utf8')));
    const { socket, token } = address;
    websocket = new WebSocket(`ws://holder/${token}`, {
      createConnection: () => connect(socket),
      maxPayload: 0,
      // A holder that was suspended accepts the connection and says nothing.
      handshakeTimeout: 5000,
    });
    await once(
      websocket.on('error', () => {}),
      'open',
    );
  } catch {
    return null;
  }
  if (address.contract !== contract) {
    websocket.terminate();
    throw new Refusal(
      `Another version of Runback (process ${address.pid}) has this library open. Close it and try again.`,
    );
  }
  return {
    link: new RPCLink({ websocket: websocket as unknown as globalThis.WebSocket }),
    isLost: () => websocket.readyState !== WebSocket.OPEN,
    close: () => websocket.terminate(),
  };
}
