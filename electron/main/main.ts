import { app, Menu } from 'electron';
import { startDesktop } from './desktop.ts';
import { launchOf, mayBeCommand } from './launch.ts';
import { declarePageProtocol } from './page-protocol.ts';

declarePageProtocol();
// Spares building Electron's own menu.
Menu.setApplicationMenu(null);
// Without a listener, closing the hidden window that prints a PDF would end a command.
app.on('window-all-closed', () => {});

const launch = launchOf(process.argv);
const packaged = mayBeCommand(launch) ? await import('../cli/packaged.ts') : undefined;
// Not awaited: Electron gets ready only once this module has ended.
if (packaged?.isCommand(launch)) packaged.runCommand(launch.args);
else startDesktop(launch);
