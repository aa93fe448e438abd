import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inlineConfig } from '../../config/load.js';
import { configFile } from '../../config/schema/index.js';
import { starterFile, type Starter } from '../../config/starter.js';
import { CannotRun, messageOf, Refused } from '../../core/errors.js';
import type { Provider } from '../../core/settings.js';
import type { Progress } from '../../core/progress.js';
import { resolveVersion, versionsOf } from '../../releases/index.js';
import { checkSettings, synthesize } from '../../synth/synthesize.js';
import { detectClusterDomain } from '../../installer/state/cluster-domain.js';
import { Cluster } from '../../installer/kube/cluster.js';
import { connect } from '../connect.js';
import { DEFAULT_CONFIG, type ClusterFlags, type InputFlags } from '../flags.js';
import { print, printJson } from '../output.js';
import { createProgress } from '../progress.js';

export interface InitFlags extends ClusterFlags, InputFlags {
  readonly fromCluster?: boolean;
  readonly release?: string;
  readonly provider?: Provider;
  readonly domain?: string;
  readonly stdout?: boolean;
  readonly force?: boolean;
}

const DETECTION_MS = 5000;
const SCHEMA_FILE = 'knative.schema.json';
const INSTALLED_SCHEMA = `node_modules/cdk8s-knative/${SCHEMA_FILE}`;

export async function init(flags: InitFlags): Promise<void> {
  const progress = createProgress(flags);
  const file = flags.config ?? DEFAULT_CONFIG;
  if (existsSync(file) && !flags.stdout && !flags.force) {
    throw new Refused(
      `${file} exists already`,
      'Name another file with --config, or add --force to replace it.',
    );
  }
  const starter = await (flags.fromCluster ? fromCluster : fromFlags)(flags, progress);
  const folder = dirname(file);
  const isInstalledHere = existsSync(join(folder, INSTALLED_SCHEMA));
  const text = starterFile(starter, `./${isInstalledHere ? INSTALLED_SCHEMA : SCHEMA_FILE}`);
  const { config, unexpressed = [] } = starter;
  for (const item of unexpressed) progress.warn(`not expressed: ${item}`);
  if (flags.stdout) return flags.output === 'json' ? printJson({ config, unexpressed }) : print(text);

  mkdirSync(folder, { recursive: true });
  writeFileSync(file, text);
  // A copy, not a URL: editors behind a firewall can read it.
  if (!isInstalledHere && !existsSync(join(folder, SCHEMA_FILE))) {
    const schema = await import('../../knative.schema.json', { with: { type: 'json' } });
    writeFileSync(join(folder, SCHEMA_FILE), `${JSON.stringify(schema.default, null, 2)}\n`);
  }
  const next = flags.fromCluster
    ? '`cdk8s-knative diff`, then `cdk8s-knative apply --adopt`'
    : '`cdk8s-knative check`, then `cdk8s-knative apply`';
  progress.info(`Wrote ${file}. Read it, and run ${next}.`);
  if (flags.output === 'json') printJson({ file, config, unexpressed });
}

async function fromCluster(flags: InitFlags, progress: Progress): Promise<Starter> {
  const { describeCluster } = await import('../../installer/operations/adopt/index.js');
  const { cluster, context } = await connect(flags, progress);
  return progress.step(`Reading the install in context "${context}"`, () =>
    describeCluster(
      cluster,
      async (config) => (await synthesize(inlineConfig(config, 'the cluster'))).installation,
    ),
  );
}

async function fromFlags(flags: InitFlags, progress: Progress): Promise<Starter> {
  const release = flags.release ?? versionsOf('serving').at(-1) ?? '';
  const { data, error } = configFile.safeParse({
    version: resolveVersion('serving', release) ?? release,
    ingress: { provider: flags.provider ?? 'istio' },
    domain: flags.domain,
  });
  if (!data) {
    const [issue] = error.issues;
    throw new CannotRun(
      `--${issue?.path[0] === 'version' ? 'release' : 'domain'} is not valid`,
      issue?.message,
    );
  }
  checkSettings(inlineConfig(data, 'init'));
  return { config: { ...data, clusterDomain: await offeredClusterDomain(flags, progress) } };
}

/** The cluster's own domain, when a cluster answers soon and it is not the usual one. `init` needs no cluster. */
async function offeredClusterDomain(flags: InitFlags, progress: Progress): Promise<string | undefined> {
  try {
    const { cluster, context } = await connect(flags, progress);
    const patience = AbortSignal.timeout(DETECTION_MS);
    const domain = await detectClusterDomain(new Cluster({ ...cluster.options, signal: patience }));
    if (!domain || domain === 'cluster.local') return undefined;
    progress.info(
      `The cluster of context "${context}" has the domain ${domain}, so clusterDomain is set to it.`,
    );
    return domain;
  } catch (error) {
    progress.debug(`No cluster domain could be read: ${messageOf(error)}`);
    return undefined;
  }
}
