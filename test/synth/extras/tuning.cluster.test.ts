import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { parseYaml } from '../../../core/yaml.js';
import { TUNING_FILES } from '../../../synth/extras/tuning.js';
import {
  eventually,
  NEWEST_KUBERNETES,
  noControlPlane,
  OLDEST_KUBERNETES,
} from '../../support/cluster/index.js';
import { folderWith } from '../../support/files.js';
import { useCluster } from '../../support/lifecycle.js';
import { kubernetesPrograms } from '../../support/programs.js';
import { describeUnless } from '../../support/skip.js';
import { tunedFlags } from '../../support/tuning.js';

const BOTH = ['fast-rollout', 'fast-node-failure'] as const;

// The oldest Kubernetes runs with them in old-kubernetes.cluster.test.ts.
describeUnless(noControlPlane())('with the flags', () => {
  const { controllerManagerFlags, schedulerFlags } = tunedFlags(BOTH, NEWEST_KUBERNETES);
  const bed = useCluster({ controllerManagerFlags, schedulerFlags });

  test('the controller manager and the scheduler start, and place a pod', async () => {
    await bed.empty();
    const { cluster } = bed;
    await cluster.kubectl(['create', 'deployment', 'app', '--image=app.test/app']);
    const pod = await eventually('a pod is placed', async () =>
      (await cluster.api.list('pods')).find(({ spec }: any) => spec.nodeName),
    );
    expect(pod.metadata.labels.app).toBe('app');
  });
});

for (const kubernetes of [OLDEST_KUBERNETES, NEWEST_KUBERNETES]) {
  describeUnless(noControlPlane(kubernetes))(`on Kubernetes ${kubernetes}`, () => {
    const { files } = tunedFlags(BOTH, kubernetes);

    test('kubeadm knows every field of both files', async () => {
      const cluster = files[TUNING_FILES.kubeadm]!;
      const { apiVersion } = parseYaml(cluster, 'kubeadm')[0] as any;
      // With these stated, kubeadm looks up no release, route or container runtime.
      const node = `apiVersion: ${apiVersion}\nkind: InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.0.2.1}\nnodeRegistration: {name: a, criSocket: "unix:///none"}\n`;
      const text = [`${cluster}kubernetesVersion: v${kubernetes}\n`, files[TUNING_FILES.kubelet], node].join(
        '---\n',
      );
      const read = async (config: string) => {
        const file = join(folderWith({ 'config.yaml': config }), 'config.yaml');
        const kubeadm = join(kubernetesPrograms(kubernetes).path, 'kubeadm');
        return execa(kubeadm, ['config', 'images', 'list', '--config', file], { reject: false });
      };
      expect(await read(text)).toMatchObject({ exitCode: 0, stderr: '' });
      expect((await read(text.replace('kubeAPIQPS', 'kubeQPS'))).stderr).toContain('kubeQPS');
      expect((await read(text.replace('extraArgs', 'moreArgs'))).stderr).toContain('moreArgs');
    });
  });
}
