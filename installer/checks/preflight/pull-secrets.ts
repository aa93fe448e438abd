import { podTemplateOf } from '../../../core/manifest.js';
import { Unreadable, type Snapshot } from '../../kube/snapshot.js';
import { pass, skip, warn } from '../check.js';
import { listed } from '../../../core/text.js';
import { workloadNamespaces, type Preflight, type PreflightCheck } from './context.js';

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

function podNamespaces({ objects, settings }: Preflight): string[] {
  const own = objects.filter(podTemplateOf).flatMap(({ metadata }) => metadata.namespace ?? []);
  return [
    settings.namespace,
    ...own,
    ...(settings.istio?.install === 'istioctl' ? [settings.istio.namespace] : []),
  ];
}

/** kubectl prints only where each Secret is and its type, so that its data never gets here. */
async function gapsOf(
  snapshot: Snapshot,
  name: string,
  namespaces: readonly string[],
): Promise<{ namespace: string; name: string; problem: string }[]> {
  const result = await snapshot.attempt([
    'get',
    'secrets',
    '--all-namespaces',
    `--field-selector=metadata.name=${name}`,
    '--output=jsonpath={range .items[*]}{.metadata.namespace} {.type}{"\\n"}{end}',
  ]);
  if (!result.ok) throw new Unreadable('the pull secrets', result);
  const types = new Map(result.stdout.split('\n').map((line) => line.split(' ') as [string, string]));
  return namespaces.flatMap((namespace) => {
    const type = types.get(namespace);
    if (type && PULL_SECRET_TYPES.includes(type)) return [];
    return [
      { namespace, name, problem: type ? `has the type ${type}, which kubelets ignore` : 'does not exist' },
    ];
  });
}
