import type { Construct } from 'constructs';
import type { EventingConfig, KnativeConfig } from '../../config/types.js';
import { ofKind, type Manifest } from '../../core/manifest.js';
import type { Problem } from '../../core/problem.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { EVENTING, EVENTING_CONTROLLER } from '../../releases/third-parties/eventing.js';
import { minorOf } from '../../releases/version.js';
import { nearestRelease } from '../base/add-on.js';
import type { External, Feature, InstallContext } from '../base/feature.js';
import { withInjection } from '../networking/istio/mesh.js';
import { withTransportEncryption } from '../tls/eventing.js';
import { securesEventing } from '../tls/modes.js';
import { withMonitoring } from './monitoring.js';
import { Eventing, EventingJobs, migrationJobs, releaseIn } from './components.js';

export const eventing: Feature = {
  settings: eventingSettings,
  rules: [releaseProblems, sourceProblems],
  add,
  postInstall: ({ thirdParty }) => migrationJobs(thirdParty.eventing ?? []),
  external,
};

function sectionOf({ eventing: section }: KnativeConfig): EventingConfig {
  return typeof section === 'object' ? section : {};
}

function eventingSettings(config: KnativeConfig): Partial<ResolvedSettings> {
  if (!config.eventing) return {};
  const { version: configured, broker = 'in-memory' } = sectionOf(config);
  const serving = nearestRelease('serving', config.version);
  return {
    eventing: { version: EVENTING.manifestRelease({ serving, ingress: serving, configured }), broker },
  };
}

function add(
  scope: Construct,
  { config, settings, thirdParty: { eventing: objects }, props }: InstallContext,
): void {
  if (!objects) return;
  // Serving's ConfigMaps have the same names, and their keys are not Eventing's.
  const keys = withTransportEncryption(sectionOf(config).config, config);
  const own = { ...props, objects, config: withMonitoring(keys, config, props.config) };
  new Eventing(scope, 'eventing', {
    ...own,
    objects: withInjection(objects, settings),
    connectors: sectionOf(config).connectors,
    hasCertificates: securesEventing(config),
  });
  if (settings.gitops) new EventingJobs(scope, 'eventing-post-install', own);
}

/** Takes the version from the given files, which may be of another patch than the default one. */
function external({ config, settings, thirdParty: { eventing: objects } }: InstallContext): External {
  if (!objects || !settings.eventing) return {};
  const { version: wanted, broker } = settings.eventing;
  const version = releaseIn(objects) ?? wanted;
  const isPinned = /\..*\./.test(sectionOf(config).version ?? '');
  const problems = [...partProblems(objects, broker)];
  if (isPinned ? version !== wanted : minorOf(version) !== minorOf(wanted)) {
    problems.push({
      path: ['eventing', 'manifest'],
      message: `the files are those of Eventing ${version}, and the install needs ${isPinned ? wanted : minorOf(wanted)}`,
      remedy: `use the files of ${wanted}; with "{version}" in the source, an upgrade finds those of each release`,
    });
  }
  return { settings: { eventing: { version, broker } }, problems };
}

/** For each optional file, a Deployment whose presence shows that the file was given. */
const BROKER_PARTS = {
  'in-memory-channel.yaml': 'imc-controller',
  'mt-channel-broker.yaml': 'mt-broker-controller',
};

function* partProblems(objects: readonly Manifest[], broker: EventingConfig['broker']): Iterable<Problem> {
  const names = ofKind(objects, 'Deployment').map(({ metadata }) => metadata.name);
  const lacks = (file: string): Problem => ({
    path: ['eventing', 'manifest'],
    message: `the objects of ${file} are missing`,
    remedy: 'give every file of the release: a source does that with "{file}" in place of the name',
  });
  if (!names.includes(EVENTING_CONTROLLER)) yield lacks('eventing-core.yaml');
  if (ofKind(objects, 'Job').length === 0) yield lacks('eventing-post-install.yaml');
  for (const [file, name] of Object.entries(BROKER_PARTS)) {
    if (broker !== 'none' && !names.includes(name)) yield lacks(file);
    if (broker === 'none' && names.includes(name)) {
      yield {
        path: ['eventing', 'broker'],
        message: `this is "none", and the objects of ${file} are given`,
        remedy: 'leave that file out, or remove this key',
      };
    }
  }
}

function* releaseProblems(
  _: KnativeConfig,
  { eventing: wanted, version }: ResolvedSettings,
): Iterable<Problem> {
  if (!wanted || minorOf(wanted.version) === minorOf(version)) return;
  yield {
    path: ['eventing', 'version'],
    message: `Eventing ${wanted.version} cannot go with Serving ${version}: their minors must match`,
    remedy: `use ${EVENTING.manifestRelease({ serving: version, ingress: version })}, or remove this key`,
  };
}

function* sourceProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  const { source = '{file}', sha256 = {} } = sectionOf(config).manifest ?? {};
  if (!source.includes('{file}')) {
    yield {
      path: ['eventing', 'manifest', 'source'],
      message: 'a release of Eventing is several files, and this names one',
      remedy: 'write "{file}" in place of the name, as in ./eventing/{version}/{file}',
    };
  }
  const files: readonly string[] = EVENTING.manifestFiles(settings);
  for (const file of Object.keys(sha256).filter((name) => !files.includes(name))) {
    yield {
      path: ['eventing', 'manifest', 'sha256', file],
      message: 'this install reads no such file',
      remedy: `use one of: ${files.join(', ')}`,
    };
  }
}
