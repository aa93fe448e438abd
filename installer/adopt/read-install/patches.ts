import jsonPatch from 'fast-json-patch';
import type { PatchConfig } from '../../../config/types.js';
import { copyField, formatFieldPath, type FieldPath } from '../../../core/field-path.js';
import { isKind, nameOf, type Manifest } from '../../../core/manifest.js';
import { listed } from '../../../core/text.js';
import { KEEP_ANNOTATION } from '../kept-fields.js';
import { editedKeys } from './config-keys.js';
import { asWritten } from './defaults.js';
import type { Draft, Pair } from './draft.js';
import { noteOn } from './withheld.js';
import { autoscalerOf } from './workloads.js';

/** Keeps the remaining differences as patches, so that adoption changes nothing that runs. */
export async function describeRest(draft: Draft): Promise<void> {
  const patches: PatchConfig[] = [];
  const keeps: PatchConfig[] = [];
  for (const pair of draft.pairs) {
    const target = targetOf(pair.modelled);
    if (pair.withheld.length > 0) {
      const annotations = { [KEEP_ANNOTATION]: pair.withheld.map(formatFieldPath).join('\n') };
      keeps.push({ target, merge: { metadata: { annotations } } });
      draft.notes.push(noteOn(pair.live, pair.withheld));
    }
    const data = editedKeys(pair);
    const operations = [...differences(pair, draft), ...carry(pair, pair.carried)];
    const fields = [...Object.keys(data), ...operations.map(({ path }) => path)];
    if (fields.length === 0) continue;
    if (operations.length > 0) patches.push({ target, jsonPatch: operations });
    if (Object.keys(data).length > 0) patches.push({ target, merge: { data } });
    draft.notes.push(
      `${nameOf(pair.live)} differs in ${listed(fields)}; a patch keeps that, so review it before an upgrade`,
    );
  }
  for (const { message } of await draft.add({ patches: [...patches, ...keeps] }))
    draft.notes.push(`the patches had to be left out: ${message}`);
  if (!draft.config.patches) await draft.add({ patches: keeps });
}

export function targetOf({
  apiVersion,
  kind,
  metadata: { name, namespace },
}: Manifest): PatchConfig['target'] {
  return { apiVersion, kind, name, ...(namespace && { namespace }) };
}

function carry({ modelled, live }: Pair, paths: readonly FieldPath[]): NonNullable<PatchConfig['jsonPatch']> {
  if (paths.length === 0) return [];
  const wanted = paths.reduce<unknown>((object, path) => copyField(live, object, path), modelled);
  const [before, after] = [modelled, wanted].map((object) => jsonPatch.deepClone(object) as object);
  return jsonPatch.compare(before ?? {}, after ?? {}, true) as NonNullable<PatchConfig['jsonPatch']>;
}

/** Each change comes with a test of the old value, so that it fails on a release where its position means something else. */
function differences(pair: Pair, draft: Draft): NonNullable<PatchConfig['jsonPatch']> {
  // The Image only warms caches, and follows queue-sidecar-image.
  if (pair.live.kind === 'Image' || isKind(pair.live, 'CustomResourceDefinition')) return [];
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
