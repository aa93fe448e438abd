import type * as meta from 'kubernetes-types/meta/v1.js';

/** On a Knative Service: the templates of the earlier Revisions in its traffic, as a JSON list in the order to make them. */
export const REVISIONS_ANNOTATION = 'cdk8s-knative/revisions';

/** A Service's `spec.template` that names its Revision. */
export interface NamedTemplate {
  readonly metadata: meta.ObjectMeta & { readonly name: string };
  readonly spec: object;
}
