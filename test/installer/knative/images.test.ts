import { describe, expect, test } from '@jest/globals';
import { isPulled, proofJob } from '../../../installer/knative/stages/proof/job.js';
import { ownPlaces } from '../../../installer/knative/stages/proof/places.js';
import { addedImages, imagesOf, newPulls } from '../../../installer/knative/plan/images.js';
import { istioManifest } from '../../support/installs.js';
import { describeUnless } from '../../support/skip.js';
import { afterApply, changing, installationOf, planFor } from '../../support/survey.js';
import { noUpstream } from '../../support/upstream.js';

const mirrors = { '*': 'mirror.example.com' };

async function planOf(before: object, after: object, inventory = {}) {
  return planFor(await installationOf(after), afterApply(await installationOf(before), inventory));
}
const toProve = async (...args: Parameters<typeof planOf>) => imagesOf(newPulls(await planOf(...args)));

describe('the images to prove', () => {
  test('none with nothing to change, nor for a workload that is put back', async () => {
    const installation = await installationOf();
    const survey = changing(afterApply(installation), 'Deployment/activator', () => undefined);
    expect(newPulls(await planFor(installation, survey))).toEqual([]);
  });

  test('queue-proxy again after an unfinished run', async () => {
    expect(await toProve({}, {}, { state: 'applying' })).toEqual([expect.stringContaining('cmd/queue')]);
  });

  test("a step's whole set with its Jobs, under the names that the nodes are given", async () => {
    const registry = { mirrors, rewrite: false };
    const images = await toProve({ version: '1.21', registry }, { registry });
    expect(String(images)).toMatch(/cmd\/activator.*cmd\/migrate.*cmd\/queue/);
    expect(String(images)).not.toContain('mirror.example.com');
  });

  test('ours are pulled with the secrets of their ServiceAccount and their placement, but not as that account', async () => {
    const registry = { mirrors, pullSecrets: ['login'] };
    const plan = await planOf({}, { registry, workloads: { activator: { nodeSelector: { pool: 'edge' } } } });
    const places = ownPlaces(plan, newPulls(plan));
    expect(places.filter(({ pod }) => pod.nodeSelector?.pool).map(({ pulls }) => imagesOf(pulls))).toEqual([
      [expect.stringMatching(/^mirror.example.com.*activator/)],
    ]);
    for (const { pod } of places) {
      expect(pod.imagePullSecrets).toEqual([{ name: 'login' }]);
      expect(pod.serviceAccountName).toBeUndefined();
    }
  });

  test.each([
    [{ injectNamespaces: ['team'] }, [/^mirror.*queue/, /^mirror.*proxyv2/]],
    [{ injectNamespaces: ['team'], install: 'existing' }, [/queue/]],
    [{}, [/queue/]],
  ])("users' pods with Istio %j", async (istio, images) => {
    const installation = await installationOf({ ingress: { istio }, registry: { mirrors } });
    expect(addedImages(await planFor(installation, afterApply(installation)))).toEqual(
      images.map((image) => expect.stringMatching(image)),
    );
  });
});

describeUnless(noUpstream)('Istio from a manifest', () => {
  test('a replaced sidecar is proven, and no image that only an unused template names', async () => {
    const ingress = istioManifest('1.22.0', { injectNamespaces: ['team'] });
    const registry = { images: { 'istio-proxy': 'mirror.example.com/sidecar:1' } };
    expect(await toProve({ ingress }, { ingress, registry })).toEqual(['mirror.example.com/sidecar:1']);
    expect(String(await toProve({ ingress }, { ingress, registry: { mirrors } }))).not.toContain('busybox');
  });
});

describe('the proof', () => {
  const place = { namespace: 'team', pod: {}, pulls: [{ image: 'a' }, { image: 'b' }], services: [] };

  test("its containers share a LimitRange's maximum for a pod", () => {
    const ranges = [
      { type: 'Pod', max: { cpu: '100m' } },
      { type: 'Container', min: { memory: '64Mi' } },
    ];
    expect(proofJob(place, ranges, 1).spec?.template.spec?.containers[1].resources).toMatchObject({
      requests: { cpu: '0', memory: '64Mi' },
      limits: { cpu: '50m', memory: '64Mi' },
    });
  });

  test.each([
    [true, { waiting: { reason: 'CreateContainerConfigError' } }],
    [true, { waiting: { reason: 'CreateContainerError' } }],
    [true, { terminated: { reason: 'StartError', containerID: 'containerd://1' } }],
    [false, { waiting: { reason: 'ContainerCreating' } }],
    [false, { waiting: { reason: 'ErrImagePull' } }],
    [false, { terminated: { reason: 'ContainerStatusUnknown' } }],
  ])('pulled is %s for %j', (expected, state) => {
    expect(isPulled({ imageID: '', state } as any)).toBe(expected);
  });
});
