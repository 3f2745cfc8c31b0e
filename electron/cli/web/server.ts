import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sirv from 'sirv';
import { WebSocketServer } from 'ws';
import { contentPolicy } from '../../../shared/content-policy.ts';
import { messageOf, Refusal } from '../../../shared/errors.ts';
import type { Engine } from '../../engine/engine.ts';
import { Uploads } from './uploads.ts';

export interface WebServer {
  /** With the token that every request needs. */
  address: string;
  closed: Promise<unknown>;
  close(): void;
}

/** Any port, since an SSH tunnel may use another; a name that DNS could point here is what must be refused. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** The request's path below the token, or null if it is not from Runback's own page. */
function admit({ headers: { host = '', origin }, url = '' }: IncomingMessage, token: string): string | null {
  if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) return null;
  const [expected, given] = [Buffer.from(`/${token}/`), Buffer.from(url).subarray(0, token.length + 2)];
  return given.length === expected.length && timingSafeEqual(given, expected)
    ? url.slice(token.length + 1)
    : null;
}

function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(text);
}

export async function startWebServer(engine: Engine, port: number): Promise<WebServer> {
  const token = randomBytes(24).toString('base64url');
  // `dev` looks for a file on each request. Otherwise one that an upgrade has removed would end the process.
  const serveFile = sirv(join(engine.context.host.appFolder, 'dist/renderer'), { dev: true, etag: true });
  const sockets = new WebSocketServer({ noServer: true });
  // No time limit on a request, which may be the upload of a large archive.
  const server = createServer({ requestTimeout: 0 });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new Refusal(`Port ${port} cannot be used (${messageOf(error)}). Choose another with --port.`);
  });
  const uploads = new Uploads();

  server.on('request', (request, response) => {
    const path = admit(request, token);
    if (path === null) return reply(response, 403, 'Open the whole address that `runback web` printed.');
    response.setHeader('content-security-policy', contentPolicy(`'self' ws://${request.headers.host}`));
    response.setHeader('referrer-policy', 'same-origin');
    response.setHeader('x-content-type-options', 'nosniff');
    if (request.method === 'PUT' && path.startsWith('/upload?')) {
      const query = new URLSearchParams(path.slice('/upload?'.length));
      uploads.receive(query.get('batch') ?? '', query.get('name') ?? '', request).then(
        ({ folder }) => reply(response, 200, folder),
        (error) => reply(response, 400, messageOf(error)),
      );
    } else serveFile(Object.assign(request, { url: path }), response);
  });
  server.on('upgrade', (request, socket, head) => {
    if (admit(request, token) !== '/engine')
      socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    else
      sockets.handleUpgrade(request, socket, head, (client) =>
        engine.serveSocket(client.on('error', () => {})),
      );
  });

  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    closed: once(server, 'close'),
    close() {
      for (const client of sockets.clients) client.terminate();
      server.close();
      server.closeAllConnections();
      uploads.close();
    },
  };
}
