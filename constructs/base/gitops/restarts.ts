import type { KnativeConfig } from '../../../config/types.js';
import { containersOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { configMapName } from '../edit/config-maps.js';

const READ_AT_START: Readonly<Record<string, readonly string[]>> = {
  'config-leader-election': ['buckets'],
  'config-network': [
    'external-domain-tls',
    'cluster-local-domain-tls',
    'system-internal-tls',
    'internal-encryption',
  ],
};

/** No engine restarts a pod for a ConfigMap, so the keys that Knative reads only at start go into its pod templates. */
export function rollOnStartSettings(
  objects: readonly Manifest[],
  config: KnativeConfig['config'] = {},
): void {
  const settings = Object.entries(config).flatMap(([name, keys]) =>
    Object.entries(keys)
      .filter(([key]) => READ_AT_START[configMapName(name)]?.includes(key))
      .map(([key, value]) => `${key}=${String(value)}`),
  );
  if (settings.length === 0) return;
  for (const deployment of ofKind(objects, 'Deployment')) {
    const isReader = containersOf(deployment).some(({ env }) =>
      env?.some(({ name }) => name === 'SYSTEM_NAMESPACE'),
    );
    if (!isReader || !deployment.spec) continue;
    const metadata = (deployment.spec.template.metadata ??= {});
    metadata.annotations = {
      ...metadata.annotations,
      'cdk8s-knative/start-settings': settings.sort().join(','),
    };
  }
}
