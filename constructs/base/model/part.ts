import { APPLICATION, NAME_LABEL, VERSION_LABEL } from '../../../core/markers.js';
import type { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import type { Manifest } from '../../../core/manifest.js';
import { DEFAULT_NAMESPACE } from '../../../core/settings.js';
import type { ReleasedComponent } from '../../../releases/index.js';
import type { ComponentProps } from '../customize/props.js';
import { render } from '../render.js';
import { Release } from './release.js';

export type Labels = Readonly<Record<string, string>>;

export const ROLE_LABEL = 'app.kubernetes.io/component';

interface Metadata {
  readonly name?: string;
  readonly namespace?: string;
  readonly labels?: Labels;
  readonly annotations?: Labels;
}
type ObjectClass<Props> = new (scope: Construct, id: string, props: Props) => ApiObject;
type Fields<Props> = Omit<NonNullable<Props>, 'metadata'> & { readonly annotations?: Labels };

export interface PartSettings {
  readonly release: Release;
  readonly namespace: string;
  readonly labels: Labels;
}

/** A group of objects that share a release, a namespace and labels. */
export class Part extends Construct implements PartSettings {
  readonly release: Release;
  readonly namespace: string;
  readonly labels: Labels;

  constructor(scope: Construct, { release, namespace, labels }: PartSettings) {
    super(scope, nextId(scope));
    this.release = release;
    this.namespace = namespace;
    this.labels = labels;
  }

  /** A part whose objects have these labels too. */
  labelled(labels: Labels): Part {
    return this.labelledOnly({ ...this.labels, ...labels });
  }

  /** A part whose objects have these labels and no others. */
  labelledOnly(labels: Labels): Part {
    return new Part(this, { release: this.release, namespace: this.namespace, labels });
  }

  /** A part whose objects have this value of `app.kubernetes.io/component`. */
  component(name: string): Part {
    return this.labelled({ [ROLE_LABEL]: name });
  }

  in(namespace: string): Part {
    return new Part(this, { release: this.release, namespace, labels: this.labels });
  }

  /** Adds an object to this part's namespace. */
  add<Props>(Kind: ObjectClass<Props>, name: string, fields: NoInfer<Fields<Props>>): void {
    this.create(Kind, { name, namespace: this.namespace }, fields);
  }

  addClusterScoped<Props>(Kind: ObjectClass<Props>, name: string, fields: NoInfer<Fields<Props>>): void {
    this.create(Kind, { name }, fields);
  }

  private create<Props>(Kind: ObjectClass<Props>, identity: Metadata, fields: Fields<Props>): void {
    const { annotations, ...rest } = fields;
    const metadata: Metadata = { ...identity, labels: this.labels, annotations };
    new Kind(this, nextId(this), { ...rest, metadata } as Props);
  }
}

// Every object has a name of its own, so an id only has to be unique.
function nextId(scope: Construct): string {
  return String(scope.node.children.length);
}

/** The objects that `define` adds for the release and the namespace that `props` name. */
export function modelOf(
  component: ReleasedComponent,
  props: ComponentProps,
  define: (part: Part) => void,
): Manifest[] {
  const release = new Release(component, props.version);
  const labels = { [NAME_LABEL]: APPLICATION, [VERSION_LABEL]: release.version };
  const namespace = props.namespace ?? DEFAULT_NAMESPACE;
  return render((scope) => define(new Part(scope, { release, namespace, labels })));
}

/** Of a part's labels, those that its pods carry too. */
export function standardLabels({ labels }: Part): Labels {
  const standard = [NAME_LABEL, ROLE_LABEL, VERSION_LABEL];
  return Object.fromEntries(Object.entries(labels).filter(([label]) => standard.includes(label)));
}

export function ingressProviderLabel(provider: string): Labels {
  return { 'networking.knative.dev/ingress-provider': provider };
}
