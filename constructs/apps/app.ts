import { ApiObject, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { CannotRun } from '../../core/errors.js';
import { startsWith } from '../../core/field-path.js';
import type { Manifest } from '../../core/manifest.js';
import { formatProblem, type KeyPath, type Problem } from '../../core/problem.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../core/settings.js';
import { suggest } from '../../core/suggest.js';
import { Trigger } from '../../imports/eventing.knative.dev.js';
import { ClusterDomainClaim } from '../../imports/networking.internal.knative.dev.js';
import { DomainMapping, Service } from '../../imports/serving.knative.dev.js';
import { addObject } from '../base/api-object.js';
import type { Knative } from '../knative/index.js';
import { Install, nearestKnatives } from './model/install.js';
import { PodWriter } from './model/pod.js';
import { readProps } from './props/read.js';
import type { AppDomain, AppSubscription, KnativeAppProps } from './props/types.js';
import { serviceProblems } from './rules/index.js';
import { derivedAnnotations, serviceOf, type ServiceManifest } from './model/service.js';
import { clusterUrlOf, domainUrlOf, routeUrlOf } from './model/url.js';

/** A Knative Service by intent, with its domains and subscriptions. Synth refuses it with every problem at once. */
export class KnativeApp extends Construct {
  /** The Service's name. */
  readonly name: string;
  /** The Service, for escape hatches. */
  readonly service: ApiObject;
  /** A DomainMapping for each of `domains`. */
  readonly domainMappings: readonly ApiObject[];
  /** A Trigger for each of `subscriptions`, by its key. */
  readonly triggers: Readonly<Record<string, ApiObject>>;

  private readonly props: KnativeAppProps;
  private readonly namespace: string | undefined;
  private readonly writer: PodWriter;
  /** Each URL that was handed out, and how to work it out again. */
  private readonly urls = new Map<string, () => string>();

  constructor(scope: Construct, id: string, given: KnativeAppProps) {
    super(scope, id);
    const { props, problems } = readProps(given);
    const chart = Chart.of(this);
    this.props = props;
    // It reads only the construct's path.
    this.name = props.metadata?.name ?? chart.generateObjectName(this as Construct as ApiObject);
    this.namespace = props.metadata?.namespace ?? chart.namespace;
    this.writer = new PodWriter(this.namespace);
    this.service = this.add(serviceOf(props, { name: this.name, namespace: this.namespace }, this.writer));
    this.domainMappings = this.domains.flatMap((domain, index) => this.addDomain(domain, index));
    this.triggers = Object.fromEntries(
      Object.entries(props.subscriptions ?? {}).map(([key, each]) => [key, this.addTrigger(key, each)]),
    );
    // At synth, when the App has all its constructs and escape hatches.
    this.node.addValidation({
      validate: () => {
        const isConsequence = ({ path }: Problem): boolean =>
          problems.some((bad) => isWithin(bad.path, path));
        return [...problems, ...this.problems().filter((each) => !isConsequence(each))].map(formatProblem);
      },
    });
  }

  /** The URL of the first of `domains`, or else the one that Knative gives the Service. Throws if that is not known. */
  get url(): string {
    const [mapping] = this.domainMappings;
    return this.handOut(() =>
      mapping
        ? domainUrlOf(mapping.toJson() as Manifest, this.install)
        : routeUrlOf(this.metadata, this.install),
    );
  }

  /** The URL inside the cluster. */
  get clusterUrl(): string {
    return this.handOut(() => clusterUrlOf(this.metadata, this.install));
  }

  /** The URL of one of the tags in `traffic`. */
  tagUrl(tag: string): string {
    const tags = (this.props.traffic ?? []).flatMap((target) => target.tag ?? []);
    if (!tags.includes(tag)) {
      const remedy = tags.length > 0 ? suggest(tag, tags) : 'add it to traffic';
      throw new CannotRun(`${this.name} has no tag "${tag}"\n  ${remedy}`);
    }
    return this.handOut(() => routeUrlOf(this.metadata, this.install, tag));
  }

  /** Not from the rendered Service, whose `env` may ask for a URL. */
  private get metadata(): Manifest['metadata'] {
    return this.service.metadata.toJson() as Manifest['metadata'];
  }

  private get domains(): AppDomain[] {
    return (this.props.domains ?? []).map((each) => (typeof each === 'string' ? { name: each } : each));
  }

  private get knatives(): Knative[] {
    return this.props.knative ? [this.props.knative] : nearestKnatives(this);
  }

  private get install(): Install | undefined {
    const [knative, other] = this.knatives;
    return knative && !other ? new Install(knative) : undefined;
  }

  private handOut(produce: () => string): string {
    const url = produce();
    this.urls.set(url, produce);
    return url;
  }

  private add(manifest: Manifest): ApiObject {
    return addObject(this, manifest, [Service, DomainMapping, ClusterDomainClaim, Trigger]);
  }

  private addDomain({ name, tlsSecret, claim = true }: AppDomain, index: number): ApiObject[] {
    if (this.domains.findIndex((other) => other.name === name) < index) return [];
    const { namespace } = this;
    if (claim) {
      this.add({
        ...ClusterDomainClaim.GVK,
        metadata: { name },
        spec: { namespace: namespace ?? 'default' },
      });
    }
    const tls = tlsSecret && { secretName: this.writer.nameOf(tlsSecret, ['domains', index, 'tlsSecret']) };
    const spec = { ref: { ...Service.GVK, name: this.name }, tls };
    return [this.add({ ...DomainMapping.GVK, metadata: { name, namespace }, spec })];
  }

  private addTrigger(key: string, { broker, filter = {}, path }: AppSubscription): ApiObject {
    return this.add({
      ...Trigger.GVK,
      metadata: { name: `${this.name}-${key}`, namespace: this.namespace },
      spec: {
        broker: this.writer.nameOf(broker, ['subscriptions', key, 'broker']),
        filter: Object.keys(filter).length > 0 ? { attributes: filter } : undefined,
        subscriber: { ref: { ...Service.GVK, name: this.name }, uri: path },
      },
    });
  }

  private problems(): Problem[] {
    const { install } = this;
    const service = this.service.toJson() as ServiceManifest;
    const derived = derivedAnnotations(this.props);
    return [
      ...this.writer.problems,
      ...derived
        .filter(({ key }) => key in (this.props.podMetadata?.annotations ?? {}))
        .map(({ key, path }) => ({
          path: ['podMetadata', 'annotations', key],
          message: `${path.join('.')} sets it too`,
          remedy: 'keep one of the two',
        })),
      ...serviceProblems({ service, template: service.spec.template, derived, install }),
      ...this.domainProblems(install),
      ...this.subscriptionProblems(install),
      ...this.treeProblems(),
    ];
  }

  private *domainProblems(install: Install | undefined): Iterable<Problem> {
    if (this.domains.length === 0) return;
    const clusterDomain = install?.clusterDomain ?? DEFAULT_CLUSTER_DOMAIN;
    // Apps for different clusters are in different charts, or have different installs.
    const others = this.node.root.node.findAll().filter((each) => each instanceof KnativeApp);
    const [knative] = this.knatives;
    const sharesCluster = (other: KnativeApp): boolean =>
      knative ? other.knatives[0] === knative : Chart.of(other) === Chart.of(this);
    for (const [index, { name }] of this.domains.entries()) {
      const path = ['domains', index];
      const first = others.find(
        (other) => other.domains.some((it) => it.name === name) && sharesCluster(other),
      );
      if (!name.includes('.') || name.endsWith(`.${clusterDomain}`)) {
        const remedy = `write a name with a dot, outside ${clusterDomain}`;
        yield { path, message: `Knative does not map ${name}`, remedy };
      } else if (first !== this || this.domains.findIndex((it) => it.name === name) < index) {
        yield { path, message: `${first?.node.path} has ${name} already`, remedy: 'keep one of the two' };
      }
    }
  }

  private *subscriptionProblems(install: Install | undefined): Iterable<Problem> {
    const triggers = Object.entries(this.triggers);
    if (
      triggers.length > 0 &&
      install?.has('CustomResourceDefinition', 'triggers.eventing.knative.dev') === false
    ) {
      yield {
        path: ['subscriptions'],
        message: 'the install has no Eventing',
        remedy:
          'give the Knative eventing: true; for an Eventing that is installed otherwise, add a Trigger yourself',
      };
    }
    for (const [key, { name }] of triggers.filter(([, trigger]) => trigger.name.length > 63)) {
      const message = `the Trigger's name, ${name}, is over 63 characters`;
      yield { path: ['subscriptions', key], message, remedy: "shorten the key or the app's name" };
    }
  }

  private *treeProblems(): Iterable<Problem> {
    const { knatives } = this;
    if (knatives.length > 1) {
      const message = `the App has several installs: ${knatives.map(({ node }) => node.path).join(', ')}`;
      yield { path: ['knative'], message, remedy: 'give the one that this app runs on' };
    }
    for (const [url, produce] of this.urls) {
      if (knatives.length > 1 || produce() === url) continue;
      yield {
        path: [],
        message: `its URL was read as ${url}, and is now ${produce()}`,
        remedy: 'read it once the Knative exists, or through Lazy.any({ produce })',
      };
    }
  }
}

function isWithin(path: KeyPath, section: KeyPath): boolean {
  return section.length > 0 && startsWith(path, ...section);
}
