import {
  atomic,
  boolean,
  list,
  mergedBy,
  object,
  string,
  type Fields,
  type Schema,
  type Since,
} from './schema.js';

/** The release from which lists in Kubernetes' own types say how they merge, and names default to "". */
const ANNOTATED = '1.16';

export const podList = (since: Since, items: Schema, ...keys: string[]): Schema => ({
  ...list(items),
  ...(since(ANNOTATED) && mergedBy(...keys)),
});

/** Names an object in the pod's namespace. */
export const localReference = (since: Since, fields: Fields = {}, ...required: string[]): Schema =>
  atomic(object({ name: { ...string(), ...(since(ANNOTATED) && { default: '' }) }, ...fields }, ...required));

/** Names a ConfigMap or a Secret, which may be missing. */
export const dataReference = (since: Since, fields: Fields = {}, ...required: string[]): Schema =>
  localReference(since, { optional: boolean(), ...fields }, ...required);

/** A field that the webhook refuses unless a flag is on. */
export const behindFlag = (flag: string, schema: Schema): Schema => ({
  description: `Allowed only with kubernetes.podspec-${flag} enabled in config-features.`,
  ...schema,
});
