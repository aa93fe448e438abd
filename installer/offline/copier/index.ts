import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CannotRun, orError, Refused } from '../../../core/errors.js';
import { formatImage, parseImage, type ImageReference } from '../../../core/image.js';
import type { Progress } from '../../../core/progress.js';
import { withTemporaryFolder } from '../../../io/atomic.js';
import { ProgramMissing, runProgram } from '../../../io/program.js';
import { COPIER_NAMES, DIALECTS, type CopierName, type Dialect, type FolderFormat } from './dialects.js';
import { CopyFailed, explainFailure, type FailureKind } from './failure.js';
import { ReferrersApi } from './referrers.js';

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
  const workWith = (copier: Copier): Promise<Result> => work(copier).finally(() => copier.close());
  if (!caBundle) return workWith(new Copier(name, undefined, options));
  return withTemporaryFolder(join(tmpdir(), 'cdk8s-knative-ca-'), async (caFolder) => {
    await writeFile(join(caFolder, 'ca.crt'), caBundle);
    return workWith(new Copier(name, caFolder, options));
  });
}

/** Moves images whole: every architecture, with digests unchanged. Each method throws `CopyFailed`. */
export class Copier {
  private readonly insecure: Set<string>;
  private readonly dialect: Dialect;
  private readonly referrers: ReferrersApi;
  /** The registries whose referrers API is closed to us. */
  private readonly closed = new Set<string>();

  constructor(
    readonly name: CopierName,
    caFolder: string | undefined,
    private readonly options: CopierOptions,
  ) {
    this.insecure = new Set(options.insecureRegistries);
    this.dialect = DIALECTS[name]({ caFolder, isInsecure: (image) => this.insecure.has(registryOf(image)) });
    const isInsecure = (registry: string): boolean => this.insecure.has(registry);
    const mayBePlain = (registry: string): boolean => isInsecure(registry) || LOOPBACK.test(registry);
    this.referrers = new ReferrersApi({ ...options, isInsecure, mayBePlain });
  }

  get folderFormat(): FolderFormat {
    return this.dialect.folderFormat;
  }

  async digestOf(image: string): Promise<string> {
    return this.dialect.readDigest(await this.lookUp(image, () => this.dialect.digest(image)));
  }

  /** Undefined after a failure of one of the kinds that stand for "absent". */
  async digestIfPresent(
    image: string,
    absent: readonly FailureKind[] = ['missing'],
  ): Promise<string | undefined> {
    const found = await orError(CopyFailed, this.digestOf(image), ({ kind }) => absent.includes(kind));
    return found instanceof CopyFailed ? undefined : found;
  }

  /** Checks what has arrived. */
  async verify(image: string, digest: string): Promise<void> {
    const arrived = await this.digestOf(image);
    if (arrived === digest) return;
    throw new Refused(
      `${image} has the digest ${arrived} after the copy, not ${digest}`,
      'Check that the registry keeps manifests as they are sent, and that nobody else pushes this tag.',
    );
  }

  manifestOf(image: string): Promise<string> {
    return this.lookUp(image, () => this.dialect.manifest(image));
  }

  /** The tags of the image's repository. */
  async tagsOf(image: string): Promise<string[]> {
    const repository = formatImage({ ...referenceOf(image), tag: undefined, digest: undefined });
    return this.dialect.readTags(await this.lookUp(image, () => this.dialect.tags(repository)));
  }

  /** What the referrers API of the image's repository lists for a digest; undefined where there is no such API. */
  async referrersOf(image: string, digest: string): Promise<string[] | undefined> {
    const reference = referenceOf(image);
    if (this.closed.has(reference.registry)) return undefined;
    try {
      return await this.referrers.list(reference, digest);
    } catch (error) {
      // The program may have a CA or a login that we cannot read, and some registries deny what they do not have.
      if (!(error instanceof CopyFailed) || !['certificate', 'denied', 'unreachable'].includes(error.kind))
        throw error;
      if (!this.closed.has(reference.registry))
        this.options.progress.warn(
          `${error.message}, so only the referrers that a tag lists are known there. ${error.remedy}`,
        );
      this.closed.add(reference.registry);
      return undefined;
    }
  }

  /** Tags an index, all of whose entries the registry has. */
  putIndex(image: string, index: string): Promise<void> {
    return this.referrers.putIndex(referenceOf(image), index);
  }

  close(): Promise<void> {
    return this.referrers.close();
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

  private lookUp(image: string, argsOf: () => string[]): Promise<string> {
    return this.run(argsOf, [image], { timeoutMs: LOOKUP_TIMEOUT_MS });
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

export function referenceOf(image: string): ImageReference {
  const reference = parseImage(image);
  if (reference) return reference;
  throw new CannotRun(
    `${JSON.stringify(image)} is not an image reference`,
    'Correct it where it is written.',
  );
}

/** The image's repository at a digest. skopeo refuses a tag beside one. */
export function atDigest(image: string, digest: string): string {
  return formatImage({ ...referenceOf(image), tag: undefined, digest });
}

export function atTag(image: string, tag = referenceOf(image).tag ?? 'latest'): string {
  return formatImage({ ...referenceOf(image), tag, digest: undefined });
}
