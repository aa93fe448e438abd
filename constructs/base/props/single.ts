// A component that stands alone does for its own props what `Knative` does for a whole install.
import * as z from 'zod';
import { knativeConfig } from '../../../config/schema/index.js';
import { ingress } from '../../../config/schema/ingress.js';
import { configKey, configProblems, configText } from '../../../core/config-keys/index.js';
import { isThirdParty, type ComponentName } from '../../../core/markers.js';
import { InvalidConfiguration } from '../../../core/problem.js';
import { requestedRelease } from '../../../core/release-choice.js';
import { SERVING_KEYS } from '../../../releases/config-keys/index.js';
import { defaultRelease, minorsOf, type ReleasedComponent } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { minorOf } from '../../../releases/version.js';
import type { ComponentProps, Customization } from '../customize/props.js';
import { propsAt } from './at-release.js';
import { checkProps } from './check.js';

/** The release in a component's props, or the one that its app is told to build. */
export function versionOf(component: ReleasedComponent, props: ComponentProps): string {
  const choice = props.isPartOfInstall ? undefined : requestedRelease();
  const { version } = checked(props);
  if (!choice) return version;
  if (component === 'serving') return choice.version;
  const isProvider = Object.values(PROVIDERS).some((provider) => provider.component === component);
  const ofMinor = minorOf(version) === minorOf(choice.version) ? version : undefined;
  return (
    (isProvider && choice.ingressVersion) ||
    (ofMinor ?? (isProvider ? defaultRelease(component, choice.version) : minorOf(choice.version)))
  );
}

/** A component's settings, checked, and as they hold for the release that is built. */
export function settingsOf(props: Customization & { version?: string }, name: ComponentName): Customization {
  const choice = props.isPartOfInstall ? undefined : requestedRelease();
  const settings = withCheckedKeys(checked(props), name);
  const { version, config, registry } = settings;
  if (!choice || !version) return settings;
  // An add-on's patch number differs from Serving's, so only a change of minor needs a translation.
  if (name.startsWith('net-') && minorOf(version) === minorOf(choice.version)) return settings;
  const translated = propsAt({ version, config, registry }, choice);
  return { ...settings, config: translated.config, registry: translated.registry };
}

/** The keys of a third party, and of a release that we do not know, are checked against its files. */
function withCheckedKeys<Props extends Customization & { version?: string }>(
  props: Props,
  name: ComponentName,
): Props {
  const { version, config, isPartOfInstall } = props;
  if (isPartOfInstall || !version || !config || isThirdParty(name)) return props;
  if (!minorsOf('serving').includes(minorOf(version))) return props;
  const problems = configProblems(config, version, {
    ...SERVING_KEYS,
    unchecked: 'A patch can set any key.',
  });
  if (problems.length > 0) throw new InvalidConfiguration(problems);
  const configMaps = Object.entries(config).map(([configMap, keys]) => {
    const texts = Object.entries(keys).map(
      ([key, value]) => [configKey(configMap, key), configText(configMap, key, value)] as const,
    );
    return [configMap, Object.fromEntries(texts)] as const;
  });
  return { ...props, config: Object.fromEntries(configMaps) };
}

/** Each component has more props of its own, so only those that they share with the file are checked. */
function checked<Props extends Customization & { version?: string }>(props: Props): Props {
  if (props.isPartOfInstall) return props;
  const { shape } = knativeConfig;
  const shared = {
    version: shape.version.optional(),
    namespace: shape.namespace,
    clusterDomain: shape.clusterDomain,
    platform: shape.platform,
    podSecurity: shape.podSecurity,
    kubernetes: shape.kubernetes,
    registry: shape.registry,
    highAvailability: shape.highAvailability,
    workloads: shape.workloads,
    config: shape.config,
    tuning: shape.tuning,
    patches: shape.patches,
    gitops: shape.gitops,
    ingressProvider: ingress.shape.provider,
    service: ingress.shape.service,
  };
  const entries = Object.entries(props);
  const result = checkProps(Object.fromEntries(entries.filter(([key]) => key in shared)), z.object(shared));
  if (result.problems.length > 0) throw new InvalidConfiguration(result.problems);
  return { ...Object.fromEntries(entries.filter(([key]) => !(key in shared))), ...result.props } as Props;
}
