import { liveKeyComplaints } from '../../../core/config-keys/index.js';
import { withOwnKeys } from '../../../core/config-keys/own-keys.js';
import { embeddedYaml, textAt } from '../../../core/embedded-yaml.js';
import type { Typed } from '../../../core/manifest.js';
import type { NamespacedName } from '../../../core/settings.js';
import { EVENTING_KEYS } from '../../../releases/config-keys/eventing.js';
import { OTEL } from '../../../releases/minors.js';
import {
  CHANNEL_BASED_BROKER,
  EVENTING_CONFIG_MAPS,
  EVENTING_NAMESPACE,
  type EventingSettings,
} from '../../../releases/third-parties/eventing.js';
import { atLeast } from '../../../releases/version.js';
import { releaseOf } from '../../knative/discover.js';
import { named } from '../../kube/resources.js';
import { Snapshot } from '../../kube/snapshot.js';
import { releaseIn, type LiveInstall } from '../common/checks.js';
import { expectedController } from './objects.js';

/** Those that Eventing's programs watch. `references` judges the others. */
export async function eventingConfigMaps(context: LiveInstall): Promise<NamespacedName[]> {
  const controller = await expectedController(context);
  if (!controller) return [];
  const hasChannel = (await context.workloads()).some(({ metadata }) => metadata.name === 'imc-controller');
  return [
    ...[
      'br-defaults',
      'features',
      'kreference-mapping',
      'logging',
      'observability',
      'ping-defaults',
      'sugar',
    ].map((name) => `config-${name}`),
    'default-ch-webhook',
    ...(atLeast(releaseOf(controller) ?? OTEL, OTEL) ? [] : ['config-tracing']),
    ...(hasChannel ? ['config-imc-event-dispatcher'] : []),
  ].map((name) => ({ namespace: EVENTING_NAMESPACE, name }));
}

/** A live ConfigMap does not show which keys its release has, so only the values of known keys are judged. */
export async function eventingKeyProblems(context: LiveInstall): Promise<{ key: string; line: string }[]> {
  const controller = await expectedController(context);
  if (!controller) return [];
  const release = releaseOf(controller) ?? releaseIn(context);
  const live = await liveConfigMaps(context.snapshot);
  const catalog = withOwnKeys(EVENTING_KEYS, live, release);
  return live.flatMap(({ metadata: { name }, data = {} }) =>
    liveKeyComplaints(name, data, release, catalog).map(({ key, message, remedy }) => ({
      key,
      line: `${EVENTING_NAMESPACE}/${name}, ${key}: ${message}; ${remedy}`,
    })),
  );
}

/** Those of its namespace that are Eventing's own. */
export async function liveConfigMaps(snapshot: Snapshot): Promise<Typed<'ConfigMap'>[]> {
  const all = await snapshot.within(EVENTING_NAMESPACE, 'ConfigMap');
  return all.filter(({ metadata }) => Object.hasOwn(EVENTING_CONFIG_MAPS, metadata.name));
}

/** Why a Broker with the defaults would take no plain event, if it would not. */
export async function brokerObstacle(
  snapshot: Snapshot,
  { broker }: EventingSettings,
): Promise<string | undefined> {
  const configMaps = await liveConfigMaps(snapshot);
  const defaults = embeddedYaml(named(configMaps, 'config-br-defaults'), 'default-br-config');
  if (broker === 'none' && textAt(defaults, 'clusterDefault', 'brokerClass') === CHANNEL_BASED_BROKER)
    return 'the default class of Brokers is not installed';
  return named(configMaps, 'config-features')?.data?.['authentication-oidc']?.toLowerCase() === 'enabled'
    ? 'with authentication-oidc, a Broker takes only events that carry a token'
    : undefined;
}
