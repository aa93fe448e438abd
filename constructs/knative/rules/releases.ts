import type { KnativeConfig } from '../../../config/types.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { minorsOf, resolveVersion, type ReleasedComponent } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { minorOf } from '../../../releases/version.js';
import { nearestRelease, tlsAddOn } from '../settings/releases.js';

export function* releaseProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  if (!resolveVersion('serving', config.version)) {
    const minors = minorsOf('serving');
    yield {
      path: ['version'],
      message: `Knative ${config.version} is not a release that we know (${minors[0]} to ${minors.at(-1)})`,
      remedy: `the nearest is ${settings.version}; \`cdk8s-knative versions\` lists them all`,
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

  const addOn = tlsAddOn(config, settings.version);
  if (addOn) {
    const alternative = '"provider: cert-manager" with "acme", which answers the same HTTP-01 challenges';
    yield* addOnProblems(addOn, settings.version, config.tls?.version, { section: 'tls', alternative });
  } else if (config.tls?.version) {
    yield {
      path: ['tls', 'version'],
      message: `cert-manager support is built into Knative ${minorOf(settings.version)}`,
      remedy: 'remove this key',
    };
  }
}

function* addOnProblems(
  component: ReleasedComponent,
  serving: string,
  pinned: string | undefined,
  { section, alternative }: { section: string; alternative: string },
): Iterable<Problem> {
  const minor = minorOf(serving);
  const nearest = nearestRelease(component, minor);
  const path: KeyPath = [section, 'version'];
  const remedy = `use ${nearest}, or remove this key`;
  if (!hasMinor(component, serving)) {
    yield {
      path: [section, 'provider'],
      message: `there is no ${component} for Knative ${minor}`,
      remedy: `use ${alternative}; or "version: ${minorOf(nearest)}", the nearest release that has it`,
    };
  } else if (pinned && minorOf(pinned) !== minor) {
    yield {
      path,
      message: `${component} ${pinned} cannot run with Serving ${serving}: their minors must match`,
      remedy,
    };
  } else if (pinned && !resolveVersion(component, pinned)) {
    yield { path, message: `${component} ${pinned} is not a release that we know`, remedy };
  }
}

function hasMinor(component: ReleasedComponent, version: string): boolean {
  return minorsOf(component).includes(minorOf(version));
}
