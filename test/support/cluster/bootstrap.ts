import type { Api } from './api.js';

/** Whether the controllers have made the objects that every cluster has. */
export async function isBootstrapped(api: Api) {
  const lists = ['namespaces', 'serviceaccounts', 'configmaps'].map((resource) => api.list(resource));
  const [namespaces = [], accounts = [], configMaps = []] = await Promise.all(lists);
  const roots = configMaps.filter(({ metadata }) => metadata.name === 'kube-root-ca.crt');
  // These rules reach admin last, by way of view and edit.
  const rules = async (role: string) =>
    (await api.get('clusterroles', role)).rules.map((rule: object) => JSON.stringify(rule));
  const [admin, view] = [await rules('admin'), await rules('system:aggregate-to-view')];
  return (
    [accounts, roots].every(({ length }) => length >= namespaces.length) &&
    view.every((rule: string) => admin.includes(rule))
  );
}
