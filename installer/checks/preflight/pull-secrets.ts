import pMap from 'p-map';
import { isKind, ofKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { listed, qualified } from '../../../core/text.js';
import type { NamespacedName } from '../../../releases/types.js';
import { unlistedWorkloads } from '../../addons/index.js';
import { notApplicable, pass, warn } from '../../engine/check.js';
import type { Snapshot } from '../../kube/snapshot.js';
import { workloadNamespaces, type PreflightCheck, type PreflightContext } from './context.js';
import { unnamedSecrets } from './pull-accounts.js';

const PULL_SECRET_TYPES = ['kubernetes.io/dockerconfigjson', 'kubernetes.io/dockercfg'];

type Rows = { readonly rows: { cells: string[]; object: Manifest }[] | null };
type Gap = NamespacedName & { readonly problem: string };

export const pullSecrets: PreflightCheck = {
  id: 'pull-secrets',
  about:
    "Each pull secret exists wherever our pods run, and in the workload namespaces, where your Services' ServiceAccounts name it for queue-proxy.",
  async run(context) {
    const { snapshot, settings } = context;
    const users = workloadNamespaces(settings);
    const wanted = wantedSecrets(context, users);
    const names = [...new Set(wanted.map(({ name }) => name))];
    if (names.length === 0) return notApplicable('the configuration names no pull secret');
    const homesOf = (secrets: readonly NamespacedName[]): string[] => [
      ...new Set(secrets.map(({ namespace }) => namespace)),
    ];
    const namespaces = homesOf(wanted);
    const lookUp = (name: string): Promise<Gap[]> =>
      gapsOf(snapshot, name, homesOf(wanted.filter((secret) => secret.name === name)));
    const brought = ofKind(context.objects, 'Secret').map(qualified);
    const gaps = (await Promise.all(names.map(lookUp)))
      .flat()
      .filter(({ namespace, name }) => !brought.includes(`${namespace}/${name}`));
    if (gaps[0]) {
      return warn(
        `the pull secret ${listed(gaps.map(({ name }) => name))} is missing or unusable in ${listed(gaps.map(({ namespace }) => namespace))}, so pods there cannot pull from a private registry`,
        `Create it in each, and the namespace first if need be: kubectl create secret docker-registry ${gaps[0].name} -n ${gaps[0].namespace} --docker-server=... --docker-username=... --docker-password=...`,
        { evidence: gaps.map(({ namespace, name, problem }) => `Secret ${namespace}/${name} ${problem}`) },
      );
    }
    const fact = `${listed(names)} exists in ${listed(namespaces)}`;
    if (settings.registry.pullSecrets.length === 0) return pass(fact);
    if (users.length === 0) {
      return warn(
        `${fact}, but queue-proxy is pulled in the namespace of each Knative Service, and none is listed`,
        "List them in registry.workloadNamespaces. Create the pull secret there too, and add it to your Services' ServiceAccounts.",
      );
    }
    const causes = await pMap(users, (namespace) => unnamedSecrets(context, namespace), { concurrency: 8 });
    const lacking = users.filter((_, index) => causes[index]?.length);
    if (lacking.length === 0) return pass(fact);
    return warn(
      `${fact}, but pods of Services in ${listed(lacking)} would not use it, so they cannot pull queue-proxy from a private registry`,
      `Add it to the imagePullSecrets of each that is named: kubectl edit serviceaccount default -n ${lacking[0]}`,
      { evidence: causes.flat() },
    );
  },
};

/** Those that the objects name, and the configured ones where others make the pods. */
function wantedSecrets(context: PreflightContext, users: readonly string[]): NamespacedName[] {
  const { objects, settings } = context;
  const { namespace, registry } = settings;
  const elsewhere = [
    namespace,
    ...unlistedWorkloads(context).flatMap(({ metadata }) => metadata.namespace ?? []),
    ...users,
  ];
  const named = objects.flatMap((object) => {
    const holder = isKind(object, 'ServiceAccount') ? object : podTemplateOf(object)?.spec;
    const { namespace: home } = object.metadata;
    return (holder?.imagePullSecrets ?? []).flatMap(({ name }) =>
      name && home ? { name, namespace: home } : [],
    );
  });
  return [
    ...named,
    ...elsewhere.flatMap((home) => registry.pullSecrets.map((name) => ({ name, namespace: home }))),
  ];
}

/** As a table, which tells where each Secret is and its type, so that its data is never sent. */
async function gapsOf(snapshot: Snapshot, name: string, namespaces: readonly string[]): Promise<Gap[]> {
  const query = { fieldSelector: `metadata.name=${name}` };
  const { rows } = await snapshot.cluster.getTable<Rows>('read the pull secrets', '/api/v1/secrets', query);
  const types = new Map(rows?.map(({ cells: [, type], object }) => [object.metadata.namespace, type]));
  return namespaces.flatMap((namespace) => {
    const type = types.get(namespace);
    if (type && PULL_SECRET_TYPES.includes(type)) return [];
    return [
      { namespace, name, problem: type ? `has the type ${type}, which kubelets ignore` : 'does not exist' },
    ];
  });
}
