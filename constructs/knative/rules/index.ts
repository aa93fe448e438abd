import type { KnativeConfig } from '../../../config/types.js';
import { configProblems } from '../../../core/config-keys/index.js';
import type { Problem } from '../../../core/problem.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { minorsOf, releaseNamed } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { bareVersion } from '../../../releases/version.js';
import { addOnProblems, hasMinor } from '../../base/add-on.js';
import type { Rule } from '../../base/feature.js';
import { tuningWarnings } from '../../serving/core/tuning.js';
import { edgeProblems } from '../edge/index.js';
import { nodeMirrorProblems } from '../edge/node-mirrors.js';
import { hasDomain } from '../settings/config-data.js';
import { featuresOf } from '../settings/features.js';
import { unknownReleases } from '../settings/third-party.js';
import { configConflicts } from './config-conflicts.js';
import { gitopsProblems } from './gitops.js';
import { domainProblems, manifestProblems, providerProblems, serviceProblems } from './ingress.js';
import { pinProblems } from './pins.js';
import { registryProblems } from './registry.js';
import { patchProblems, workloadProblems } from './workloads.js';

const RULES: readonly Rule[] = [
  releaseProblems,
  providerProblems,
  serviceProblems,
  manifestProblems,
  domainProblems,
  registryProblems,
  pinProblems,
  workloadProblems,
  configConflicts,
  // The keys of an unknown release are checked once its files are read.
  ({ config }, settings) =>
    unknownReleases(settings).length > 0 ? [] : configProblems(config, settings.version),
  edgeProblems,
  nodeMirrorProblems,
  patchProblems,
  gitopsProblems,
];

/** The problems that can be found before any object is made. */
export function settingProblems(config: KnativeConfig, settings: ResolvedSettings): Problem[] {
  const rules = [...RULES, ...featuresOf(settings).flatMap((feature) => feature.rules ?? [])];
  return rules.flatMap((rule) => [...rule(config, settings)]);
}

function* releaseProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  if (!releaseNamed('serving', config.version)) {
    const minors = minorsOf('serving');
    const inFull = releaseNamed('serving', `${bareVersion(config.version)}.0`);
    yield {
      path: ['version'],
      message: `Knative ${config.version} is not a release that we know (${minors[0]} to ${minors.at(-1)})`,
      remedy: inFull
        ? `write it in full, such as ${inFull}, and it is read from its official files`
        : `the nearest is ${settings.version}; \`cdk8s-knative versions\` lists them all`,
    };
  }
  const source = config.releaseFiles?.source;
  if (source !== undefined && !source.includes('{file}')) {
    yield {
      path: ['releaseFiles', 'source'],
      message: 'a release is several files, and this names one',
      remedy: 'write "{file}" in place of the name, as in ./knative/{component}/{version}/{file}',
    };
  }

  const { component } = PROVIDERS[settings.ingress.provider];
  const otherProviders = Object.entries(PROVIDERS).filter(([, facts]) =>
    hasMinor(facts.component, settings.version),
  );
  yield* addOnProblems(component, settings.version, config.ingress?.version, {
    section: 'ingress',
    alternative: `one of the providers ${otherProviders.map(([name]) => name).join(', ')}`,
  });
}

const USUAL_NODE_PORTS = { min: 30000, max: 32767 };

/** What works, but perhaps not as its author expects. */
export function* settingWarnings(config: KnativeConfig, settings: ResolvedSettings): Iterable<string> {
  yield* tuningWarnings(config);
  for (const feature of featuresOf(settings)) yield* feature.warnings?.(config, settings) ?? [];
  if (!hasDomain(config)) {
    yield 'No domain is set, so Services will be reachable only inside the cluster. Set "domain" to expose them.';
  }
  for (const port of Object.values<number>({ ...settings.ingress.service?.nodePorts })) {
    if (port >= USUAL_NODE_PORTS.min && port <= USUAL_NODE_PORTS.max) continue;
    yield `The node port ${port} is outside ${USUAL_NODE_PORTS.min}-${USUAL_NODE_PORTS.max}; the API server's --service-node-port-range must include it.`;
  }
  if (settings.registry.pullSecrets.length > 0 && settings.registry.workloadNamespaces.length === 0) {
    yield "queue-proxy is pulled in each Service's namespace, which needs the pull secrets too. List those in registry.workloadNamespaces to have them checked.";
  }
}
