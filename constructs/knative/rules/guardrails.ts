import type { KnativeConfig } from '../../../config/types.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import type { Problem } from '../../../core/problem.js';
import { suggest } from '../../../core/suggest.js';
import { resourceProblems } from '../../base/edit/resources.js';
import { CONTAINER_DEFAULTS, QUEUE_PROXY_DEFAULTS } from '../../policy/guardrails/defaults.js';

export function* guardrailProblems(
  { guardrails }: KnativeConfig,
  settings: ResolvedSettings,
): Iterable<Problem> {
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
