import type { Manifest } from '../../../core/manifest.js';
import { APPLICATION, NAME_LABEL, VERSION_LABEL } from '../../../core/markers.js';
import { DEFAULT_NAMESPACE } from '../../../core/settings.js';
import type { ReleasedComponent } from '../../../releases/index.js';
import type { ObjectClass } from '../api-object.js';
import type { Model } from '../component.js';
import type { ComponentProps } from '../customize/props.js';
import { versionOf } from '../props/single.js';
import { Release } from './release.js';

export type Labels = Readonly<Record<string, string>>;

export const ROLE_LABEL = 'app.kubernetes.io/component';

type Fields<Props> = Omit<NonNullable<Props>, 'metadata'> & { readonly annotations?: Labels };

/** A group of objects that share a release, a namespace and labels. */
export class Part {
  readonly release: Release;
  readonly namespace: string;
  readonly labels: Labels;
  /** Where its objects go. */
  readonly model: { readonly objects: Manifest[]; readonly classes: ObjectClass[] };

  constructor(facts: Pick<Part, 'release' | 'namespace' | 'labels' | 'model'>) {
    this.release = facts.release;
    this.namespace = facts.namespace;
    this.labels = facts.labels;
    this.model = facts.model;
  }

  /** A part whose objects have these labels too. */
  labelled(labels: Labels): Part {
    return this.labelledOnly({ ...this.labels, ...labels });
  }

  /** A part whose objects have these labels and no others. */
  labelledOnly(labels: Labels): Part {
    return new Part({ ...this, labels });
  }

  /** A part whose objects have this value of `app.kubernetes.io/component`. */
  component(name: string): Part {
    return this.labelled({ [ROLE_LABEL]: name });
  }

  in(namespace: string): Part {
    return new Part({ ...this, namespace });
  }

  /** Adds an object to this part's namespace. */
  add<Props>(Kind: ObjectClass<Props>, name: string, fields: NoInfer<Fields<Props>>): void {
    this.create(Kind, { name, namespace: this.namespace }, fields);
  }

  addClusterScoped<Props>(Kind: ObjectClass<Props>, name: string, fields: NoInfer<Fields<Props>>): void {
    this.create(Kind, { name }, fields);
  }

  private create<Props>(Kind: ObjectClass<Props>, identity: object, fields: Fields<Props>): void {
    const { annotations = {}, ...rest } = fields;
    const metadata = {
      ...identity,
      labels: sortedKeys(this.labels),
      ...(Object.keys(annotations).length > 0 && { annotations }),
    };
    this.model.objects.push(Kind.manifest({ ...rest, metadata } as Props) as Manifest);
    this.model.classes.push(Kind);
  }
}

/** In the order in which CDK8s renders a map. */
export function sortedKeys(labels: Labels): Labels {
  return Object.fromEntries(Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The objects that `define` adds for the release and the namespace that `props` name. */
export function modelOf<Props extends ComponentProps>(
  component: ReleasedComponent,
  props: Props,
  define: (part: Part, props: Props) => void,
): Model {
  const release = new Release(component, versionOf(component, props));
  const labels = { [NAME_LABEL]: APPLICATION, [VERSION_LABEL]: release.version };
  const namespace = props.namespace ?? DEFAULT_NAMESPACE;
  const model = { objects: [], classes: [] };
  define(new Part({ release, namespace, labels, model }), props);
  return model;
}

/** Of a part's labels, those that its pods carry too. */
export function standardLabels({ labels }: Part): Labels {
  const standard = [NAME_LABEL, ROLE_LABEL, VERSION_LABEL];
  return Object.fromEntries(Object.entries(labels).filter(([label]) => standard.includes(label)));
}

export function ingressProviderLabel(provider: string): Labels {
  return { 'networking.knative.dev/ingress-provider': provider };
}
