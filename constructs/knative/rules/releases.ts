import type { KnativeConfig } from '../../../config/types.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { Problem } from '../../../core/problem.js';
import { minorsOf, resolveVersion } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { addOnProblems, hasMinor } from '../../base/add-on.js';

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
}
