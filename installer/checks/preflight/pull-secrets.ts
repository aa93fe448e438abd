import { podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { listed } from '../../../core/text.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { pass, skip, warn } from '../check.js';
import { workloadNamespaces, type PreflightContext, type PreflightCheck } from './context.js';

const PULL_SECRET_TYPES = ['kubernetes.io/dockerconfigjson', 'kubernetes.io/dockercfg'];

export const pullSecrets: PreflightCheck = {
  id: 'pull-secrets',
  about:
    'Each pull secret exists wherever our pods run, and in the workload namespaces, where queue-proxy is pulled.',
  async run(context) {
    const { snapshot, settings } = context;
    const names = settings.registry.pullSecrets;
    if (names.length === 0) return skip('the configuration names no pull secret');
    const users = workloadNamespaces(settings);
    const namespaces = [...new Set([...podNamespaces(context), ...users])];
    const gaps = (await Promise.all(names.map((name) => gapsOf(snapshot, name, namespaces)))).flat();
    if (gaps[0]) {
      return warn(
        `the pull secret ${listed(gaps.map(({ name }) => name))} is missing or unusable in ${listed(gaps.map(({ namespace }) => namespace))}, so pods there cannot pull from a private registry`,
        `Create it in each, and the namespace first if need be: kubectl create secret docker-registry ${gaps[0].name} -n ${gaps[0].namespace} --docker-server=... --docker-username=... --docker-password=...`,
        { evidence: gaps.map(({ namespace, name, problem }) => `Secret ${namespace}/${name} ${problem}`) },
      );
    }
    const fact = `${listed(names)} exists in ${listed(namespaces)}`;
    if (users.length > 0) return pass(fact);
    return warn(
      `${fact}, but queue-proxy is pulled in the namespace of each Knative Service, and none is listed`,
      'List them in registry.workloadNamespaces, and create the pull secret there too.',
    );
  },
};

function podNamespaces({ objects, settings }: PreflightContext): string[] {
  const own = objects.filter(podTemplateOf).flatMap(({ metadata }) => metadata.namespace ?? []);
  return [
    settings.namespace,
    ...own,
    ...(settings.istio?.install === 'istioctl' ? [settings.istio.namespace] : []),
  ];
}

/** As a table, which tells where each Secret is and its type, so that its data is never sent. */
async function gapsOf(
  snapshot: Snapshot,
  name: string,
  namespaces: readonly string[],
): Promise<{ namespace: string; name: string; problem: string }[]> {
  const { rows } = await snapshot.cluster.request<{ rows: { cells: string[]; object: Manifest }[] | null }>({
    action: 'read the pull secrets',
    method: 'GET',
    path: '/api/v1/secrets',
    query: { fieldSelector: `metadata.name=${name}` },
    accept: 'application/json;as=Table;g=meta.k8s.io;v=v1',
  });
  const types = new Map(rows?.map(({ cells: [, type], object }) => [object.metadata.namespace, type]));
  return namespaces.flatMap((namespace) => {
    const type = types.get(namespace);
    if (type && PULL_SECRET_TYPES.includes(type)) return [];
    return [
      { namespace, name, problem: type ? `has the type ${type}, which kubelets ignore` : 'does not exist' },
    ];
  });
}
