import { expect, test } from '@jest/globals';
import { keyOf } from '../../../core/manifest.js';
import { COMPONENT_LABEL, MANAGED_BY_LABEL } from '../../../core/markers.js';
import { INVENTORY } from '../../../installer/knative/inventory.js';
import { survey } from '../../../installer/knative/plan/survey.js';
import { differencesOf, type Survey } from '../../../installer/knative/plan/types.js';
import { actionsOf, afterApply, changing, installationOf, planFor } from '../../support/survey.js';

/** Answers a survey's reads with these objects and this inventory. */
function clusterOf({ live, inventory }: Survey): any {
  const record = { ...INVENTORY, data: { 'inventory.json': JSON.stringify(inventory) } };
  const getAll = async (refs: any[]) =>
    new Map(refs.map(keyOf).flatMap((key) => (live.has(key) ? [[key, live.get(key)] as const] : [])));
  return {
    get: async (ref: any) => (keyOf(ref) === keyOf(INVENTORY) ? record : live.get(keyOf(ref))),
    getAll,
    getMostlyLabelled: getAll,
    list: async (resource: any, { fieldSelector }: any = {}) =>
      [...live.values()].filter(
        ({ kind, metadata: { name, labels } }) =>
          kind === (resource.kind ?? resource) &&
          (fieldSelector ? fieldSelector === `metadata.name=${name}` : labels?.[COMPONENT_LABEL]),
      ),
  };
}

const wanted = await installationOf();
const withHpa = afterApply(await installationOf({ extensions: { hpa: true } }));
const planOn = async (held: Survey) => planFor(wanted, await survey(clusterOf(held), wanted));

test('an object that we have disowned stays, whatever the record says', async () => {
  const HPA = 'Deployment/autoscaler-hpa';
  const disowned = changing(withHpa, HPA, (live) => {
    const labels = { ...live.metadata.labels };
    for (const label of [COMPONENT_LABEL, MANAGED_BY_LABEL]) delete labels[label];
    return { ...live, metadata: { ...live.metadata, labels } };
  });
  const usual = actionsOf(differencesOf(await planOn(withHpa)));
  expect(usual).toContain(`prune ${HPA}`);
  const plan = await planOn(disowned);
  expect(plan.refusals).toEqual([]);
  expect(actionsOf(differencesOf(plan))).toEqual(usual.filter((action) => action !== `prune ${HPA}`));
});

test('a newer inventory skips no migration', async () => {
  const older = afterApply(await installationOf({ version: '1.21.0' }));
  expect(wanted.postInstall).not.toEqual([]);
  expect(await planOn({ ...older, inventory: withHpa.inventory })).toMatchObject({
    refusals: [],
    fromVersion: '1.21.0',
    jobs: wanted.postInstall,
  });
});
