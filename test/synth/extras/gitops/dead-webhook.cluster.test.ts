import { expect, test } from '@jest/globals';
import { parseManifests } from '../../../../core/yaml.js';
import { settled } from '../../../support/cluster/faults.js';
import { eventually, noControlPlane } from '../../../support/cluster/index.js';
import { NS } from '../../../support/installs.js';
import { useCluster } from '../../../support/lifecycle.js';
import { describeUnless } from '../../../support/skip.js';
import { applyAs } from './engine.js';
import { underEngine } from './support.js';

const KOURIER = 'ingress: {provider: kourier}';
const mend = (value: string) => `workloads: {webhook: {env: {MENDED: ${value}}}}`;
const VALIDATOR = 'config.webhook.serving.knative.dev';

describeUnless(noControlPlane())('a simulated engine, and a dead webhook', () => {
  const bed = useCluster();
  const kubectl = (line: string) => bed.cluster.kubectl([...line.split(' '), '-n', NS]);
  let hasCrds = false;
  /** No commit here changes a CRD, and no webhook judges one, so only the first sync sends them. */
  async function apply(objects: any[], dryRun = false) {
    const sent = objects.filter(({ kind }) => !hasCrds || kind !== 'CustomResourceDefinition');
    await applyAs(bed.cluster.api, 'engine', sent, { force: true, dryRun });
  }
  const webhookIs = (state: 'up' | 'down') =>
    eventually(`the webhook is ${state}`, async () => {
      const { webhooks } = await bed.cluster.api.get('validatingwebhookconfigurations', VALIDATOR);
      return webhooks[0].rules && bed.cluster.network.hasReadyPod(`${NS}/webhook`) === (state === 'up');
    });
  const restart = async () => {
    await kubectl('delete pods -l app=webhook');
    await webhookIs('down');
  };

  /** Each Kustomization waits for the one before, and applies nothing unless all its objects pass a dry run. */
  async function flux(...lines: string[]) {
    const { files, read } = await underEngine('flux', KOURIER, ...lines);
    for (const { spec } of read('flux.yaml')) {
      const folder = spec.path.replace('./knative/prod/', '');
      const objects = parseManifests(files[`${folder}/${folder.split('/').at(-1)}.yaml`]!, folder);
      await apply(objects, true);
      await apply(objects);
      if (folder.endsWith('workloads')) return;
    }
  }

  /** Each wave waits for the one before. */
  async function argocd(...lines: string[]) {
    const { objects, find } = await underEngine('argocd', KOURIER, ...lines);
    const waveOf = ({ metadata }: any) => Number(metadata.annotations['argocd.argoproj.io/sync-wave']);
    for (let wave = 0; wave <= waveOf(find('Deployment', 'webhook')); wave++) {
      const due = objects.filter((object) => waveOf(object) === wave);
      await apply(due);
    }
  }

  async function recovered() {
    await webhookIs('up');
    await settled(bed.cluster);
  }

  /** A webhook that runs still denies, and one that a value crashed takes the commit that corrects it. */
  async function correctAnInvalidValue() {
    const invalid =
      'patches: [{target: {kind: ConfigMap, name: config-autoscaler}, merge: {data: {min-scale: "-1"}}}]';
    await expect(flux(invalid)).rejects.toThrow('denied the request');

    const recover = bed.cluster.network.setFault(`${NS}/webhook`, 'refused');
    await flux(invalid);
    await restart();
    recover();
    await flux();
    await kubectl('delete pods -l app=webhook');
    await recovered();
  }

  /** What was deleted comes back, and a mended Deployment applies. */
  async function putBackWhatWasDeleted(sync: typeof flux) {
    await kubectl('delete configmap/config-defaults service/webhook');
    await restart();
    await sync(mend(sync.name));
    await recovered();
  }

  /** With an older synth's failurePolicy nothing applies, until that configuration is deleted. */
  async function getPastAnOlderPolicy() {
    const patch = { webhooks: [{ name: VALIDATOR, failurePolicy: 'Fail' }] };
    await kubectl(`patch validatingwebhookconfiguration ${VALIDATOR} -p ${JSON.stringify(patch)}`);
    await kubectl('delete configmap config-defaults');
    await restart();
    await expect(flux(mend('older'))).rejects.toThrow('failed calling webhook');
    await kubectl(`delete validatingwebhookconfiguration ${VALIDATOR}`);
    await flux(mend('older'));
    await recovered();
  }

  // Each part ends with a sound install, which spares a restore.
  test('a sync recovers from an invalid value, from deleted objects and from an older failurePolicy', async () => {
    await bed.empty();
    await flux();
    hasCrds = true;
    await recovered();

    await correctAnInvalidValue();
    await putBackWhatWasDeleted(flux);
    await getPastAnOlderPolicy();
    await putBackWhatWasDeleted(argocd);
  });
});
