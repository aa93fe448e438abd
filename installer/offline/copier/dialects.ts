import { delimiter } from 'node:path';
import { sha256Of } from '../../../io/checksum.js';

export const COPIER_NAMES = ['crane', 'skopeo'] as const;
export type CopierName = (typeof COPIER_NAMES)[number];

/** An OCI layout, or the flat folder of skopeo's `dir:` transport. */
export type FolderFormat = 'oci' | 'dir';

/** How registries are reached. */
export interface Access {
  /** A folder that holds the private CA as `ca.crt`. */
  readonly caFolder?: string;
  isInsecure(image: string): boolean;
}

/** One program's arguments for each operation. `pull` and `push` run in a folder that holds one image. */
export interface Dialect {
  readonly folderFormat: FolderFormat;
  readonly version: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  digest(image: string): string[];
  readDigest(stdout: string): string;
  manifest(image: string): string[];
  tags(repository: string): string[];
  readTags(stdout: string): string[];
  copy(source: string, target: string): string[];
  pull(source: string): string[];
  push(target: string): string[];
}

export const DIALECTS: Readonly<Record<CopierName, (access: Access) => Dialect>> = { crane, skopeo };

function crane(access: Access): Dialect {
  const tls = (...images: string[]): string[] =>
    images.some((image) => access.isInsecure(image)) ? ['--insecure'] : [];
  const systemFolders = process.env.SSL_CERT_DIR || '/etc/ssl/certs';
  return {
    folderFormat: 'oci',
    version: ['version'],
    env: access.caFolder ? { SSL_CERT_DIR: access.caFolder + delimiter + systemFolders } : {},
    digest: (image) => ['digest', ...tls(image), image],
    readDigest: (stdout) => stdout.trim(),
    manifest: (image) => ['manifest', ...tls(image), image],
    tags: (repository) => ['ls', ...tls(repository), repository],
    readTags: (stdout) => stdout.split(/\s+/),
    copy: (source, target) => ['copy', ...tls(source, target), source, target],
    pull: (source) => ['pull', '--format=oci', ...tls(source), source, '.'],
    push: (target) => ['push', ...tls(target), '.', target],
  };
}

function skopeo(access: Access): Dialect {
  const tls = (side: '' | 'src-' | 'dest-', image: string): string[] => [
    ...(access.caFolder ? [`--${side}cert-dir=${access.caFolder}`] : []),
    ...(access.isInsecure(image) ? [`--${side}tls-verify=false`] : []),
  ];
  const copy = ['copy', '--all', '--preserve-digests', '--remove-signatures', '--quiet', '--retry-times=2'];
  // Without --raw it picks this machine's platform, and fails when the image lacks it.
  const manifest = (image: string): string[] => ['inspect', '--raw', ...tls('', image), `docker://${image}`];
  return {
    // Its `oci:` transport would convert a Docker manifest list, which changes the digest.
    folderFormat: 'dir',
    version: ['--version'],
    env: {},
    digest: manifest,
    readDigest: (stdout) => `sha256:${sha256Of(stdout)}`,
    manifest,
    tags: (repository) => ['list-tags', ...tls('', repository), `docker://${repository}`],
    readTags: (stdout) => (JSON.parse(stdout) as { Tags: string[] | null }).Tags ?? [],
    copy: (source, target) => [
      ...copy,
      ...tls('src-', source),
      ...tls('dest-', target),
      `docker://${source}`,
      `docker://${target}`,
    ],
    pull: (source) => [...copy, ...tls('src-', source), `docker://${source}`, 'dir:.'],
    push: (target) => [...copy, ...tls('dest-', target), 'dir:.', `docker://${target}`],
  };
}
