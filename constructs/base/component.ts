import { Construct } from 'constructs';
import type { Manifest } from '../../core/manifest.js';
import { SHARED_ANNOTATION, type ComponentName } from '../../core/markers.js';
import { formatProblem } from '../../core/problem.js';
import { addObject, finishedObjects, type ComponentObject, type ObjectClass } from './api-object.js';
import { customize, type Customizable, type Customized } from './customize/index.js';
import type { Customization } from './customize/props.js';

/** What a component consists of, before any setting. */
export interface Model extends Customizable {
  /** The generated classes of its custom resources. */
  readonly classes?: readonly ObjectClass[];
}

/** A part of an install. Ours or a third party's, its objects go through the same customization. */
export abstract class Component extends Construct {
  /** @internal */
  readonly customized: Customized;
  /** @internal */
  readonly apiObjects: readonly ComponentObject[];

  /** Takes over the model's objects, and changes them in place. */
  protected constructor(
    scope: Construct,
    id: string,
    name: ComponentName,
    settings: Customization,
    model: Model,
  ) {
    super(scope, id);
    // An ApiObject's props are fixed once it exists, so the settings come first, and escape hatches after them.
    this.customized = customize(model, name, settings);
    this.apiObjects = this.customized.objects.map((object) => addObject(this, object, model.classes));
    this.node.addValidation({ validate: () => this.customized.problems.map(formatProblem) });
  }

  /** The finished objects, escape hatches included. */
  get manifests(): readonly Manifest[] {
    return finishedObjects(this);
  }
}

/** A namespace of users: it is created if missing, and never deleted. */
export function sharedNamespace(name: string, labels?: Record<string, string>): Manifest {
  const metadata = { name, labels, annotations: { [SHARED_ANNOTATION]: 'true' } };
  return { apiVersion: 'v1', kind: 'Namespace', metadata };
}
