import * as z from 'zod';
import { CannotRun, Refused } from '../../../core/errors.js';
import { parseImage, parseRegistryPrefix } from '../../../core/image.js';
import { parseJson } from '../../../core/text.js';
import { isRecord } from '../../../core/manifest.js';
import { EVERY_OTHER_REGISTRY } from '../../../core/mirror.js';
import { sha256Digest } from '../copier/layout.js';
import { programNameOf, type Tool } from '../tools/assets.js';
import { TOOL_NAMES } from '../tools/names.js';

export const BUNDLE_FORMAT_VERSION = 1;

/** The first entry of every bundle, in every format. */
export const DESCRIPTION_FILE = 'bundle.json';
export const CHECKSUMS_FILE = 'SHA256SUMS';
/** What `bundle push` unpacks for the user. */
export const FILES_FOLDER = 'files';

const hex = z.string().regex(/^[0-9a-f]{64}$/);
const plainName = z.string().regex(/^\w[\w.-]*$/);
const image = z.string().refine((text) => parseImage(text) !== undefined);
const prefix = z.string().refine((text) => text === EVERY_OTHER_REGISTRY || parseRegistryPrefix(text));
const attachment = z.object({
  subject: sha256Digest,
  digest: sha256Digest,
  tag: z
    .string()
    .regex(/^sha256-[0-9a-f]{64}\.(sig|att|sbom)$/)
    .optional(),
});

const description = z.object({
  formatVersion: z.literal(BUNDLE_FORMAT_VERSION),
  /** The version of cdk8s-knative that made it. */
  createdBy: plainName,
  /** Serving's release. */
  version: plainName,
  /** Whether the files hold `knative.yaml` or `dist/`. */
  input: z.enum(['config', 'dist']),
  registry: z.object({
    mirrors: z.record(prefix, prefix).optional(),
    flatten: z.boolean().optional(),
    caBundle: z.string().optional(),
  }),
  images: z.array(
    z.object({
      source: image,
      target: image,
      digest: sha256Digest,
      attachments: z.array(attachment).optional(),
    }),
  ),
  /** The files that came from a URL, with the cache's name for it. */
  downloads: z.array(z.object({ path: z.string(), urlKey: hex })),
  tools: z.array(z.object({ name: z.enum(TOOL_NAMES), version: plainName, os: plainName, arch: plainName })),
});

/** What a bundle says about itself. This is a stored format: add, never change. */
export type BundleDescription = z.infer<typeof description>;

export function parseDescription(text: string): BundleDescription {
  const content = parseJson(text);
  if (content === undefined) throw new DamagedBundle(`${DESCRIPTION_FILE} is not JSON`);
  if (isRecord(content) && Number(content.formatVersion) > BUNDLE_FORMAT_VERSION) {
    throw new CannotRun(
      `the bundle has format ${Number(content.formatVersion)}, and this cdk8s-knative reads format ${BUNDLE_FORMAT_VERSION}`,
      'Use the newer cdk8s-knative that made it.',
    );
  }
  const { data, error } = description.safeParse(content);
  if (data) return data;
  throw new DamagedBundle(`${DESCRIPTION_FILE} has a bad value at ${JSON.stringify(error.issues[0]?.path)}`);
}

export function toolEntry(tool: Tool): string {
  return `tools/${tool.os}-${tool.arch}/${tool.name}/${tool.version}/${programNameOf(tool)}`;
}

/** True for a path that stays inside its folder on every system. */
export function isSafePath(path: string): boolean {
  return path.split('/').every((segment) => /^[^\\:\p{Cc}]*[^\\:\p{Cc}. ]$/u.test(segment));
}

export class DamagedBundle extends Refused {
  constructor(reason: string) {
    super(
      `the bundle is damaged or unsafe: ${reason}`,
      'Nothing was pushed or written. Copy the file again, or make a new one with `bundle create`.',
    );
  }
}
