import type {
  CustomResourceColumnDefinition,
  CustomResourceDefinitionVersion,
} from 'kubernetes-types/apiextensions/v1.js';
import type { Typed } from '../../../core/manifest.js';
import { APPLICATION, NAME_LABEL, VERSION_LABEL } from '../../../core/markers.js';
import {
  described,
  int64,
  list,
  mapOf,
  object,
  string,
  strings,
  type Fields,
  type Schema,
} from './schema.js';

export type Column = CustomResourceColumnDefinition;

export interface ApiGroup {
  readonly name: string;
  readonly categories: readonly string[];
  readonly labels?: Readonly<Record<string, string>>;
}

export interface Resource {
  readonly group: ApiGroup;
  readonly kind: string;
  readonly shortNames?: string[];
  readonly scope?: 'Cluster';
  /** The duck types that other Knative projects may treat it as. */
  readonly ducks?: readonly ('addressable' | 'podspecable')[];
  readonly versions: CustomResourceDefinitionVersion[];
}

export interface ResourceShape {
  readonly description?: string;
  readonly columns?: Column[];
  readonly spec: Schema;
  readonly status?: Schema;
}

export const column = (name: string, jsonPath: string, type = 'string'): Column => ({ name, type, jsonPath });

export function readyColumns(quote = "'"): Column[] {
  const ready = `.status.conditions[?(@.type==${quote}Ready${quote})]`;
  return [column('Ready', `${ready}.status`), column('Reason', `${ready}.reason`)];
}

export function storedVersion(name: string, shape: ResourceShape): CustomResourceDefinitionVersion {
  const { description, columns, ...body } = shape;
  const root = object({ ...strings('apiVersion', 'kind'), metadata: object(), ...body });
  return {
    name,
    served: true,
    storage: true,
    subresources: { status: {} },
    ...(columns && { additionalPrinterColumns: columns }),
    schema: { openAPIV3Schema: { ...(description && { description }), ...root } },
  };
}

export function definitionOf(resource: Resource, release: string): Typed<'CustomResourceDefinition'> {
  const { group, kind, shortNames, scope = 'Namespaced', ducks = [], versions } = resource;
  const singular = kind.toLowerCase();
  const plural = singular.endsWith('s') ? `${singular}es` : `${singular}s`;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${plural}.${group.name}`,
      labels: {
        [NAME_LABEL]: APPLICATION,
        ...group.labels,
        [VERSION_LABEL]: release,
        'knative.dev/crd-install': 'true',
        ...Object.fromEntries(ducks.map((duck) => [`duck.knative.dev/${duck}`, 'true'])),
      },
    },
    spec: {
      group: group.name,
      names: { kind, plural, singular, categories: [...group.categories], ...(shortNames && { shortNames }) },
      scope,
      versions,
    },
  };
}

/** A status with the fields that every Knative resource reports. */
export function status(fields: Fields = {}, ...required: string[]): Schema {
  const common = {
    annotations: described('Notes that the controller leaves for clients.', mapOf(string())),
    conditions: described('Checks on the resource. Ready sums up the rest.', list(condition())),
    observedGeneration: int64('The status is current when this equals metadata.generation.'),
  };
  return described('What the controller last saw. Read-only.', object({ ...common, ...fields }, ...required));
}

function condition(): Schema {
  const fields = {
    type: string('What is checked, such as Ready.'),
    status: string('The result: True, False, or Unknown while work goes on.'),
    reason: string('The cause as one word, for programs.'),
    message: string('The cause as a sentence, for people.'),
    severity: string('Warning or Info for a check that cannot fail Ready; otherwise empty.'),
    lastTransitionTime: string('When the result last changed.'),
  };
  return object(fields, 'status', 'type');
}
