import type { KnativeConfig } from '../../../config/types.js';
import { publicDomainsOf } from '../../../constructs/knative/edge/index.js';
import type { Files } from '../../../core/manifest.js';
import type { Installation } from '../../../core/settings.js';
import { haproxyConfig } from './haproxy.js';
import { zoneFiles } from './zone.js';

/** The load balancer's configuration and the DNS zones that point to it. */
export function edgeFiles(config: KnativeConfig, { settings }: Installation): Files {
  const { edge } = config;
  const { http, https } = settings.ingress.service?.nodePorts ?? {};
  if (!edge || !http || !https) return {};
  return {
    'extras/haproxy.cfg': haproxyConfig(edge, { http, https }),
    ...zoneFiles(publicDomainsOf(config, settings), edge.address),
  };
}
