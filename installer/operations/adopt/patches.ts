import jsonPatch from 'fast-json-patch';
import type { PatchConfig } from '../../../config/types.js';
import { formatFieldPath } from '../../../core/field-path.js';
import { isKind, nameOf, type Manifest } from '../../../core/manifest.js';
import { listed } from '../../../core/text.js';
import { KEEP_ANNOTATION } from '../../state/kept-fields.js';
import { asWritten } from '../../state/fields/defaults.js';
import { editedKeys } from './config-keys.js';
import type { Draft, Pair } from './draft.js';
import { noteOn } from './withheld.js';
import { autoscalerOf } from './workloads.js';

/** Keeps the remaining differences as patches, so that adoption changes nothing that runs. */
export async function describeRest(draft: Draft): Promise<void> {
  const patches: PatchConfig[] = [];
  const keeps: PatchConfig[] = [];
  for (const pair of draft.pairs) {
    const { apiVersion, kind, metadata } = pair.modelled;
    const target = {
      apiVersion,
      kind,
      name: metadata.name,
      ...(metadata.namespace && { namespace: metadata.namespace }),
    };
    if (pair.withheld.length > 0) {
      const annotations = { [KEEP_ANNOTATION]: pair.withheld.map(formatFieldPath).join('\n') };
      keeps.push({ target, merge: { metadata: { annotations } } });
      draft.notes.push(noteOn(pair.live, pair.withheld));
    }
    const data = editedKeys(pair);
    const operations = differences(pair, draft);
    const fields = [...Object.keys(data), ...operations.map(({ path }) => path)];
    if (fields.length === 0) continue;
    patches.push(operations.length > 0 ? { target, jsonPatch: operations } : { target, merge: { data } });
    draft.notes.push(
      `${nameOf(pair.live)} differs in ${listed(fields)}; a patch keeps that, so review it before an upgrade`,
    );
  }
  for (const { message } of await draft.add({ patches: [...patches, ...keeps] }))
    draft.notes.push(`the patches had to be left out: ${message}`);
  if (!draft.config.patches) await draft.add({ patches: keeps });
  if (draft.absent.length > 0)
    draft.notes.push(`apply will create what is missing: ${listed(draft.absent.map(nameOf))}`);
}

/** Each change comes with a test of the old value, so that it fails on a release where its position means something else. */
function differences(pair: Pair, draft: Draft): NonNullable<PatchConfig['jsonPatch']> {
  // The Image only warms caches, and follows queue-sidecar-image.
  if (pair.live.kind === 'Image') return [];
  const live = jsonPatch.deepClone(pair.live) as Manifest;
  if (
    isKind(live, 'Deployment') &&
    isKind(pair.modelled, 'Deployment') &&
    live.spec &&
    autoscalerOf(pair, draft)
  ) {
    live.spec.replicas = pair.modelled.spec?.replicas ?? 1;
  }
  const compared = ({ spec, rules, aggregationRule }: Manifest): object =>
    aggregationRule ? {} : { spec, rules };
  const modelled = jsonPatch.deepClone(compared(pair.modelled)) as object;
  const written = asWritten(jsonPatch.deepClone(compared(live)), modelled) as object;
  return jsonPatch.compare(modelled, written, true) as NonNullable<PatchConfig['jsonPatch']>;
}
