import { type Api, idOf } from '../api.js';
import { validateConfigMap } from './knative-admission.js';

/** The ConfigMaps that each webhook watches with no default, by the pod's `app` label. */
const NEEDED: Readonly<Record<string, string[]>> = {
  webhook: ['config-defaults', 'config-features', 'config-autoscaler'],
  'net-istio-webhook': [],
};

/** Read at start where they exist. */
const OPTIONAL = ['config-leader-election'];

/** The last words of a webhook's pod that cannot start. */
export async function startFailureOf(api: Api, pod: any): Promise<string | undefined> {
  const { namespace, labels } = pod.metadata;
  const needed = NEEDED[labels?.app];
  const isKnative = pod.spec.containers[0].env?.some(({ name }: any) => name === 'WEBHOOK_NAME');
  if (!needed || !isKnative) return undefined;
  const names = [...OPTIONAL, ...needed];
  const found = await Promise.all(
    names.map((name) => api.get('configmaps', idOf({ metadata: { namespace, name } }))),
  );
  const fatal = (message: string, error: string) =>
    `${JSON.stringify({ severity: 'EMERGENCY', message, error })}\n`;
  for (const [index, name] of names.entries()) {
    const object = found[index];
    if (!object && needed.includes(name))
      return fatal('Failed to start configmap watcher', `configmap "${name}" not found`);
    const invalid = object && validateConfigMap({ object: { metadata: { name }, data: object.data } });
    if (invalid) return fatal(`Error initializing config "${name}"`, invalid);
  }
  return undefined;
}
