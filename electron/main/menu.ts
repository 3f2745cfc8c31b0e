import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { MenuAction } from '../../shared/desktop.ts';

export function installMenu(act: (action: MenuAction) => void): void {
  const isMac = process.platform === 'darwin';
  const item = (action: MenuAction, label: string, accelerator?: string): MenuItemConstructorOptions => ({
    id: action,
    label,
    accelerator,
    click: () => act(action),
  });
  const template: MenuItemConstructorOptions[] = [
    {
      label: 'File',
      submenu: [
        item('open-files', 'Open…', 'CmdOrCtrl+O'),
        item('open-folder', 'Open Folder…', 'CmdOrCtrl+Shift+O'),
        { type: 'separator' },
        item('open-library', 'Open Another Library…'),
        { type: 'separator' },
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [
        item('back', 'Back', isMac ? 'Cmd+[' : 'Alt+Left'),
        item('forward', 'Forward', isMac ? 'Cmd+]' : 'Alt+Right'),
        { type: 'separator' },
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'togglefullscreen' },
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...template] : template));
}
