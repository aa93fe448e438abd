import type { IConstruct } from 'constructs';
import { configMapData, containersOf, findNamed, type Manifest } from '../../../core/manifest.js';
import { DEFAULT_CLUSTER_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';
import { findKeys } from '../../../releases/config-keys/index.js';
import { finishedObjects } from '../../base/api-object.js';
import { Knative } from '../../knative/index.js';

/** What an app needs to know of the Knative that it runs on, read from the finished objects. */
export class Install {
  readonly version: string;
  private readonly objects: readonly Manifest[];

  constructor(private readonly knative: Knative) {
    this.version = knative.version;
    this.objects = finishedObjects(knative);
  }

  /** Slow, as it lists every image, and cdk8s validates each app once for each chart. */
  get settings(): ResolvedSettings {
    return this.knative.installation.settings;
  }

  get clusterDomain(): string {
    const controller = findNamed(this.objects, 'Deployment', 'controller', this.knative.namespace);
    const variables = controller ? containersOf(controller).flatMap(({ env = [] }) => env) : [];
    return variables.find(({ name }) => name === 'CLUSTER_DOMAIN')?.value ?? DEFAULT_CLUSTER_DOMAIN;
  }

  has(kind: string, name: string): boolean {
    return this.objects.some((object) => object.kind === kind && object.metadata.name === name);
  }

  /** The keys of a ConfigMap such as `features`. */
  keys(configMap: string): Readonly<Record<string, string>> {
    const { _example, ...keys } = configMapData(this.objects, `config-${configMap}`, this.knative.namespace);
    return keys;
  }

  /** A key's value in either of its spellings, or its default if the catalogue has one. */
  value(configMap: string, key: string): string | undefined {
    const keys = this.keys(configMap);
    const [entry] = findKeys(configMap, key, this.version);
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
