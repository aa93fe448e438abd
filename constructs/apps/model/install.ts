import type { IConstruct } from 'constructs';
import { ofKind, type Manifest } from '../../../core/manifest.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { findKeys } from '../../../releases/config-keys/index.js';
import { Knative } from '../../knative/index.js';

/** What an app needs to know of the Knative that it runs on, read from the finished objects. */
export class Install {
  readonly settings: ResolvedSettings;
  private readonly objects: readonly Manifest[];

  constructor(knative: Knative) {
    ({ settings: this.settings, objects: this.objects } = knative.installation);
  }

  has(kind: string, name: string): boolean {
    return this.objects.some((object) => object.kind === kind && object.metadata.name === name);
  }

  /** The keys of a ConfigMap such as `features`. */
  keys(configMap: string): Readonly<Record<string, string>> {
    const found = ofKind(this.objects, 'ConfigMap').find(
      ({ metadata }) =>
        metadata.name === `config-${configMap}` && metadata.namespace === this.settings.namespace,
    );
    const { _example, ...keys } = found?.data ?? {};
    return keys;
  }

  /** A key's value in either of its spellings, or its default if the catalogue has one. */
  value(configMap: string, key: string): string | undefined {
    const keys = this.keys(configMap);
    const [entry] = findKeys(configMap, key, this.settings.version);
    return entry && (keys[entry.name] ?? keys[entry.alias ?? ''] ?? entry.byDefault);
  }
}

/** The `Knative` constructs in the smallest scope around `construct` that has any. */
export function nearestKnatives(construct: IConstruct): Knative[] {
  const within = (scope: IConstruct): Knative[] =>
    scope instanceof Knative ? [scope] : scope.node.children.flatMap(within);
  for (const scope of construct.node.scopes.toReversed()) {
    const found = within(scope);
    if (found.length > 0) return found;
  }
  return [];
}
