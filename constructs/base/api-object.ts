import { ApiObject, JsonPatch, Lazy, type GroupVersionKind } from 'cdk8s';
import type { Construct } from 'constructs';
import { CannotRun } from '../../core/errors.js';
import { keyOf, withoutAnnotations, type Manifest } from '../../core/manifest.js';
import { invalidAt, InvalidConfiguration } from '../../core/problem.js';
import { suggest } from '../../core/suggest.js';
import { k8s } from './k8s.js';

/** A class that `cdk8s import` generates. */
export interface ObjectClass<Props = never> {
  readonly GVK: GroupVersionKind;
  new (scope: Construct, id: string, props: Props): ApiObject;
  manifest(props: Props): unknown;
}

/** One of a component's objects. */
export interface ComponentObject extends ApiObject {
  /** The object as it stands, escape hatches included. */
  readonly finished: Manifest;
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

  return new (class extends Kind {
    private isEdited = false;
    private isFinishing = false;
    private readonly outputKeys: string[] = [];

    constructor() {
      super(scope, keyOf(manifest), manifest);
      // A chart stamps its namespace on cluster-scoped objects too.
      if (this.chart.namespace && !manifest.metadata.namespace) {
        super.addJsonPatch(JsonPatch.remove('/metadata/namespace'));
      }
      for (const name of METADATA_EDITS) {
        const edit = this.metadata[name].bind(this.metadata) as (...args: unknown[]) => void;
        this.metadata[name] = (...args: unknown[]) => {
          this.isEdited = true;
          edit(...args);
        };
      }
    }

    override addJsonPatch(...operations: JsonPatch[]): void {
      this.isEdited = true;
      super.addJsonPatch(...operations);
    }

    /** The generated method would drop each patched field that its schema lacks, and each quantity given as text. */
    override toJson(): Manifest {
      return ApiObject.prototype.toJson.call(this) as Manifest;
    }

    /** Rendering is slow, so only an object that an escape hatch reached is rendered. */
    get finished(): Manifest {
      if (!this.isEdited) return manifest;
      this.isFinishing = true;
      try {
        return withoutAnnotations(this.toJson(), this.outputKeys);
      } finally {
        this.isFinishing = false;
      }
    }

    annotateOutput(key: string, produce: () => string): void {
      const { isEdited } = this;
      // `produce` reads the finished objects, this one among them.
      const value = Lazy.any({ produce: () => (this.isFinishing ? '' : produce()) }) as string;
      this.metadata.addAnnotation(key, value);
      this.outputKeys.push(key);
      this.isEdited = isEdited;
    }
  })();
}

/** Every object below `scope`, as it stands. */
export function finishedObjects(scope: Construct): Manifest[] {
  return objectsBelow(scope).map(
    (object) => (object as Partial<ComponentObject>).finished ?? (object.toJson() as Manifest),
  );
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
