import { isKnownMinor } from '../catalog.js';
import type { ProviderComponent } from '../providers/index.js';
import { githubAsset } from '../third-parties/descriptor.js';

/** The components whose unknown releases come from their files. */
export type PublishedComponent = 'serving' | ProviderComponent;

export const CRDS_FILE = 'serving-crds.yaml';
export const CORE_FILE = 'serving-core.yaml';
export const HPA_FILE = 'serving-hpa.yaml';
export const JOBS_FILE = 'serving-post-install-jobs.yaml';

/** The published files that hold each component's objects. */
export const RELEASE_FILES: Readonly<Record<PublishedComponent, readonly string[]>> = {
  serving: [CRDS_FILE, CORE_FILE, HPA_FILE, JOBS_FILE],
  'net-istio': ['net-istio.yaml'],
  'net-kourier': ['kourier.yaml'],
  'net-contour': ['net-contour.yaml'],
  'net-gateway-api': ['net-gateway-api.yaml'],
};

export function isPublished(name: string): name is PublishedComponent {
  return Object.hasOwn(RELEASE_FILES, name);
}

/** The official URL of a release's files, with `{file}` for the name. */
export function officialFiles(component: PublishedComponent, release: string): string {
  const owner = component === 'serving' ? 'knative' : 'knative-extensions';
  return githubAsset(`${owner}/${component}`, `knative-v${release}`, '{file}');
}

/** What shows a file to be the right one, and whole. An object is written as `Kind name`. */
export interface FileFacts {
  /** The objects that no release can do without, or that settings rely on. */
  readonly needs: readonly string[];
  /** The object that ends the newest known release's file, and the path of its last field. */
  readonly last: readonly [object: string, ...path: (string | number)[]];
}

const each = (kind: string, ...names: string[]): string[] => names.map((name) => `${kind} ${name}`);
const CRD = 'CustomResourceDefinition';
const LABELS = ['metadata', 'labels', 'app.kubernetes.io/version'];
const CONTAINER = ['spec', 'template', 'spec', 'containers', 0];

/** False for an object that a minor which we do not know may do without. */
export function isSureToHave(component: PublishedComponent, version: string, object: string): boolean {
  return (
    isKnownMinor(component, version) ||
    RELEASE_FILES[component].some((file) => FILE_FACTS[file]?.needs.includes(object))
  );
}

export const FILE_FACTS: Readonly<Record<string, FileFacts>> = {
  [CRDS_FILE]: {
    needs: each(CRD, 'services.serving.knative.dev', 'revisions.serving.knative.dev'),
    last: [
      `${CRD} images.caching.internal.knative.dev`,
      'spec',
      'versions',
      0,
      'additionalPrinterColumns',
      0,
      'jsonPath',
    ],
  },
  [CORE_FILE]: {
    needs: [
      'Namespace knative-serving',
      ...each('ConfigMap', 'config-deployment', 'config-network'),
      ...each('Deployment', 'activator', 'autoscaler', 'controller', 'webhook'),
      'Secret webhook-certs',
    ],
    last: ['Secret webhook-certs', ...LABELS],
  },
  [HPA_FILE]: {
    needs: ['Deployment autoscaler-hpa'],
    last: ['Service autoscaler-hpa', 'spec', 'selector', 'app'],
  },
  [JOBS_FILE]: {
    needs: ['Job storage-version-migration-serving'],
    last: ['Job cleanup-serving', ...CONTAINER, 'env', 0, 'valueFrom', 'fieldRef', 'fieldPath'],
  },
  'net-istio.yaml': {
    needs: [
      ...each('Gateway', 'knative-ingress-gateway', 'knative-local-gateway'),
      'Service knative-local-gateway',
      'ConfigMap config-istio',
      'Deployment net-istio-controller',
    ],
    last: [
      'ValidatingWebhookConfiguration config.webhook.istio.networking.internal.knative.dev',
      ...['webhooks', 0, 'objectSelector', 'matchLabels', 'app.kubernetes.io/component'],
    ],
  },
  'kourier.yaml': {
    needs: [
      ...each('Deployment', 'net-kourier-controller', '3scale-kourier-gateway'),
      ...each('Service', 'kourier', 'kourier-internal'),
    ],
    last: ['PodDisruptionBudget 3scale-kourier-gateway-pdb', 'spec', 'selector', 'matchLabels', 'app'],
  },
  'net-contour.yaml': {
    needs: ['ConfigMap config-contour', 'Deployment net-contour-controller'],
    last: ['TLSCertificateDelegation knative-serving-certs', 'spec', 'delegations', 0, 'targetNamespaces', 0],
  },
  'net-gateway-api.yaml': {
    needs: ['ConfigMap config-gateway', 'Deployment net-gateway-api-controller'],
    last: ['ConfigMap config-gateway', 'data', '_example'],
  },
  'eventing-crds.yaml': {
    needs: each(CRD, 'brokers.eventing.knative.dev', 'triggers.eventing.knative.dev'),
    last: [`${CRD} triggers.eventing.knative.dev`, 'spec', 'scope'],
  },
  'eventing-core.yaml': {
    needs: [
      ...each('Deployment', 'eventing-controller', 'eventing-webhook'),
      'Secret eventing-webhook-certs',
    ],
    last: [
      'MutatingWebhookConfiguration sinkbindings.webhook.sources.knative.dev',
      'webhooks',
      0,
      'timeoutSeconds',
    ],
  },
  'in-memory-channel.yaml': {
    needs: each('Deployment', 'imc-controller', 'imc-dispatcher'),
    last: ['Secret inmemorychannel-webhook-certs', ...LABELS],
  },
  'mt-channel-broker.yaml': {
    needs: each('Deployment', 'mt-broker-controller', 'mt-broker-filter', 'mt-broker-ingress'),
    last: [
      'HorizontalPodAutoscaler broker-filter-hpa',
      'spec',
      'metrics',
      0,
      'resource',
      'target',
      'averageUtilization',
    ],
  },
  'eventing-post-install.yaml': {
    needs: ['Job storage-version-migration-eventing'],
    last: [
      'Job storage-version-migration-eventing',
      ...CONTAINER,
      'securityContext',
      'seccompProfile',
      'type',
    ],
  },
};
