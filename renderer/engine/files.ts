// Getting files to and from the engine, alike in the desktop app and in a browser.

import type { PickOptions } from '../../shared/desktop.ts';
import { holdsCredentials, isForeign } from '../../shared/unwanted-files.ts';
import { desktop } from './connection.ts';

/** Paths that the engine can read. */
export interface GivenFiles {
  paths: string[];
  /** Set if the paths are copies that a browser uploaded. */
  uploadFolder?: string;
}

interface NamedFile {
  /** With its folders, if a folder was given. */
  name: string;
  file: File;
}

async function upload(files: NamedFile[]): Promise<GivenFiles> {
  const batch = crypto.randomUUID();
  const wanted = files.filter(
    ({ name }) => !name.includes('/') || !(holdsCredentials(name) || isForeign(name)),
  );
  let uploadFolder = '';
  for (const { name, file } of wanted) {
    const response = await fetch(`upload?${new URLSearchParams({ batch, name })}`, {
      method: 'PUT',
      body: file,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${name} could not be handed to Runback: ${text}`);
    uploadFolder = text;
  }
  const given = new Set(wanted.map(({ name }) => name.split('/')[0]));
  return { paths: [...given].map((name) => `${uploadFolder}/${name}`), uploadFolder };
}

async function filesBelow(entry: FileSystemEntry): Promise<NamedFile[]> {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    return [
      {
        name,
        file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      },
    ];
  }
  if (isForeign(name)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: NamedFile[][] = [];
  // A reader gives a hundred entries at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(filesBelow))));
  }
}

/** Call it during the drop event; afterwards the transfer is empty. */
export async function droppedFiles(transfer: DataTransfer): Promise<GivenFiles> {
  const bridge = desktop;
  if (bridge) return { paths: [...transfer.files].map((file) => bridge.pathOf(file)).filter(Boolean) };
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const found = items.map(({ entry, file }) =>
    entry?.isDirectory ? filesBelow(entry) : file ? [{ name: file.name, file }] : [],
  );
  return upload((await Promise.all(found)).flat());
}

/** Shows the Open dialog. There are no paths if the user cancels. */
export async function pickFiles(options: PickOptions): Promise<GivenFiles> {
  if (desktop) return { paths: await desktop.pick(options) };
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: options.folder ?? false,
    accept: options.extensions?.map((extension) => `.${extension}`).join(',') ?? '',
  });
  await new Promise((resolve) => {
    input.onchange = input.oncancel = resolve;
    input.click();
  });
  return upload(
    [...(input.files ?? [])].map((file) => ({ name: file.webkitRelativePath || file.name, file })),
  );
}

/** A piece of a file from the engine. A blob, unlike bytes, can leave the page's memory. */
export function blobOf(base64: string): Blob {
  const text = atob(base64);
  return new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]);
}

/** The desktop app asks where; a browser downloads it. */
export function saveFile(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
