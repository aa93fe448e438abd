import { join } from 'node:path';
import pMap from 'p-map';
import { eventually, FAST_CONTROLLERS, startCluster } from '../test/support/cluster/index.js';
import { folderWith } from '../test/support/files.js';
import type { Measurement } from './measurement.js';
import { runCli, type MeasuredRun } from './run-measured.js';

const FEW = 50;
const MANY = 500;
const GIVE_UP_MS = 300_000;

/** An `apply` with nothing to change, for 500 guarded namespaces against 50. Each has a quota and a Deployment. */
export async function measure(): Promise<Measurement[]> {
  const cluster = await startCluster({ controllerManagerFlags: FAST_CONTROLLERS });
  const secondApply = async (count: number): Promise<MeasuredRun & { requests: number }> => {
    const namespaces = Array.from({ length: count }, (_, index) => `team-${index}`);
    const guardrails = { namespaces, quota: { limits: { cpu: 8 * count, memory: `${8 * count}Gi` } } };
    const config = { version: '1.22', ingress: { provider: 'kourier' }, guardrails };
    const file = join(folderWith({ 'knative.yaml': JSON.stringify(config) }), 'knative.yaml');
    const apply = (): Promise<MeasuredRun> =>
      runCli(['apply', '--yes', '--output=json', '--config', file], { env: cluster.env });
    await apply();
    await pMap(namespaces, (namespace) => cluster.api.apply(idleDeployment(namespace)), { concurrency: 8 });
    const isSettled = async (): Promise<boolean> => {
      const quotas = (await cluster.api.list('resourcequotas')) as { status?: { used?: object } }[];
      return quotas.every(({ status }) => status?.used);
    };
    await eventually('the quotas are counted', isSettled, GIVE_UP_MS);
    const { result, requests } = await cluster.audit(apply);
    if ((JSON.parse(result.stdout) as { changed: boolean }).changed)
      throw new Error('the second apply made changes');
    return { ...result, requests: requests.length };
  };
  try {
    const [few, many] = [await secondApply(FEW), await secondApply(MANY)];
    return [
      { name: `${MANY} guarded namespaces, nothing to change`, value: many.seconds, unit: 's' },
      { name: 'its memory', value: many.megabytes, unit: 'MB', limit: 200 },
      { name: 'its requests', value: many.requests, unit: 'requests' },
      { name: `its requests / those for ${FEW}`, value: many.requests / few.requests, unit: 'x', limit: 1.5 },
    ];
  } finally {
    await cluster.stop();
  }
}

function idleDeployment(namespace: string): object {
  const labels = { app: 'web' };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: 'web', image: 'example.com/web' }] },
  };
  const spec = { replicas: 0, selector: { matchLabels: labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web', namespace }, spec };
}
