import { posix } from 'node:path';
import { importsOf, parseSource, stateOf, type Import } from './source.js';

/** The folders within a folder. Each imports only those before it. */
const LAYERS: Readonly<Record<string, readonly string[]>> = {
  '.': 'imports releases core io config constructs synth installer api cli scripts bench'.split(' '),
  constructs: 'base serving networking tls eventing policy monitoring manifests knative apps'.split(' '),
  installer: 'kube engine knative addons adopt checks operations offline'.split(' '),
};

const PURE = /^(releases|core|constructs|config\/schema)\//;

/** Who may not import what, and why. */
const FORBIDDEN_FILES: readonly (readonly [RegExp, RegExp, string])[] = [
  [/^(?!bench\/)/, /^test\//, 'only tests and benchmarks import tests'],
  [
    PURE,
    /^(io\/|config\/(?!schema\/|types\.js))/,
    'pure code takes nothing of io/, and of config/ the schema',
  ],
  [/^installer\//, /^(constructs|synth)\//, 'the installer reads manifests, and never the model'],
  [/^cli\//, /^(installer|synth|constructs)\//, 'cli/ reaches these through api/'],
];
const FORBIDDEN_MODULES: typeof FORBIDDEN_FILES = [
  [/^(?!(io|scripts|bench)\/)/, /^execa$/, 'only io/ starts programs'],
  [/^/, /^child_process$/, 'execa starts every program'],
  [/^/, /^async_hooks$/, 'pass state as an argument'],
  [
    PURE,
    /^(undici|dns|fs|https?|http2|net|os|process|tls)(\/|$)/,
    'pure code has no file, process or network',
  ],
];

/** What breaks the layout of docs/architecture.md, given the text of each source file by its path. */
export function layoutProblems(files: Readonly<Record<string, string>>): string[] {
  const paths = Object.keys(files);
  const sources = Object.entries(files).map(([path, text]) => parseSource(path, text));
  const imports = sources.flatMap(importsOf);
  const problems = [
    ...paths.flatMap((path) => placeProblems(path, paths)),
    ...sources.flatMap((source) =>
      stateOf(source).map((name) => `${source.fileName}: ${name} is state in a module`),
    ),
    ...imports.flatMap((entry) => reasonsAgainst(entry).map((reason) => `${describe(entry)}: ${reason}`)),
    ...cycles(imports.filter(({ isLocal }) => isLocal)),
  ];
  return [...new Set(problems)];
}

function placeProblems(path: string, paths: readonly string[]): string[] {
  const twin = path.replace(/\.[jt]s$/, '/');
  const unknown = foldersAround(path).filter(
    (folder) => LAYERS[posix.dirname(folder)]?.includes(posix.basename(folder)) === false && folder !== '.',
  );
  return [
    ...(paths.some((other) => other.startsWith(twin)) ? [`${path} stands beside ${twin}`] : []),
    ...unknown.map((folder) => `${folder}/ has no place in the layout`),
  ];
}

function reasonsAgainst(entry: Import): string[] {
  const reasons = (entry.isLocal ? FORBIDDEN_FILES : FORBIDDEN_MODULES)
    .filter(([from, to]) => from.test(entry.from) && to.test(entry.to))
    .map(([, , reason]) => reason);
  if (!entry.isLocal) return reasons;
  const { parent, from, to } = edgeOf(entry);
  const rank = (folder: string): number => LAYERS[parent]?.indexOf(posix.basename(folder)) ?? -1;
  return rank(from) >= 0 && rank(from) < rank(to) ? [...reasons, `${from}/ comes before ${to}/`] : reasons;
}

/** `.`, `a` and `a/b` for `a/b/c.ts`. */
function foldersAround(path: string): string[] {
  return path.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/') || '.');
}

/** The two folders where an import's paths part: two siblings, or a folder and its subfolder. */
function edgeOf(entry: Import): { parent: string; from: string; to: string } {
  const [from, to] = [foldersAround(entry.from), foldersAround(entry.to)];
  const shared = from.filter((folder) => to.includes(folder));
  const parent = shared.at(-1) ?? '.';
  return { parent, from: from[shared.length] ?? parent, to: to[shared.length] ?? parent };
}

/** Each cycle of folders that a depth-first search meets, with an import for each of its steps. */
function cycles(imports: readonly Import[]): string[] {
  const graph = new Map<string, Map<string, Import>>();
  for (const entry of imports) {
    const { from, to } = edgeOf(entry);
    if (from !== to) graph.set(from, (graph.get(from) ?? new Map<string, Import>()).set(to, entry));
  }
  const visited = new Set<string>();
  function search(folder: string, trail: readonly (readonly [string, Import])[]): string[] {
    const start = trail.findIndex(([earlier]) => earlier === folder);
    if (start >= 0) {
      const steps = trail.slice(start);
      const heading = `a cycle of folders: ${steps.map(([name]) => `${name} -> `).join('')}${folder}`;
      return [[heading, ...steps.map(([, entry]) => describe(entry))].join('\n  ')];
    }
    if (visited.has(folder)) return [];
    visited.add(folder);
    return [...(graph.get(folder) ?? [])].flatMap(([to, entry]) => search(to, [...trail, [folder, entry]]));
  }
  return [...graph.keys()].flatMap((folder) => search(folder, []));
}

function describe({ from, to }: Import): string {
  return `${from} imports ${to}`;
}
