import { expect, test } from '@jest/globals';
import { parseYaml } from '../../../core/yaml.js';
import { TUNING_FILES } from '../../../synth/extras/tuning.js';
import { synthesized } from '../../support/synth.js';
import { tunedFlags } from '../../support/tuning.js';

const BOTH = ['fast-rollout', 'fast-node-failure'] as const;

async function tuned(settings: string) {
  const result = await synthesized(`ingress: {provider: kourier}\n${settings}`);
  const files = result.files();
  const read = (path: string): any => files[path] && parseYaml(files[path], path)[0];
  const env = result.find('Deployment', 'controller').spec.template.spec.containers[0].env;
  return {
    kubelet: read(TUNING_FILES.kubelet),
    kubeadm: read(TUNING_FILES.kubeadm),
    limits: env.filter(({ name }: any) => name.startsWith('KUBE_API')).map(({ value }: any) => value),
    warnings: result.warnings.join('\n'),
  };
}

test("fast-rollout raises every client's limits, and leaves the watch on nodes alone", async () => {
  const { kubelet, kubeadm, limits, warnings } = await tuned('version: 1.11.1\ntuning: [fast-rollout]');
  const client = { 'kube-api-qps': '500', 'kube-api-burst': '1000' };
  expect(kubelet).toEqual({
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    kubeAPIQPS: 50,
    kubeAPIBurst: 100,
  });
  expect(kubeadm.scheduler.extraArgs).toEqual(client);
  expect(kubeadm.controllerManager.extraArgs).toEqual({
    ...client,
    'concurrent-deployment-syncs': '50',
    'concurrent-endpoint-syncs': '50',
    'concurrent-service-endpoint-syncs': '50',
    'concurrent-replicaset-syncs': '50',
    'concurrent-namespace-syncs': '100',
    'concurrent-service-syncs': '100',
  });
  expect(limits).toEqual(['200', '400']);
  expect(warnings).not.toContain('NotReady');
});

test('fast-node-failure is a choice of its own, with a warning', async () => {
  const { kubelet, kubeadm, limits, warnings } = await tuned('version: 1.22.1\ntuning: [fast-node-failure]');
  expect(kubelet).toMatchObject({ nodeStatusUpdateFrequency: '3s', nodeStatusReportFrequency: '5m' });
  expect(kubeadm).toEqual({
    apiVersion: 'kubeadm.k8s.io/v1beta4',
    kind: 'ClusterConfiguration',
    controllerManager: {
      extraArgs: [
        { name: 'node-monitor-period', value: '2s' },
        { name: 'node-monitor-grace-period', value: '20s' },
      ],
    },
  });
  expect(limits).toEqual([]);
  expect(warnings).toMatch(/under 50s can mark healthy nodes NotReady/);
});

test('without tuning nothing is written or raised', async () => {
  expect(await tuned('version: 1.22.1')).toMatchObject({
    kubelet: undefined,
    kubeadm: undefined,
    limits: [],
  });
});

test('a flag is left out of the Kubernetes that may lack it', () => {
  expect(tunedFlags(BOTH, '1.35').controllerManagerFlags).toContain('--concurrent-service-syncs=100');
  expect(tunedFlags(BOTH, '1.36').controllerManagerFlags).not.toContain('--concurrent-service-syncs=100');
});
