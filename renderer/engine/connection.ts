import type { ClientLink } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import type { DesktopBridge, DesktopEvent, PortMessage } from '../../shared/desktop.ts';
import { createStore } from '../ui/store.ts';

declare global {
  interface Window {
    runbackDesktop?: DesktopBridge;
  }
}

type Link = ClientLink<Record<never, never>>;

/** Undefined in a browser. */
export const desktop = window.runbackDesktop;

/** `restarted`: the desktop app's engine died and was replaced. `gone`: `runback web` has stopped. */
export const connection = createStore<'fine' | 'restarted' | 'gone'>('fine');

/** Events wait here until the frame has handled them. */
export const desktopEvents = createStore<DesktopEvent[]>([]);

let current: Promise<Link>;

if (desktop) {
  current = new Promise((resolve) => {
    window.addEventListener('message', ({ source, data, ports: [port] }: MessageEvent<PortMessage>) => {
      if (source !== window || data?.type !== 'runback-port' || !port) return;
      const link = new PortLink({ port });
      port.start();
      resolve(link);
      current = Promise.resolve(link);
      if (data.restarted) connection.set('restarted');
    });
  });
  desktop.connect((event) => desktopEvents.set([...desktopEvents.get(), event]));
} else {
  const websocket = new WebSocket(`ws://${location.host}${location.pathname}engine`);
  websocket.addEventListener('close', () => connection.set('gone'));
  current = Promise.resolve(new SocketLink({ websocket }));
}

/** Leads to whichever engine is running now. */
export const link: Link = {
  call: async (path, input, options) => (await current).call(path, input, options),
};
