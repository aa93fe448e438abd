// What holds for a release that comes from its files, and has never been compared with our model.
import type { KnativeConfig } from '../../../config/types.js';
import { configProblems } from '../../../core/config-keys/index.js';
import { nameOf, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { networkOf } from '../../../core/network.js';
import type { Problem } from '../../../core/problem.js';
import { selects } from '../../../core/selectors.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { listed } from '../../../core/text.js';
import { findKeys, type Catalog } from '../../../releases/config-keys/index.js';
import { derivedKeys } from '../settings/config-data.js';
import { unknownReleases } from '../settings/third-party.js';

/** The keys, given or following from a setting, that the release's own ConfigMaps do not have. */
export function* ownKeyProblems(
  config: KnativeConfig,
  settings: ResolvedSettings,
  catalog: Catalog,
): Iterable<Problem> {
  const { version } = settings;
  yield* configProblems(config.config, version, catalog);
  for (const { configMap, key, value, from } of derivedKeys(config, settings)) {
    const isGone =
      findKeys(configMap, key, version).length > 0 && findKeys(configMap, key, version, catalog).length === 0;
    if (value === undefined || !isGone) continue;
    yield {
      path: from.split('.'),
      message: `this sets "${key}" of ${configMap}, which the files of this release do not name`,
      remedy:
        'remove it, and set what the release has in its place under "config"; or use a newer cdk8s-knative',
    };
  }
}

export function* unknownReleaseWarnings(
  { monitoring }: KnativeConfig,
  settings: ResolvedSettings,
  objects: readonly Manifest[],
): Iterable<string> {
  const unknown = unknownReleases(settings).map(({ name, release }) => `${name} ${release}`);
  if (unknown.length === 0) return;
  yield `This release has not been compared with our model, so its objects come from its files: ${listed(unknown)}.`;
  if (!settings.networkPolicies && !monitoring?.prometheus) return;

  const { groups } = networkOf(settings, objects);
  for (const object of objects) {
    const template = podTemplateOf(object);
    if (!template || !/^(serving-|net-|post-install|eventing)/.test(componentOf(object) ?? '')) continue;
    const isInGroup = groups.some(
      ({ namespace, selector }) =>
        namespace === object.metadata.namespace && selects(selector, template.metadata?.labels),
    );
    if (isInGroup) continue;
    if (settings.networkPolicies)
      yield `networkPolicies has no policy for ${nameOf(object)}, whose flows we do not know. Under default-deny it reaches nothing: add its NetworkPolicy under "manifests".`;
    if (monitoring?.prometheus && object.kind !== 'Job')
      yield `monitoring has no monitor or alert for ${nameOf(object)}, which we do not know.`;
  }
}
