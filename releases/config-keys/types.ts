/** Bounds on a number, or on a duration in seconds. */
export interface Range {
  readonly min?: number;
  /** A lower bound that is itself refused. */
  readonly above?: number;
  readonly max?: number;
}

/** Text with a structure of its own. */
export type Format =
  | 'text'
  | 'nonEmptyText'
  | 'quantity'
  | 'hostname'
  | 'hostAndPort'
  | 'hostPortAndPath'
  | 'urlWithPort'
  | 'ipAddresses'
  | 'namespacedName'
  | 'json'
  | 'template'
  | 'domainTemplate'
  | 'tagTemplate'
  | 'labelSelector'
  | 'domainSelector'
  | 'runtimeClasses'
  | 'issuerRef'
  | 'istioGateways'
  | 'apiGateways'
  | 'contourVisibility'
  | 'corsPolicy'
  | 'url'
  | 'isoDuration'
  | 'referenceTemplate'
  | 'brokerDefaults'
  | 'channelDefaults'
  | 'channelTemplate';

export interface ValueType extends Range {
  readonly kind: 'boolean' | 'choice' | 'integer' | 'number' | 'duration' | Format;
  /** Values that are allowed besides those of the kind. A choice has no others. */
  readonly words?: readonly string[];
  /** Knative reads the words in any case. */
  readonly anyCase?: boolean;
  readonly wholeSeconds?: boolean;
}

export interface KeyFacts {
  /** The first release that reads the key. */
  readonly since?: string;
  /** The first release that no longer reads it. */
  readonly removed?: string;
  /** An older spelling that is still read. */
  readonly alias?: string;
  /** It is read although the release's `_example` may not show it. */
  readonly unlisted?: boolean;
  /** Knative's default, where a rule between keys depends on it. */
  readonly byDefault?: string;
  /** The Deployments that read it only when they start. */
  readonly readAtStartBy?: (version: string) => string[];
  /** It ends up in the pod template of Revisions. */
  readonly rollsUserPods?: boolean;
}

/** A key over a span of releases. One whose facts change has an entry for each span. */
export interface ConfigKey extends KeyFacts {
  /** A trailing `*` stands for a name of the user's choice. */
  readonly name: string;
  readonly type: ValueType;
}

/** The keys of one of Knative's projects. */
export interface Catalog {
  /** What messages call the project. */
  readonly title: string;
  /** Where a configuration has these keys. */
  readonly path: readonly string[];
  /** A sentence on how to set a key that is not listed. */
  readonly unchecked: string;
  /** By each ConfigMap's short name. */
  readonly configMaps: ReadonlyMap<string, readonly ConfigKey[]>;
}
