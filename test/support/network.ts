import { toYaml } from '../../core/yaml.js';
import { synthesized } from './synth.js';
import { standInPath } from './third-party.js';

const manifest = (name: Parameters<typeof standInPath>[0]) => ({ source: standInPath(name) });
const MESH = { sidecarInjection: true, injectNamespaces: ['team-a'] };
const GATEWAYS = { className: 'other', external: 'edge/outer', local: 'edge/inner' };

/** Each provider in each of its modes. */
export const MODES = {
  kourier: { ingress: { provider: 'kourier' } },
  istioctl: { ingress: { istio: MESH } },
  'istio manifest': { ingress: { istio: { install: 'manifest', manifest: manifest('istio') } } },
  'existing istio': { ingress: { istio: { install: 'existing', ...MESH } } },
  contour: { ingress: { provider: 'contour', contour: { manifest: manifest('contour') } } },
  'existing contour': { ingress: { provider: 'contour', contour: { install: 'existing' } } },
  'gateway-api': { ingress: { provider: 'gateway-api', gatewayApi: GATEWAYS } },
};

export const installWith = (...parts: object[]) =>
  synthesized(toYaml(Object.assign({ version: '1.22' }, MODES.kourier, ...parts)));

export const policy = (namespace: string, name: string, spec: object): any => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { namespace, name },
  spec: { podSelector: {}, ...spec },
});

export const defaultDeny = (namespace: string) =>
  policy(namespace, 'deny', { policyTypes: ['Ingress', 'Egress'] });
