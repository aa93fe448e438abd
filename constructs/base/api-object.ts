import { ApiObject, JsonPatch, Lazy, type GroupVersionKind } from 'cdk8s';
import type { Construct } from 'constructs';
import { keyOf, type Manifest } from '../../core/manifest.js';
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
      return this.isEdited ? this.toJson() : manifest;
    }

    annotateOutput(key: string, produce: () => string): void {
      const { isEdited } = this;
      this.metadata.addAnnotation(key, Lazy.any({ produce }) as string);
      this.isEdited = isEdited;
    }
  })();
}

/** Every object below `scope`, as it stands. */
export function finishedObjects(scope: Construct): Manifest[] {
  return scope.node
    .findAll()
    .filter((construct) => construct instanceof ApiObject)
    .map((object) => (object as Partial<ComponentObject>).finished ?? (object.toJson() as Manifest));
}
