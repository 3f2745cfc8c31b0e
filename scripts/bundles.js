import { hash } from 'node:crypto';
import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '..');

/** A sandboxed preload script cannot be a module, and the others start sooner as plain scripts. */
const scriptEntries = {
  cli: 'electron/cli/main.ts',
  program: 'electron/cli/program.ts',
  reader: 'electron/engine/indexing/reader-thread.ts',
  preload: 'electron/preload/preload.ts',
};

/** The engine needs most of its code at every start, and one file loads sooner than eighty chunks. */
const wholeEntries = { 'desktop-engine': 'electron/main/workers/engine.ts' };

const splitEntries = {
  scratch: 'electron/cli/workers/scratch.ts',
  main: 'electron/main/main.ts',
  'desktop-scratch': 'electron/main/workers/scratch.ts',
};

/** @type {import('esbuild').Plugin} Vite's `?raw` imports, so that bundles and unit tests read SQL files alike. */
const rawImports = {
  name: 'raw',
  setup(build) {
    build.onResolve({ filter: /\?raw$/ }, ({ path, importer }) => ({
      path: join(dirname(importer), path.replace('?raw', '')),
    }));
    build.onLoad({ filter: /\.sql$/ }, ({ path }) => ({ contents: readFileSync(path), loader: 'text' }));
  },
};

/** @type {import('esbuild').Plugin} Bundled, a CommonJS package gives `import()` no names; this lists DuckDB's. */
const duckdbNames = {
  name: 'duckdb-names',
  setup(build) {
    build.onResolve({ filter: /^@duckdb\/node-api$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path, namespace: 'names' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'names' }, ({ path }) => ({
      contents: `export { ${Object.keys(createRequire(import.meta.url)(path))} } from '${path}';`,
      resolveDir: root,
    }));
  },
};

async function buildNode() {
  const { build } = await import('esbuild');
  const { dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  /** @type {import('esbuild').BuildOptions} */
  const common = {
    absWorkingDir: root,
    bundle: true,
    platform: 'node',
    target: 'node20.18',
    // Less to parse at each start; names stay, for stack traces.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    // Run-time dependencies carry native code or WASM; everything else is bundled for a fast start.
    external: ['electron', 'bufferutil', 'utf-8-validate', ...Object.keys(dependencies)],
    plugins: [rawImports, duckdbNames],
  };
  /** @type {import('esbuild').BuildOptions} */
  const modules = {
    ...common,
    outdir: 'dist',
    format: 'esm',
    outExtension: { '.js': '.mjs' },
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  };
  rmSync(join(root, 'dist/chunks'), { recursive: true, force: true });
  await build({ ...modules, entryPoints: wholeEntries });
  await build({ ...modules, entryPoints: splitEntries, splitting: true, chunkNames: 'chunks/[name]-[hash]' });
  await build({
    ...common,
    entryPoints: scriptEntries,
    outdir: 'dist',
    format: 'cjs',
    // Code from V8's cache cannot use import().
    supported: { 'dynamic-import': false },
  });

  writeFileSync(join(root, 'dist/package.json'), JSON.stringify({ type: 'commonjs' }));
  copyFileSync(join(root, 'electron/resources/icon.png'), join(root, 'dist/icon.png'));

  const shapesIndex = ['archive', 'artifacts', 'indexing', 'logs', 'secrets', 'stages/exports'].map(
    (name) => `electron/engine/${name}`,
  );
  const stamp = { index: hashOf(shapesIndex), contract: hashOf(['shared/contract']) };
  writeFileSync(join(root, 'dist/build.json'), JSON.stringify(stamp));
}

/** @param {string[]} folders */
function hashOf(folders) {
  const files = folders.flatMap(treeOf).filter((path) => /\.(ts|sql)$/.test(path));
  return hash(
    'sha256',
    files
      .sort()
      .map((path) => readFileSync(join(root, path), 'utf8'))
      .join('\0'),
  );
}

async function buildRenderer() {
  const { build } = await import('vite');
  // A test runner sets this to `test`, which would give React's development build.
  const { NODE_ENV } = process.env;
  process.env.NODE_ENV = 'production';
  await build({ root: join(root, 'renderer'), logLevel: 'warn' });
  if (NODE_ENV) process.env.NODE_ENV = NODE_ENV;
}

const parts = [
  { name: 'node', sources: ['electron', 'shared', 'scripts'], build: buildNode },
  { name: 'renderer', sources: ['renderer', 'shared'], build: buildRenderer },
];

/** @param {string} path */
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @param {string} folder */
const treeOf = (folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file));

export async function buildWhatIsStale({ force = false } = {}) {
  for (const { name, sources, build } of parts) {
    const stamp = `dist/.built-${name}`;
    const inputs = ['package.json', 'package-lock.json', ...sources, ...sources.flatMap(treeOf)];
    if (!force && inputs.every((input) => changedAt(input) < changedAt(stamp))) continue;
    rmSync(join(root, stamp), { force: true });
    await build();
    writeFileSync(join(root, stamp), '');
  }
}
