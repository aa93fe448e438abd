import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { inlineConfig } from '../config/load.js';
import { configFile } from '../config/schema/index.js';
import { starterFile, starterWorkloads, type Starter } from '../config/starter.js';
import { CannotRun, messageOf, Refused } from '../core/errors.js';
import { DEFAULT_CLUSTER_DOMAIN, type Provider } from '../core/settings.js';
import { resolveVersion, versionsOf } from '../releases/index.js';
import { DEFAULT_PROVIDER } from '../releases/providers/index.js';
import { checkSettings, synthesize } from '../synth/synthesize.js';
import { detectClusterDomain } from '../installer/kube/cluster-domain.js';
import { withCluster } from './connect.js';
import { DEFAULT_CONFIG, withDefaults, type ClusterOptions } from './options.js';

export interface InitOptions extends ClusterOptions {
  /** The file to write. Default: `knative.yaml`. */
  readonly config?: string;
  /** Describes the install that the cluster has, in place of `release`, `provider` and `domain`. */
  readonly fromCluster?: boolean;
  /** A file with the Knative Operator's KnativeServing, and perhaps its KnativeEventing, to translate in their place. */
  readonly fromFile?: string;
  /** With `fromCluster`, the path or URL of Eventing's release files, as `eventing.manifest.source` takes it. */
  readonly eventingManifest?: string;
  /** With `fromCluster`, where the files of a release that we do not know are, as `releaseFiles.source` takes it. */
  readonly releaseFiles?: string;
  /** Default: the newest. */
  readonly release?: string;
  /** Default: `istio`. */
  readonly provider?: Provider;
  readonly domain?: string;
  /** Replaces a file that is there. */
  readonly force?: boolean;
  /** Takes the configuration's text. No file is written then. */
  readonly write?: (text: string) => void;
}

export interface InitResult extends Required<Starter> {
  /** Absent with `write`. */
  readonly file?: string;
}

const DETECTION_MS = 5000;
const SCHEMA_FILE = 'knative.schema.json';
const INSTALLED_SCHEMA = `node_modules/cdk8s-knative/${SCHEMA_FILE}`;

/** Writes a short configuration. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const { progress } = withDefaults(options);
  const file = options.config ?? DEFAULT_CONFIG;
  if (existsSync(file) && !options.write && !options.force) {
    throw new Refused(
      `${file} exists already`,
      'Name another file with --config, or add --force to replace it.',
    );
  }
  const { fromFile } = options;
  if (fromFile !== undefined && !options.write && resolve(fromFile) === resolve(file))
    throw new CannotRun(`${file} is the file to translate`, 'Name another to write with --config.');
  const starter: Starter & { source?: string } =
    fromFile === undefined
      ? await (options.fromCluster ? fromCluster : fromOptions)(options)
      : await (await import('../synth/operator/index.js')).translateFile(fromFile);
  const folder = dirname(file);
  const isInstalledHere = existsSync(join(folder, INSTALLED_SCHEMA));
  const text = starterFile(starter, `./${isInstalledHere ? INSTALLED_SCHEMA : SCHEMA_FILE}`);
  const { config, unexpressed = [] } = starter;
  for (const item of unexpressed) progress.warn(`not expressed: ${item}`);
  if (options.write) {
    options.write(text);
    return { config, unexpressed };
  }

  mkdirSync(folder, { recursive: true });
  writeFileSync(file, text);
  // A copy, not a URL: editors behind a firewall can read it.
  if (!isInstalledHere && !existsSync(join(folder, SCHEMA_FILE))) {
    const schema = await import('../knative.schema.json', { with: { type: 'json' } });
    writeFileSync(join(folder, SCHEMA_FILE), `${JSON.stringify(schema.default, null, 2)}\n`);
  }
  const source = fromFile === undefined ? starter.source : 'operator';
  const adopt = source ? `--adopt-from ${source}` : options.fromCluster && '--adopt';
  const next = adopt
    ? `\`cdk8s-knative diff\`, then \`cdk8s-knative apply ${adopt}\``
    : '`cdk8s-knative check`, then `cdk8s-knative apply`';
  progress.info(`Wrote ${file}. Read it, and run ${next}.`);
  return { file, config, unexpressed };
}

async function fromCluster(options: InitOptions): Promise<Starter> {
  const { describeCluster } = await import('../installer/adopt/read-install/index.js');
  return withCluster(options, async (connect) => {
    const cluster = await connect();
    return withDefaults(options).progress.step(`Reading the install in context "${cluster.context}"`, () =>
      describeCluster(
        cluster,
        async (config) =>
          (await synthesize(inlineConfig(config, 'the cluster'), undefined, options.signal)).installation,
        {
          eventing: sourceFor(options.eventingManifest, options),
          releaseFiles: sourceFor(options.releaseFiles, options),
        },
      ),
    );
  });
}

/** A path in the file counts from the file's folder, and one on the command line from here. */
function sourceFor(source: string | undefined, { config = DEFAULT_CONFIG }: InitOptions): string | undefined {
  const isAsGiven = source === undefined || source.includes('://') || resolve(dirname(config)) === resolve();
  return isAsGiven ? source : resolve(source);
}

async function fromOptions(options: InitOptions): Promise<Starter> {
  const release = options.release ?? versionsOf('serving').at(-1) ?? '';
  const { data, error } = configFile.safeParse({
    version: resolveVersion('serving', release) ?? release,
    ingress: { provider: options.provider ?? DEFAULT_PROVIDER },
    domain: options.domain,
  });
  if (!data) {
    const [issue] = error.issues;
    throw new CannotRun(
      `--${issue?.path[0] === 'version' ? 'release' : 'domain'} is not valid`,
      issue?.message,
    );
  }
  checkSettings(inlineConfig(data, 'init'));
  const workloads = starterWorkloads(options.provider ?? DEFAULT_PROVIDER);
  return { config: { ...data, clusterDomain: await offeredClusterDomain(options), workloads } };
}

/** The cluster's own domain, when a cluster answers soon and it is not the usual one. `init` needs no cluster. */
async function offeredClusterDomain(options: InitOptions): Promise<string | undefined> {
  const { progress, signal } = withDefaults(options);
  const limit = AbortSignal.timeout(DETECTION_MS);
  try {
    return await withCluster(
      { ...options, signal: AbortSignal.any([limit, signal ?? limit]) },
      async (connect) => {
        const cluster = await connect();
        const domain = await detectClusterDomain(cluster);
        if (!domain || domain === DEFAULT_CLUSTER_DOMAIN) return undefined;
        progress.info(
          `The cluster of context "${cluster.context}" has the domain ${domain}, so clusterDomain is set to it.`,
        );
        return domain;
      },
    );
  } catch (error) {
    signal?.throwIfAborted();
    progress.debug(`No cluster domain could be read: ${messageOf(limit.aborted ? limit.reason : error)}`);
    return undefined;
  }
}
