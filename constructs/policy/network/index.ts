import type { Construct } from 'constructs';
import type { KnativeConfig } from '../../../config/types.js';
import { ofKind, podTemplateOf } from '../../../core/manifest.js';
import { networkOf } from '../../../core/network.js';
import type { Problem } from '../../../core/problem.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { PodGroup } from '../../../releases/network.js';
import { finishedObjects } from '../../base/api-object.js';
import { Component, sharedNamespace } from '../../base/component.js';
import type { Feature, InstallContext } from '../../base/feature.js';
import { istio } from '../../networking/istio/index.js';
import { policiesFor, type PolicyOptions } from './policies.js';

/** What lets Knative work under default-deny. It is made from the components that `scope` has so far. */
export class NetworkPolicies extends Component {
  constructor(scope: Construct, id: string, context: InstallContext) {
    const { config, settings, props } = context;
    const objects = finishedObjects(scope);
    const usesHostNetwork = ({ name, namespace }: PodGroup): boolean => {
      const workload = objects.find(
        (each) => each.metadata.name === name && each.metadata.namespace === namespace && podTemplateOf(each),
      );
      // What istioctl installs is in no object.
      const pod = workload ? podTemplateOf(workload)?.spec : config.workloads?.[name];
      return pod?.hostNetwork ?? false;
    };
    const options: PolicyOptions = {
      namespaces: [],
      alreadyIsolated: [],
      ...settings.networkPolicies,
      usesHostNetwork,
    };
    const operator = settings.istio && istio.external?.(context).istioOperator;
    const network = networkOf(settings, objects, operator);
    const policies = policiesFor(network, options);

    const ours = network.groups.flatMap(({ namespace, isForeign }) => (isForeign ? [] : (namespace ?? [])));
    const made = ofKind(objects, 'Namespace').map(({ metadata }) => metadata.name);
    const missing = [...new Set([...ours, ...options.namespaces])].filter((name) => !made.includes(name));
    super(scope, id, 'network-policies', props, {
      objects: [...missing.map((name) => sharedNamespace(name)), ...policies],
    });
  }
}

export const networkPolicies: Feature = {
  settings({ networkPolicies: given }) {
    if (!given || given.enabled === false) return {};
    const { namespaces, alreadyIsolated, apiServerPorts, dnsPorts, prometheusNamespace } = given;
    return {
      networkPolicies: {
        namespaces: [...new Set(namespaces)],
        alreadyIsolated: [...new Set(alreadyIsolated)],
        apiServerPorts: apiServerPorts && [...new Set(apiServerPorts)],
        dnsPorts: dnsPorts && [...new Set(dnsPorts)],
        prometheusNamespace,
      },
    };
  },
  rules: [isolationProblems],
  add(scope, context) {
    if (context.settings.networkPolicies) new NetworkPolicies(scope, 'network-policies', context);
  },
};

function* isolationProblems(config: KnativeConfig, settings: ResolvedSettings): Iterable<Problem> {
  if (!settings.networkPolicies) return;
  const { externalService, localService } = config.ingress?.gatewayApi ?? {};
  const known = [
    ...settings.networkPolicies.namespaces,
    ...networkOf(settings, []).groups.map(({ namespace }) => namespace),
    ...[externalService, localService].map((service) => service?.split('/')[0]),
  ];
  for (const [index, name] of (config.networkPolicies?.alreadyIsolated ?? []).entries()) {
    if (known.includes(name)) continue;
    yield {
      path: ['networkPolicies', 'alreadyIsolated', index],
      message: `no pod that Knative needs is known to run in ${name}`,
      remedy: 'if Services run there, add it to "namespaces" too',
    };
  }
}
