import { keyOf, type Manifest } from '../../../core/manifest.js';
import type { Installation, ResolvedSettings } from '../../../core/settings.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { thirdPartyNamed } from '../../../releases/third-parties/index.js';
import type { InventoryEntry } from '../../state/inventory.js';
import { isOurs } from '../../state/ownership.js';
import { planTakeBack } from './foreign-fields.js';
import { disown, planDeletions } from './removal.js';
import type { ForeignChange, InstalledObjects, Lookups, Removal } from './types.js';

/** What becomes of the recorded objects that have left the configuration. */
export async function planPruning(
  { settings, objects, foreignFields, postInstall }: Installation,
  { entries, live }: InstalledObjects,
  lookups: Lookups,
): Promise<{ removals: Removal[]; takeBacks: ForeignChange[] }> {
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
      if (reason) released.push(disown(object, reason));
      else if (entry.phase !== 'crds' && !object.metadata.deletionTimestamp) doomed.push(object);
    }
  }
  return { removals: [...(await planDeletions(doomed, lookups)), ...released], takeBacks };
}

function reasonToStay({ component, phase }: InventoryEntry, settings: ResolvedSettings): string | undefined {
  if (phase === 'apps' || !component) return 'it comes from a chart of your own';
  const thirdParty = thirdPartyNamed(component);
  const comesOtherwise = (thirdParty?.settingsIn(settings)?.install ?? 'manifest') !== 'manifest';
  const mayServeGateways =
    thirdParty?.implementsGatewayApi && PROVIDERS[settings.ingress.provider].gatewayObjects;
  return comesOtherwise || mayServeGateways ? `${component} stays in use` : undefined;
}
