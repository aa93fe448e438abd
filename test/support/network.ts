import { join } from 'node:path';
import { toYaml } from '../../core/yaml.js';
import { folderWith } from './files.js';
import { synthesized } from './synth.js';
import { find, standIn, standInPath } from './third-party.js';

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

/** The key `ingress`, with Istio from a manifest of these objects. */
export function istioFrom(objects: readonly object[], settings: object = {}) {
  const folder = folderWith({ 'istio.yaml': objects.map((object) => toYaml(object)).join('---\n') });
  return { istio: { install: 'manifest', manifest: { source: join(folder, 'istio.yaml') }, ...settings } };
}

/** The stand-in as Istio's charts render it: no Namespace, and a gateway that listens on its Service's own ports. */
export function renderedCharts(name = 'istio-ingressgateway', namespace = 'istio-system'): any[] {
  const objects = standIn('istio').filter(({ kind }) => kind !== 'Namespace');
  const [service, deployment] = ['Service', 'Deployment'].map((kind) =>
    find(objects, kind, 'istio-ingressgateway'),
  );
  const labels = { app: name, istio: name.replace('istio-', '') };
  for (const { metadata } of [service, deployment]) Object.assign(metadata, { name, namespace, labels });
  for (const port of service.spec.ports) port.targetPort = port.port;
  service.spec.selector =
    deployment.spec.selector.matchLabels =
    deployment.spec.template.metadata.labels =
      labels;
  return objects;
}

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
