import { isDeepStrictEqual } from 'node:util';
import { ApiObject } from 'cdk8s';
import { containersOf, keyOf, type Manifest, type Typed } from '../../../core/manifest.js';
import { DEFAULT_CLUSTER_DOMAIN, type ResolvedSettings } from '../../../core/settings.js';
import { findKeys } from '../../../releases/config-keys/index.js';
import { finishedObject } from '../../base/api-object.js';
import { indexOn } from '../../base/tree-index.js';
import type { Knative } from '../../knative/index.js';

const API_VERSIONS = {
  ConfigMap: 'v1',
  Deployment: 'apps/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
};
type Kind = keyof typeof API_VERSIONS;

/** What an app needs to know of the Knative that it runs on. It reads only the finished objects that it is asked for. */
export class Install {
  readonly version: string;
  private readonly read = new Map<string, Manifest | undefined>();
  private readonly values = new Map<string, string | undefined>();

  private constructor(private readonly knative: Knative) {
    this.version = knative.version;
  }

  /** The same one, until an escape hatch changes something that it has read. */
  static of(knative: Knative): Install {
    const last = indexOn(knative, 'install', (): { install?: Install } => ({}));
    if (!last.install?.isCurrent()) last.install = new Install(knative);
    return last.install;
  }

  get settings(): ResolvedSettings {
    return this.knative.settings;
  }

  get hasGuardrails(): boolean {
    return this.knative.guardrails !== undefined;
  }

  get clusterDomain(): string {
    const controller = this.object('Deployment', 'controller');
    const variables = controller ? containersOf(controller).flatMap(({ env = [] }) => env) : [];
    return variables.find(({ name }) => name === 'CLUSTER_DOMAIN')?.value ?? DEFAULT_CLUSTER_DOMAIN;
  }

  has(kind: Kind, name: string): boolean {
    return this.object(kind, name) !== undefined;
  }

  /** The keys of a ConfigMap such as `features`. */
  keys(configMap: string): Readonly<Record<string, string>> {
    const found = this.object('ConfigMap', `config-${configMap}`) as Typed<'ConfigMap'> | undefined;
    const { _example, ...keys } = found?.data ?? {};
    return keys;
  }

  /** A key's value in either of its spellings, or its default if the catalogue has one. */
  value(configMap: string, key: string): string | undefined {
    const id = `${configMap}/${key}`;
    if (!this.values.has(id)) {
      const keys = this.keys(configMap);
      const [entry] = findKeys(configMap, key, this.version);
      this.values.set(id, entry && (keys[entry.name] ?? keys[entry.alias ?? ''] ?? entry.byDefault));
    }
    return this.values.get(id);
  }

  private isCurrent(): boolean {
    return [...this.read].every(([id, object]) => isDeepStrictEqual(this.find(id), object));
  }

  private object(kind: Kind, name: string): Manifest | undefined {
    const namespace = kind === 'CustomResourceDefinition' ? undefined : this.knative.namespace;
    const id = keyOf({ apiVersion: API_VERSIONS[kind], kind, metadata: { name, namespace } });
    if (!this.read.has(id)) this.read.set(id, this.find(id));
    return this.read.get(id);
  }

  /** A component's children have their keys as ids. */
  private find(id: string): Manifest | undefined {
    for (const { node } of this.knative.node.children) {
      const child = node.tryFindChild(id);
      if (child instanceof ApiObject) return finishedObject(child);
    }
    return undefined;
  }
}
