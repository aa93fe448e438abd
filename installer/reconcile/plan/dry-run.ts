import pMap from 'p-map';
import { isKind, keyOf, type Manifest } from '../../../core/manifest.js';
import { isCustomResource } from '../../../core/markers.js';
import { KubectlError, type Cluster } from '../../kube/cluster.js';
import { dryRunApply } from '../../kube/objects.js';

/** What the API server makes of an object, or why it refuses it. Neither is set when it could not be asked. */
export interface DryRun {
  readonly result?: Manifest;
  readonly rejection?: string;
}

const REJECTED = /is invalid|denied the request|field not declared in schema|failed to create typed patch/;
// A webhook behind a firewall takes ten seconds for each object.
const WEBHOOK_PATIENCE = { timeoutMs: 15_000 };

export function passesWebhook(object: Manifest): boolean {
  return isKind(object, 'ConfigMap') || isCustomResource(object);
}

/** Dry runs by `keyOf`. Objects that pass a webhook go apart, so that a broken one spoils only theirs. */
export async function dryRuns(cluster: Cluster, objects: readonly Manifest[]): Promise<Map<string, DryRun>> {
  const isAlone = (object: Manifest): boolean => isKind(object, 'Job');
  const batches = [
    objects.filter(passesWebhook),
    objects.filter((object) => !passesWebhook(object) && !isAlone(object)),
    ...objects.filter(isAlone).map((job) => [job]),
  ];
  const answers = await pMap(
    batches,
    (batch) => ask(cluster, batch, batch.some(passesWebhook) ? WEBHOOK_PATIENCE : {}),
    { concurrency: 3 },
  );
  return new Map(answers.flat());
}

/** kubectl prints no object when one fails, so a batch with a rejected object is halved until it is found. */
async function ask(
  cluster: Cluster,
  batch: readonly Manifest[],
  options: object,
): Promise<[string, DryRun][]> {
  try {
    return [...(await dryRunApply(cluster, batch, options))].map(([key, result]) => [key, { result }]);
  } catch (error) {
    if (!(error instanceof KubectlError)) throw error;
    const [first] = batch;
    if (!first || !REJECTED.test(error.stderr)) return [];
    if (batch.length === 1) return [[keyOf(first), { rejection: error.stderr }]];
    const half = Math.ceil(batch.length / 2);
    return [
      ...(await ask(cluster, batch.slice(0, half), options)),
      ...(await ask(cluster, batch.slice(half), options)),
    ];
  }
}
