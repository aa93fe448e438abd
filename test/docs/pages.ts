import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../support/files.js';

export const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];

export const textOf = (page: string) => readFileSync(join(ROOT, page), 'utf8');

/** A page's fenced blocks, in order. */
export function blocksOf(page: string) {
  const text = textOf(page);
  return [...text.matchAll(/^```(\w*)(?: title=(\S+))?\n([^]*?)^```$/gm)].map((match) => ({
    place: `${page}:${text.slice(0, match.index).split('\n').length}`,
    language: match[1],
    title: match[2] as string | undefined,
    code: match[3],
  }));
}

/** The files that a page shows under a title. */
export const filesOf = (page: string): Record<string, string> =>
  Object.fromEntries(blocksOf(page).flatMap(({ title, code }) => (title ? [[title, code]] : [])));

/** The arguments of each of our commands in a block, without comments and redirections. */
export function commandsIn({ language, code }: { language: string; code: string }) {
  if (language !== 'sh') return [];
  return code
    .split(/\n| && /)
    .flatMap((line) => /^(?:npx )?cdk8s-knative (.*?)(?: +[#>|].*)?$/.exec(line)?.[1] ?? [])
    .map((line) => line.split(/ +/));
}

// These would reach for the internet. Their own tests run them against servers on loopback.
const NEEDS_INTERNET = ['lock', 'tools', 'mirror', 'bundle'];

/** Every command line that the manual shows, once. */
export const shownCommands = [
  ...new Set(
    PAGES.flatMap(blocksOf)
      .flatMap(commandsIn)
      .map((args) => args.join(' ')),
  ),
];
export const needsInternet = (line: string) => NEEDS_INTERNET.includes(line.split(' ')[0]);
