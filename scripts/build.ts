import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { bundleCli } from './bundle-cli.js';
import { bundleLibrary } from './bundle-library.js';

rmSync('lib', { recursive: true, force: true });
const bundled = await bundleCli(process.cwd(), 'lib/bin');
if (!process.argv.includes('--cli-only')) {
  bundled.push(...(await bundleLibrary('lib')));
  execaSync('tsc', ['-p', 'tsconfig.build.json'], { preferLocal: true, stdio: 'inherit' });
  // The declarations describe the one CommonJS bundle, for both kinds of importer.
  writeFileSync('lib/types/package.json', '{ "type": "commonjs" }\n');
}
writeFileSync('lib/THIRD-PARTY-NOTICES.txt', licenceNotices(bundled));

/** The licence and notice of every package that has a file among `paths`. */
function licenceNotices(paths: readonly string[]): string {
  const folders = new Set(paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders].sort().map(noticeOf).join('\n\n');
}

function noticeOf(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)(\.\w+)?$/i.test(file));
  return [`==== ${name} ${version} (${license}) ====`, ...texts.map(read)].join('\n\n');
}
