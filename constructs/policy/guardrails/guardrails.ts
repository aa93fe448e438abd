import type { Construct } from 'constructs';
import type { GuardrailsConfig } from '../../../config/types.js';
import type { Manifest } from '../../../core/manifest.js';
import { Component, sharedNamespace } from '../../base/component.js';
import type { Customization } from '../../base/customize/props.js';
import { mergeResources, type Requirements } from '../../base/edit/resources.js';
import { hardLimitsOf, shareOfQuota } from './quota.js';

const NAME = 'knative-guardrails';

export const CONTAINER_DEFAULTS: Requirements = {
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
