import { keyOf } from '../../core/manifest.js';
import { MANAGER, VERSION_LABEL } from '../../core/markers.js';
import { hasLabels } from '../../core/selectors.js';
import type { Installation } from '../../core/settings.js';
import type { InstallLookups } from '../../installer/addons/common/add-on.js';
import { digestOf } from '../../installer/engine/fields/compare.js';
import { entryOf } from '../../installer/engine/ownership.js';
import type { Inventory } from '../../installer/knative/inventory.js';
import type { PlanOptions, Survey } from '../../installer/knative/plan/types.js';
import { decide } from '../../installer/operations/apply/plan.js';
import { synthesized } from './synth.js';

const isMap = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** Every list counts as atomic. Which lists Kubernetes merges by key is for control-plane tests to show. */
const fieldSetOf = (value: any): object =>
  isMap(value)
    ? Object.fromEntries(
        Object.entries(value)
          .filter(([, inner]) => inner !== undefined)
          .map(([key, inner]) => [`f:${key}`, fieldSetOf(inner)]),
      )
    : {};

/** `object` as the cluster holds it after `manager` has applied it. */
export function liveObject(object: any, manager = MANAGER, operation = 'Apply'): any {
  const { apiVersion, kind, metadata, ...body } = object;
  const { labels, annotations } = metadata;
  const fieldsV1 = fieldSetOf({ metadata: { labels, annotations }, ...body });
  return {
    ...object,
    metadata: { ...metadata, managedFields: [{ manager, operation, apiVersion, fieldsV1 }] },
  };
}

/** `live` after a merge patch by `manager`, who takes over the fields of the patch. */
export function edited(live: any, patch: object, manager = 'kubectl-edit', subresource?: string): any {
  const merge = (old: any, change: any): any =>
    isMap(old) && isMap(change)
      ? {
          ...old,
          ...Object.fromEntries(Object.keys(change).map((key) => [key, merge(old[key], change[key])])),
        }
      : change;
  const minus = (set: any, taken: any): object =>
    Object.fromEntries(
      Object.entries(set).flatMap(([key, inner]) => {
        const rest = taken[key] ? minus(inner, taken[key]) : inner;
        const isTaken = taken[key] && [taken[key], rest].some((each) => Object.keys(each).length === 0);
        return isTaken ? [] : [[key, rest]];
      }),
    );
  const fieldsV1 = fieldSetOf(patch);
  const managedFields = [
    ...live.metadata.managedFields.map((owner: any) => ({
      ...owner,
      fieldsV1: minus(owner.fieldsV1, fieldsV1),
    })),
    { manager, operation: 'Update', subresource, fieldsV1 },
  ];
  return merge(merge(live, patch), { metadata: { managedFields } });
}

/** What a plan would read from a cluster that holds these objects. */
export function surveyOf(objects: readonly any[] = [], inventory?: Inventory): Survey {
  const deployments = (name: string) =>
    objects.filter(({ kind, metadata }) => kind === 'Deployment' && metadata.name === name);
  return {
    inventory,
    entries: new Map(inventory?.objects.map((entry) => [keyOf(entry), entry])),
    live: new Map(objects.map((object) => [keyOf(object), object])),
    controllers: deployments('controller'),
    deadWebhooks: [],
    autoscalers: [],
    isInUse: deployments('controller').length > 0,
  };
}

/** The survey after an apply that ended well. */
export function afterApply({ objects, settings }: Installation, inventory: Partial<Inventory> = {}): Survey {
  return surveyOf(
    objects.map((object) => liveObject(object)),
    {
      formatVersion: 1,
      state: 'ready',
      plan: settings,
      settledVersion: settings.version,
      objects: objects.map((object) => ({ ...entryOf(object), digest: digestOf(object) })),
      ...inventory,
    },
  );
}

/** `survey` with each object of this kind and name changed, or gone where `change` returns nothing. */
export function changing(survey: Survey, kindAndName: string, change: (live: any) => any): Survey {
  const objects = [...survey.live.values()];
  const isMeant = ({ kind, metadata }: any) => `${kind}/${metadata.name}` === kindAndName;
  if (!objects.some(isMeant)) throw new Error(`The survey has no ${kindAndName}`);
  return surveyOf(
    objects.flatMap((object) => (isMeant(object) ? (change(object) ?? []) : object)),
    survey.inventory,
  );
}

/** Knative 1.22.0 with Kourier, unless `config` says otherwise. */
export async function installationOf(config: object = {}): Promise<Installation> {
  const whole = { version: '1.22.0', ingress: { provider: 'kourier' }, ...config };
  const synthesis = await synthesized(JSON.stringify(whole));
  return { ...synthesis.installation, edited: synthesis.edited };
}

/** `installation` as if it were of another release. */
export function labelledAs(installation: Installation, version: string): Installation {
  const objects = installation.objects.map((object) => ({
    ...object,
    metadata: { ...object.metadata, labels: { ...object.metadata.labels, [VERSION_LABEL]: version } },
  }));
  return { ...installation, objects, settings: { ...installation.settings, version } };
}

/** Differences as `action Kind/name`. */
export const actionsOf = (differences: readonly any[]) =>
  differences.map(({ action, object }) => `${action} ${object.kind}/${object.metadata.name}`);

export const refusalsOf = ({ refusals }: { refusals: readonly Error[] }) =>
  refusals.map(({ message }) => message);

/** The plan. By default a dry run gets no answer, so changes are predicted, and the cluster holds only the survey and `others`. */
export function planFor(
  installation: Installation,
  survey: Survey,
  {
    others = [],
    external = [],
    ...options
  }: PlanOptions & Partial<InstallLookups> & { others?: any[]; external?: any[] } = {},
) {
  const objects = [...survey.live.values(), ...others];
  const none = async () => [];
  const lookups = {
    get: async (ref: any) => objects.find((object) => keyOf(object) === keyOf(ref)),
    list: async (kind: string, { namespace, labelSelector }: any = {}) =>
      objects.filter(
        ({ metadata, ...object }) =>
          object.kind === kind &&
          (!namespace || metadata.namespace === namespace) &&
          (!labelSelector || hasLabels(metadata.labels, Object.fromEntries([labelSelector.split('=')]))),
      ),
    dryRun: async () => ({}),
    withDefaults: async () => undefined,
    namespaceContents: none,
    customObjects: none,
    servedThroughServices: none,
    possibleUsers: none,
    eventingObjects: none,
    ...options,
  };
  return decide(installation, survey, lookups as any, options, { external });
}
