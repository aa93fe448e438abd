import type { Construct } from 'constructs';
import type { GuardrailsConfig, KnativeConfig, Resources } from '../../../config/types.js';
import type { Manifest } from '../../../core/manifest.js';
import type { Problem } from '../../../core/problem.js';
import { formatQuantity, parseQuantity } from '../../../core/quantity.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { suggest } from '../../../core/suggest.js';
import { Component, sharedNamespace } from '../../base/component.js';
import type { Customization } from '../../base/customize/props.js';
import { mergeResources, resourceProblems, type Requirements } from '../../base/edit/resources.js';
import type { DerivedKey, Feature } from '../../base/feature.js';

const MEBIBYTE = 2n ** 20n;

const NAME = 'knative-guardrails';

const CONTAINER_DEFAULTS: Requirements = {
  requests: { cpu: '100m', memory: '128Mi' },
  limits: { cpu: '1', memory: '256Mi' },
};

export interface GuardrailsProps extends Customization, Omit<GuardrailsConfig, 'queueProxy'> {
  /**
   * Namespaces of the list that another construct creates.
   * @default none
   */
  readonly exceptNamespaces?: readonly string[];
}

/** Default resources and a quota for the namespaces in which users run Services. */
export class Guardrails extends Component {
  constructor(scope: Construct, id: string, props: GuardrailsProps) {
    const namespaces = [...new Set(props.namespaces)];
    const created = namespaces.filter((name) => !props.exceptNamespaces?.includes(name));
    super(scope, id, 'guardrails', props, {
      objects: [
        ...created.map((name) => sharedNamespace(name)),
        ...namespaces.map((namespace) => limitRange(namespace, props)),
        ...quotas(namespaces, props),
      ],
    });
  }
}

function limitRange(namespace: string, { defaults }: GuardrailsProps): Manifest {
  const { requests, limits } = mergeResources(CONTAINER_DEFAULTS, defaults);
  return {
    apiVersion: 'v1',
    kind: 'LimitRange',
    metadata: { name: NAME, namespace },
    spec: { limits: [{ type: 'Container', defaultRequest: { ...requests }, default: { ...limits } }] },
  };
}

function quotas(namespaces: readonly string[], props: GuardrailsProps): Manifest[] {
  if (!props.quota) return [];
  if (props.platform !== 'openshift') {
    return namespaces.map((namespace) => ({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: NAME, namespace },
      spec: { hard: shareOfQuota(props, namespace) },
    }));
  }
  const isListed = { key: 'kubernetes.io/metadata.name', operator: 'In', values: namespaces };
  return [
    {
      apiVersion: 'quota.openshift.io/v1',
      kind: 'ClusterResourceQuota',
      metadata: { name: NAME },
      spec: {
        selector: { labels: { matchExpressions: [isListed] } },
        quota: { hard: hardLimitsOf(props.quota) },
      },
    },
  ];
}

// Without values of its own, queue-proxy would take the containers' defaults, and a pod twice the quota.
const QUEUE_PROXY_DEFAULTS: Requirements = {
  requests: { cpu: '25m', memory: '50Mi' },
  limits: { cpu: '250m', memory: '128Mi' },
};

export const resourceGuardrails: Feature = {
  settings: ({ guardrails }) => ({
    guardrails: guardrails && { namespaces: [...new Set(guardrails.namespaces)] },
  }),
  rules: [guardrailProblems],
  derivedKeys: queueProxyKeys,
  add(scope, { config: { guardrails }, settings, props }) {
    const exceptNamespaces = settings.istio?.injectNamespaces;
    if (guardrails) new Guardrails(scope, 'guardrails', { ...props, ...guardrails, exceptNamespaces });
  },
};

function queueProxyKeys({ guardrails }: KnativeConfig): DerivedKey[] {
  if (!guardrails) return [];
  const { requests = {}, limits = {} } = mergeResources(QUEUE_PROXY_DEFAULTS, guardrails.queueProxy);
  return Object.entries({ request: requests, limit: limits }).flatMap(([side, amounts]) =>
    Object.entries(amounts).map(([resource, value]) => ({
      configMap: 'config-deployment',
      key: `queue-sidecar-${resource}-${side}`,
      value,
      from: 'guardrails.queueProxy',
    })),
  );
}

function* guardrailProblems({ guardrails }: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  if (!guardrails) return;
  const { namespaces, defaults, queueProxy, quota, shares = {} } = guardrails;
  yield* resourceProblems(CONTAINER_DEFAULTS, defaults, ['guardrails', 'defaults']);
  yield* resourceProblems(QUEUE_PROXY_DEFAULTS, queueProxy, ['guardrails', 'queueProxy']);
  yield* resourceProblems({}, quota, ['guardrails', 'quota']);

  const reserved = [settings.namespace, settings.ingress.gateway?.namespace, 'kube-system'];
  for (const [index, name] of namespaces.entries()) {
    if (!reserved.includes(name)) continue;
    yield {
      path: ['guardrails', 'namespaces', index],
      message: `guardrails in ${name} could keep the system's own pods from starting`,
      remedy: 'list only the namespaces of your users; "workloads" sizes ours',
    };
  }

  const path = ['guardrails', 'shares'];
  if (guardrails.shares && !quota)
    yield { path, message: 'there is no quota to share', remedy: 'add "quota", or remove this key' };
  else if (guardrails.shares && settings.platform === 'openshift') {
    yield {
      path,
      message: 'on OpenShift the namespaces draw from one ClusterResourceQuota, which has no shares',
      remedy: 'remove this key',
    };
  }
  for (const name of Object.keys(shares).filter((share) => !namespaces.includes(share))) {
    yield {
      path: [...path, name],
      message: 'this is not one of guardrails.namespaces',
      remedy: suggest(name, namespaces),
    };
  }
}

/** A quota's `hard` map: `requests.cpu`, `limits.memory` and so on. */
function hardLimitsOf(quota: Resources): Record<string, string> {
  const { requests = {}, limits = {} } = mergeResources({}, quota);
  return Object.fromEntries([
    ...Object.entries(requests).map(([resource, amount]) => [`requests.${resource}`, amount] as const),
    ...Object.entries(limits).map(([resource, amount]) => [`limits.${resource}`, amount] as const),
  ]);
}

/** One namespace's part of the quota. Parts are rounded down, so their sum never exceeds the total. */
export function shareOfQuota(
  { namespaces, quota = {}, shares = {} }: GuardrailsConfig,
  namespace: string,
): Record<string, string> {
  const weights = new Map(Object.entries(shares));
  const weightOf = (name: string): bigint => BigInt(weights.get(name) ?? 1);
  const allWeights = [...new Set(namespaces)].reduce((sum, name) => sum + weightOf(name), 0n);

  const partOf = (resource: string, total: string): string => {
    const unitsInOne = resource.endsWith('cpu') ? 1000 : 1;
    const units =
      BigInt(Math.floor(Number((parseQuantity(total) * unitsInOne).toPrecision(15)))) * weightOf(namespace);
    const part = units / allWeights;
    // A part that does not come out even reads better in whole mebibytes.
    const isRagged = unitsInOne === 1 && units % allWeights !== 0n && part > 100n * MEBIBYTE;
    return formatQuantity(resource, Number(isRagged ? part - (part % MEBIBYTE) : part) / unitsInOne);
  };
  return Object.fromEntries(
    Object.entries(hardLimitsOf(quota)).map(([resource, total]) => [resource, partOf(resource, total)]),
  );
}
