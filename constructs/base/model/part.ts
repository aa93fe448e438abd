import { findNamed, type Manifest } from '../../../core/manifest.js';
import { APPLICATION, NAME_LABEL, VERSION_LABEL } from '../../../core/markers.js';
import { DEFAULT_NAMESPACE } from '../../../core/settings.js';
import { isPublished, RELEASE_FILES } from '../../../releases/files/index.js';
import { isKnown, type ReleasedComponent } from '../../../releases/index.js';
import type { ObjectClass } from '../api-object.js';
import type { Model } from '../component.js';
import type { ImageRules } from '../customize/images.js';
import type { ComponentProps } from '../customize/props.js';
import { moveNamespaces, type NamespaceMove } from '../edit/namespaces.js';
import { versionOf } from '../props/single.js';
import { objectsFromFiles, withNamedImages, type FileSelection } from './from-files.js';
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

/** How a construct gets its objects, and how its own props change them. */
export interface Blueprint extends FileSelection {
  /** Adds the objects of a known release, as its official files have them. */
  readonly define: (part: Part) => void;
  /** Its namespaces other than Knative's. */
  readonly moves?: readonly NamespaceMove[];
  /** Changes the part's objects in place, whether they come from `define` or from files. */
  readonly adapt?: (part: Part) => void;
  readonly imageRules?: ImageRules;
}

/** A construct's objects at the release and in the namespace that `props` name. */
export function modelOf(component: ReleasedComponent, props: ComponentProps, blueprint: Blueprint): Model {
  const { define, select, moves = [], adapt } = blueprint;
  const release = new Release(component, versionOf(component, props));
  const labels = { [NAME_LABEL]: APPLICATION, [VERSION_LABEL]: release.version };
  const model: Part['model'] = { objects: [], classes: [] };
  const official = new Part({ release, namespace: DEFAULT_NAMESPACE, labels, model });
  let { imageRules } = blueprint;
  if (isPublished(component) && !isKnown(component, release.version)) {
    const { files = RELEASE_FILES[component] } = blueprint;
    const request = { name: component, release: release.version, files };
    model.objects.push(...objectsFromFiles(request, props.readManifest, select));
    imageRules = withNamedImages(imageRules);
  } else {
    define(official);
  }
  const namespace = props.namespace ?? DEFAULT_NAMESPACE;
  moveNamespaces(model.objects, [{ from: DEFAULT_NAMESPACE, to: namespace, path: ['namespace'] }, ...moves]);
  adapt?.(official.in(namespace));
  return { ...model, imageRules };
}

/** Adds keys to one of a part's ConfigMaps. */
export function addKeys({ model }: Part, name: string, keys: Labels = {}): void {
  const configMap = findNamed(model.objects, 'ConfigMap', name);
  if (configMap && Object.keys(keys).length > 0) configMap.data = { ...configMap.data, ...keys };
}

/** Of a part's labels, those that its pods carry too. */
export function standardLabels({ labels }: Part): Labels {
  const standard = [NAME_LABEL, ROLE_LABEL, VERSION_LABEL];
  return Object.fromEntries(Object.entries(labels).filter(([label]) => standard.includes(label)));
}

export function ingressProviderLabel(provider: string): Labels {
  return { 'networking.knative.dev/ingress-provider': provider };
}
