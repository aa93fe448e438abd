import type { KnativeConfig } from '../../config/types.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { tuningWarnings } from '../serving/core/tuning.js';
import { hasDomain } from './settings/config-data.js';

const USUAL_NODE_PORTS = { min: 30000, max: 32767 };

/** What works, but perhaps not as its author expects. */
export function* settingWarnings(config: KnativeConfig, settings: ResolvedSettings): Iterable<string> {
  yield* tuningWarnings(config);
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
