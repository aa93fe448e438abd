import { isKind, keyOf, nameOf, type Manifest } from '../../core/manifest.js';
import { componentOf } from '../../core/markers.js';
import type { Installation, ResolvedSettings } from '../../core/settings.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { DEPENDENCIES, thirdPartyNamed } from '../../releases/third-parties/index.js';
import type { InstalledObjects } from '../knative/installed.js';
import type { InventoryEntry } from '../knative/inventory.js';
import { foreignContents } from './namespaces.js';
import { isOurs } from './ownership.js';
import { readOrReason } from '../kube/served.js';
import { planTakeBack } from './foreign-fields.js';
import { describeUse, findInUse } from '../addons/shared.js';
import {
  wholeChange,
  type ApplyPlan,
  type ForeignChange,
  type Lookups,
  type PlanOptions,
  type Removal,
} from './types.js';

interface Pruning extends Pick<ApplyPlan, 'removals' | 'sharing' | 'kept' | 'removesIstioctl' | 'warnings'> {
  readonly takeBacks: readonly ForeignChange[];
}

/** What becomes of the recorded objects that have left the configuration. */
export async function planPruning(
  { settings, objects, foreignFields, postInstall }: Installation,
  { inventory, entries, live }: InstalledObjects,
  lookups: Lookups,
  { removeShared = false }: PlanOptions = {},
): Promise<Pruning> {
  const wanted = new Set([...objects, ...postInstall].map(keyOf));
  const stillForeign = new Set(foreignFields.map(keyOf));
  const takeBacks: ForeignChange[] = [];
  const released: Removal[] = [];
  const doomed: Manifest[] = [];
  for (const [key, entry] of entries) {
    const object = live.get(key);
    if (!object || wanted.has(key)) continue;
    if (entry.fields) {
      if (!stillForeign.has(key)) takeBacks.push(planTakeBack(entry, object));
    } else if (isOurs(object, entry)) {
      const reason = reasonToStay(entry, settings);
      if (reason) released.push(wholeChange(object, 'release', reason));
      else if (isPrunable(entry) && !object.metadata.deletionTimestamp) doomed.push(object);
    }
  }

  const istioctl = settings.istio ? undefined : inventory?.istioctl;
  const byIstioctl = istioctl ? await lookups.istioctlObjects(istioctl.namespace) : [];
  const recorded = [...entries].flatMap(([key, entry]) =>
    entry.fields || isFromOwnChart(entry) ? [] : (live.get(key) ?? []),
  );
  const sharing = {
    leaving: DEPENDENCIES.filter((party) => !party.settingsIn(settings)).map(({ name }) => name),
    ours: [...recorded, ...byIstioctl],
    planned: objects.filter((object) => !componentOf(object) && !live.has(keyOf(object))),
    removeShared,
  };
  const mayServeGateways = PROVIDERS[settings.ingress.provider].gatewayObjects;
  const unwanted = mayServeGateways
    ? []
    : byIstioctl.filter((object) => !isKind(object, 'CustomResourceDefinition'));
  const inUse = await findInUse([...doomed, ...unwanted], sharing, lookups);
  const kept = removeShared ? [] : inUse;
  const going = removeShared
    ? [...doomed, ...unwanted]
    : doomed.filter((object) => !kept.some((each) => each.objects.includes(object)));
  return {
    removals: [...(await planDeletions(going, lookups)), ...released],
    takeBacks,
    sharing,
    kept,
    removesIstioctl: removeShared && istioctl !== undefined && !mayServeGateways,
    warnings: inUse.map((each) => describeUse(each, removeShared)),
  };
}

/** Only a purge removes the CRDs of Knative and of the software that it brings. */
function isPrunable({ component, phase }: InventoryEntry): boolean {
  return phase !== 'crds' || component === 'manifests';
}

/** A namespace or a CRD of a user's chart has the phase of ours, and no component. */
export function isFromOwnChart({ component, phase }: InventoryEntry): boolean {
  return phase === 'apps' || !component;
}

function reasonToStay(entry: InventoryEntry, settings: ResolvedSettings): string | undefined {
  if (isFromOwnChart(entry)) return 'it comes from a chart of your own';
  const { component } = entry;
  const thirdParty = thirdPartyNamed(component);
  const comesOtherwise = (thirdParty?.settingsIn(settings)?.install ?? 'manifest') !== 'manifest';
  const mayServeGateways =
    thirdParty?.implementsGatewayApi && PROVIDERS[settings.ingress.provider].gatewayObjects;
  return comesOtherwise || mayServeGateways ? `${component} stays in use` : undefined;
}

/** Deletes live objects of ours, except a namespace or a CRD that holds anything else, or may: that is released. */
export function planDeletions(
  objects: readonly Manifest[],
  lookups: Lookups,
  going: readonly Manifest[] = objects,
): Promise<Removal[]> {
  return Promise.all(
    objects.map(async (object): Promise<Removal> => {
      const contents = await readOrReason(contentsOf(object, lookups));
      if (typeof contents === 'string')
        return wholeChange(object, 'release', `its contents cannot all be listed (${contents})`);
      const foreign = contents.length > 0 ? foreignContents(contents, going) : [];
      const named = foreign.find(({ metadata }) => !metadata.ownerReferences) ?? foreign[0];
      if (named) return wholeChange(object, 'release', `it holds ${nameOf(named)}`);
      return wholeChange(object, 'prune');
    }),
  );
}

async function contentsOf(object: Manifest, lookups: Lookups): Promise<readonly Manifest[]> {
  if (isKind(object, 'CustomResourceDefinition')) return lookups.customObjects(object);
  return isKind(object, 'Namespace') ? lookups.namespaceContents(object.metadata.name) : [];
}
