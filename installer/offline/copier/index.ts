import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CannotRun } from '../../../core/errors.js';
import { parseImage } from '../../../core/image.js';
import type { Progress } from '../../../core/progress.js';
import { withTemporaryFolder } from '../../../io/atomic.js';
import { ProgramMissing, runProgram } from '../../../io/program.js';
import { COPIER_NAMES, DIALECTS, type CopierName, type Dialect, type FolderFormat } from './dialects.js';
import { explainFailure } from './failure.js';

export interface CopierOptions {
  /** The program to use. By default, the first that is installed. */
  readonly tool?: CopierName;
  /** PEM text. */
  readonly caBundle?: string;
  /** Registries that may speak plain HTTP, or show any certificate. */
  readonly insecureRegistries?: readonly string[];
  readonly progress: Progress;
  readonly signal?: AbortSignal;
}

const LOOKUP_TIMEOUT_MS = 120_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

/** Runs `work` with crane or skopeo. */
export async function withCopier<Result>(
  options: CopierOptions,
  work: (copier: Copier) => Promise<Result>,
): Promise<Result> {
  const name = await findProgram(options);
  const { caBundle } = options;
  if (!caBundle) return work(new Copier(name, undefined, options));
  return withTemporaryFolder(join(tmpdir(), 'cdk8s-knative-ca-'), async (caFolder) => {
    await writeFile(join(caFolder, 'ca.crt'), caBundle);
    return work(new Copier(name, caFolder, options));
  });
}

/** Moves images whole: every architecture, with digests unchanged. Each method throws `CopyFailed`. */
export class Copier {
  private readonly insecure: Set<string>;
  private readonly dialect: Dialect;

  constructor(
    readonly name: CopierName,
    caFolder: string | undefined,
    private readonly options: CopierOptions,
  ) {
    this.insecure = new Set(options.insecureRegistries);
    this.dialect = DIALECTS[name]({ caFolder, isInsecure: (image) => this.insecure.has(registryOf(image)) });
  }

  get folderFormat(): FolderFormat {
    return this.dialect.folderFormat;
  }

  async digestOf(image: string): Promise<string> {
    const stdout = await this.run(() => this.dialect.digest(image), [image], {
      timeoutMs: LOOKUP_TIMEOUT_MS,
    });
    return this.dialect.readDigest(stdout);
  }

  async copy(source: string, target: string): Promise<void> {
    await this.run(() => this.dialect.copy(source, target), [source, target]);
  }

  /** Writes an image to the empty `folder`. */
  async pull(source: string, folder: string): Promise<void> {
    await this.run(() => this.dialect.pull(source), [source], { cwd: folder });
  }

  /** Pushes the one image in `folder`. */
  async push(folder: string, target: string): Promise<void> {
    await this.run(() => this.dialect.push(target), [target], { cwd: folder });
  }

  private async run(
    argsOf: () => string[],
    images: readonly string[],
    more: { cwd?: string; timeoutMs?: number } = {},
  ): Promise<string> {
    const { signal, progress } = this.options;
    const args = argsOf();
    signal?.throwIfAborted();
    progress.debug([this.name, ...args].join(' '));
    const { env } = this.dialect;
    const result = await runProgram(this.name, args, { ...more, env, signal, stripFinalNewline: false });
    if (result.ok) return result.stdout;

    const stderr = result.timedOut ? 'no answer in time' : result.stderr || `ended by ${result.endedBy}`;
    const failure = explainFailure(this.name, stderr, images.map(registryOf));
    // As Docker and crane do, accept plain HTTP from this machine.
    if (failure.kind === 'plain-http' && LOOPBACK.test(failure.registry)) this.insecure.add(failure.registry);
    if (failure.kind === 'plain-http' && argsOf().length > args.length) return this.run(argsOf, images, more);
    throw failure;
  }
}

async function findProgram({ tool, caBundle, signal }: CopierOptions): Promise<CopierName> {
  // Only on Linux can crane be given a CA.
  const preferred = caBundle && process.platform !== 'linux' ? COPIER_NAMES.toReversed() : COPIER_NAMES;
  for (const name of tool ? [tool] : preferred) {
    try {
      await runProgram(name, DIALECTS[name]({ isInsecure: () => false }).version, { signal });
      return name;
    } catch (error) {
      if (tool || !(error instanceof ProgramMissing)) throw error;
    }
  }
  throw new CannotRun(
    'neither crane nor skopeo was found',
    'Install one of them (skopeo 1.6 or later), and put its folder on PATH.',
  );
}

function registryOf(image: string): string {
  return parseImage(image)?.registry ?? image;
}
