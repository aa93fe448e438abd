import { ApiObject, JsonPatch, Lazy, type GroupVersionKind } from 'cdk8s';
import type { Construct } from 'constructs';
import { CannotRun } from '../../core/errors.js';
import { keyOf, withoutAnnotations, type Manifest } from '../../core/manifest.js';
import { invalidAt, InvalidConfiguration } from '../../core/problem.js';
import { suggest } from '../../core/suggest.js';
import { k8s } from './k8s.js';
import { withQuotedText } from './quoting.js';

/** A class that `cdk8s import` generates. */
export interface ObjectClass<Props = never> {
  readonly GVK: GroupVersionKind;
  new (scope: Construct, id: string, props: Props): ApiObject;
  manifest(props: Props): unknown;
}

/** One of a component's objects. */
export interface ComponentObject extends ApiObject {
  /** The object as it stands, escape hatches included. */
  finished(): Manifest;
  /** Adds an annotation that only an app's output has, computed when the app is synthesized. */
  annotateOutput(key: string, produce: () => string): void;
}

const BUILT_IN_CLASSES = Object.values<unknown>(k8s).filter(
  (value): value is ObjectClass => typeof value === 'function' && 'GVK' in value,
);
const METADATA_EDITS = ['add', 'addLabel', 'addAnnotation', 'addFinalizers', 'addOwnerReference'] as const;

/** Adds an object of the generated class of its kind: one of `classes`, or of Kubernetes' own. */
export function addObject(
  scope: Construct,
  manifest: Manifest,
  classes: readonly ObjectClass[] = [],
): ComponentObject {
  const fits = ({ GVK }: ObjectClass): boolean =>
    GVK.kind === manifest.kind && GVK.apiVersion === manifest.apiVersion;
  const Kind = (classes.find(fits) ?? BUILT_IN_CLASSES.find(fits) ?? ApiObject) as typeof ApiObject;

  // Methods are replaced on the instance. A subclass for each object would keep a fleet's finished trees in memory.
  const object = new Kind(scope, keyOf(manifest), manifest);
  // A chart stamps its namespace on cluster-scoped objects too.
  if (object.chart.namespace && !manifest.metadata.namespace)
    object.addJsonPatch(JsonPatch.remove('/metadata/namespace'));

  let isEdited = false;
  let isFinishing = false;
  const outputKeys: string[] = [];
  const noting =
    <Args extends unknown[]>(edit: (...args: Args) => void) =>
    (...args: Args): void => {
      isEdited = true;
      edit(...args);
    };
  const { metadata } = object;
  const addAnnotation = metadata.addAnnotation.bind(metadata);
  for (const name of METADATA_EDITS)
    metadata[name] = noting(metadata[name].bind(metadata) as (...args: unknown[]) => void);

  return Object.assign(object, {
    addJsonPatch: noting(object.addJsonPatch.bind(object)),

    /** The generated method would drop each patched field that its schema lacks, and each quantity given as text. */
    toJson: (): Manifest => withQuotedText(ApiObject.prototype.toJson.call(object) as Manifest),

    /** Rendering is slow, so only an object that an escape hatch reached is rendered. */
    finished(): Manifest {
      if (!isEdited) return manifest;
      isFinishing = true;
      try {
        return withoutAnnotations(object.toJson() as Manifest, outputKeys);
      } finally {
        isFinishing = false;
      }
    },

    annotateOutput(key: string, produce: () => string): void {
      // `produce` reads the finished objects, this one among them.
      addAnnotation(key, Lazy.any({ produce: () => (isFinishing ? '' : produce()) }) as string);
      outputKeys.push(key);
    },
  });
}

/** Every object below `scope`, as it stands. */
export function finishedObjects(scope: Construct): Manifest[] {
  return objectsBelow(scope).map(finishedObject);
}

export function finishedObject(object: ApiObject): Manifest {
  return (object as Partial<ComponentObject>).finished?.() ?? (object.toJson() as Manifest);
}

export function objectsBelow(scope: Construct): ApiObject[] {
  return scope.node.findAll().filter((construct) => construct instanceof ApiObject);
}

/** The one object below `scope` of this kind and `name` or `namespace/name`. */
export function findObject(scope: Construct, kind: string, name: string): ApiObject {
  const all = objectsBelow(scope);
  const fullName = (object: ApiObject): string =>
    [object.metadata.namespace ?? [], object.name].flat().join('/');
  const nameAsAsked = (object: ApiObject): string => (name.includes('/') ? fullName(object) : object.name);
  const ofKind = all.filter((object) => object.kind === kind);
  const found = ofKind.filter((object) => nameAsAsked(object) === name);
  if (found[0] && found.length === 1) return found[0];

  const refusal = (what: string, remedy: string): InvalidConfiguration =>
    invalidAt([], `${scope.node.path} has ${what}`, remedy);
  if (found.length > 1)
    throw refusal(`more than one ${kind} "${name}"`, `use one of: ${found.map(fullName).join(', ')}`);
  const kinds = [...new Set(all.map((object) => object.kind))].sort();
  if (!kinds.includes(kind)) throw refusal(`no object of kind "${kind}"`, suggest(kind, kinds));
  throw refusal(`no ${kind} "${name}"`, suggest(name, [...new Set(ofKind.map(nameAsAsked))].sort()));
}

/** Every object below `scope` as `App.synth` would write it, once the constructs there have passed their validations. */
export function renderedObjects(scope: Construct): Manifest[] {
  const errors = scope.node
    .findAll()
    .flatMap(({ node }) => node.validate().map((error) => `[${node.path}] ${error}`));
  if (errors.length > 0) throw new CannotRun(errors.join('\n'));
  return objectsBelow(scope).map((object) => object.toJson() as Manifest);
}
