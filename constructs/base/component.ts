import type { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { podTemplateOf, type Manifest } from '../../core/manifest.js';
import { REGISTRY_ANNOTATION, SHARED_ANNOTATION, type ComponentName } from '../../core/markers.js';
import { formatProblem } from '../../core/problem.js';
import type { RegistryAnnotation } from '../../core/settings.js';
import {
  addObject,
  findObject,
  finishedObjects,
  type ComponentObject,
  type ObjectClass,
} from './api-object.js';
import { customize, type Customizable, type Customized } from './customize/index.js';
import type { Customization } from './customize/props.js';
import { settingsOf } from './props/single.js';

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
    props: Customization,
    model: Model,
  ) {
    super(scope, id);
    const settings = settingsOf(props, name);
    // An ApiObject's props are fixed once it exists, so the settings come first, and escape hatches after them.
    this.customized = customize(model, name, settings);
    this.apiObjects = this.customized.objects.map((object) => addObject(this, object, model.classes));
    this.node.addValidation({ validate: () => this.customized.problems.map(formatProblem) });
    if (!settings.isPartOfInstall) this.annotateRegistry(settings);
  }

  /** The finished objects, escape hatches included. */
  get manifests(): readonly Manifest[] {
    return finishedObjects(this);
  }

  /** One of its objects, for an escape hatch. `name` may be `namespace/name`. The error names the nearest. */
  object(kind: string, name: string): ApiObject {
    return findObject(this, kind, name);
  }

  /** A rewritten image no longer tells its source, which `mirror --dist` needs. */
  private annotateRegistry({ registry = {} }: Customization): void {
    const { mirrors, flatten, rewrite, pullSecrets, caBundle } = registry;
    if (!mirrors) return;
    const produce = (): string =>
      JSON.stringify({
        registry: { mirrors, flatten, rewrite, pullSecrets, caBundle },
        images: this.customized.images(this.manifests),
      } satisfies RegistryAnnotation);
    const workload = this.customized.objects.findIndex((object) => podTemplateOf(object));
    this.apiObjects[workload]?.annotateOutput(REGISTRY_ANNOTATION, produce);
  }
}

/** A namespace of users: it is created if missing, and never deleted. */
export function sharedNamespace(name: string, labels?: Record<string, string>): Manifest {
  const metadata = { name, labels, annotations: { [SHARED_ANNOTATION]: 'true' } };
  return { apiVersion: 'v1', kind: 'Namespace', metadata };
}
