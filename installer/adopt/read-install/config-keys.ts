import { isDeepStrictEqual } from 'node:util';
import { yamlIn } from '../../../core/embedded-yaml.js';
import { isKind } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { EVENTING } from '../../../releases/third-parties/eventing.js';
import type { Draft, Pair } from './draft.js';

/** Each edited key goes to `config` if the release knows it, and else to `uncheckedConfig`. */
export async function describeConfigKeys(draft: Draft): Promise<void> {
  const edited = (ofEventing = false): Record<string, Record<string, string>> =>
    Object.fromEntries(
      draft.pairs
        .filter(({ live }) => isKind(live, 'ConfigMap') && live.metadata.name.startsWith('config-'))
        .filter(({ modelled }) => (componentOf(modelled) === EVENTING.name) === ofEventing)
        .map((pair) => [pair.live.metadata.name.slice('config-'.length), editedKeys(pair)]),
    );
  const { eventing } = draft.config;
  // A key that Eventing's files do not name becomes a patch.
  if (typeof eventing === 'object') await draft.add({ eventing: { ...eventing, config: edited(true) } });
  const refused = await draft.add({ config: edited() });
  if (refused.length === 0) return;
  await draft.add({ uncheckedConfig: edited() });
  for (const { path, message } of refused) {
    const [, name = '', key = ''] = path;
    if (draft.config.uncheckedConfig?.[name]?.[key] === undefined) continue;
    draft.notes.push(`"${key}" of config-${name} stands under uncheckedConfig: ${message}`);
  }
}

/** The keys of a live ConfigMap that the model lacks, or has with another value. */
export function editedKeys({ modelled, live }: Pair): Record<string, string> {
  if (!isKind(modelled, 'ConfigMap') || !isKind(live, 'ConfigMap')) return {};
  // Knative reads `ingress.class` as `ingress-class`.
  const modelledValue = (key: string): string | undefined =>
    modelled.data?.[key === 'ingress.class' ? 'ingress-class' : key];
  // Kourier's bootstrap is the same YAML in another layout. A setting keeps its spelling, or adoption would conflict.
  const read = (text: string | undefined): unknown =>
    live.metadata.name.startsWith('config-') ? text : (yamlIn(text) ?? text);
  const isEdited = ([key, text]: [string, string]): boolean =>
    key !== '_example' && !isDeepStrictEqual(read(text), read(modelledValue(key)));
  return Object.fromEntries(Object.entries(live.data ?? {}).filter(isEdited));
}
