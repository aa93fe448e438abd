import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const ENTRIES = { index: 'api/library.js', installer: 'api/index.js' };

/**
 * Builds both entries as one CommonJS bundle, with a thin CommonJS file and ES module for each. However an app loads
 * them, each class then exists once, and `instanceof` holds. Returns the paths of the bundled files.
 */
export async function bundleLibrary(outdir: string): Promise<string[]> {
  const entries = Object.entries(ENTRIES);
  const bundle = resolve(outdir, 'bundle.cjs');
  const { metafile } = await build({
    // Behind a function, an entry's modules are run only when it is loaded.
    stdin: {
      contents: entries.map(([name, path]) => `exports.${name} = () => require('./${path}');`).join('\n'),
      resolveDir: process.cwd(),
    },
    outfile: bundle,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    // Jest runs `import()` only with a flag.
    supported: { 'dynamic-import': false },
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(canBeRequired),
    keepNames: true,
    metafile: true,
    logLevel: 'warning',
  });

  const loaders = createRequire(import.meta.url)(bundle) as Record<string, () => object>;
  for (const [name, path] of entries) {
    const names = Object.keys(loaders[name]?.() ?? {});
    const write = (extension: string, ...lines: string[]): void =>
      writeFileSync(join(outdir, name + extension), `${lines.join('\n')}\n`);
    write(
      '.cjs',
      `const entry = require('./bundle.cjs').${name}();`,
      "Object.defineProperty(exports, '__esModule', { value: true });",
      // Written out, since that is how Node and Jest find the names of a CommonJS module.
      ...names.map((each) => `exports.${each} = entry.${each};`),
    );
    write('.js', `export { ${names.join(', ')} } from './${name}.cjs';`);
    for (const extension of ['.d.cts', '.d.ts']) write(extension, `export * from './types/${path}';`);
  }
  return Object.keys(metafile.inputs);
}

/** Jest cannot `require` a package that is only an ES module, so such a one goes into the bundle. */
function canBeRequired(name: string): boolean {
  const text = readFileSync(join('node_modules', name, 'package.json'), 'utf8');
  const { type, exports = {} } = JSON.parse(text) as { type?: string; exports?: unknown };
  return type !== 'module' || JSON.stringify(exports).includes('"require"');
}
