import { ApiObject, Chart, Lazy, resolve } from 'cdk8s';
import { Construct } from 'constructs';
import { CannotRun } from '../../core/errors.js';
import { startsWith } from '../../core/field-path.js';
import type { Manifest } from '../../core/manifest.js';
import { formatProblem, type KeyPath, type Problem } from '../../core/problem.js';
import { REVISIONS_ANNOTATION } from '../../core/revisions.js';
import { DEFAULT_CLUSTER_DOMAIN } from '../../core/settings.js';
import { suggest } from '../../core/suggest.js';
import { ClusterDomainClaim } from '../../imports/networking.internal.knative.dev.js';
import { addObject, finishedObject } from '../base/api-object.js';
import { indexOn, isInTree } from '../base/tree-index.js';
import type { Knative } from '../knative/index.js';
import { nearestKnatives } from '../knative/nearest.js';
import { Install } from './model/install.js';
import { PodWriter } from './model/pod.js';
import { describedRevisions, type DescribedRevision } from './model/revisions.js';
import { triggerOf } from './model/trigger.js';
import { holdsLazy, readProps } from './props/read.js';
import type { AppDomain, KnativeAppProps } from './props/types.js';
import { appProblems } from './rules/index.js';
import { serviceOf, type ServiceManifest } from './model/service.js';
import { clusterUrlOf, domainUrlOf, routeUrlOf } from './model/url.js';
import { DomainMapping, KnativeService, Trigger } from './typed.js';

type Template = ServiceManifest['spec']['template'];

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
  private readonly described: readonly DescribedRevision[];
  private readonly hasLazyProps: boolean;
  private verdict?: { readonly judged: readonly unknown[]; readonly problems: readonly Problem[] };
  /** Each URL that was handed out, and how to work it out again. */
  private readonly urls = new Map<string, () => string>();

  constructor(scope: Construct, id: string, given: KnativeAppProps) {
    super(scope, id);
    const { props, problems } = readProps(given);
    const chart = Chart.of(this);
    this.props = props;
    this.hasLazyProps = holdsLazy(props);
    // It reads only the construct's path.
    this.name = props.metadata?.name ?? chart.generateObjectName(this as Construct as ApiObject);
    this.namespace = props.metadata?.namespace ?? chart.namespace;
    this.writer = new PodWriter(this.namespace);
    const app = { name: this.name, namespace: this.namespace };
    this.service = this.add(serviceOf(props, app, this.writer));
    this.described = describedRevisions(props, app);
    if (this.described.length > 0) {
      const produce = (): string =>
        JSON.stringify(this.described.map(({ template }) => this.rendered(template)));
      this.service.metadata.addAnnotation(REVISIONS_ANNOTATION, Lazy.any({ produce }) as string);
    }
    this.domainMappings = this.domains.flatMap((domain, index) => this.addDomain(domain, index));
    this.triggers = Object.fromEntries(
      Object.entries(props.subscriptions ?? {}).map(([key, each]) => [
        key,
        this.add(triggerOf(key, each, app, this.writer)),
      ]),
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
    return knative && !other ? Install.of(knative) : undefined;
  }

  /** With its lazy values and tokens, as the Service's own template gets them. */
  private rendered(template: Template): Template {
    return JSON.parse(JSON.stringify(resolve([], template, this.service))) as Template;
  }

  private handOut(produce: () => string): string {
    const url = produce();
    this.urls.set(url, produce);
    return url;
  }

  private add(manifest: Manifest): ApiObject {
    return addObject(this, manifest, [KnativeService, DomainMapping, ClusterDomainClaim, Trigger]);
  }

  private addDomain({ name, tlsSecret, claim = true }: AppDomain, index: number): ApiObject[] {
    if (this.domains.findIndex((other) => other.name === name) < index) return [];
    const { namespace } = this;
    this.appsWith(name).push(this);
    if (claim) {
      this.add({
        ...ClusterDomainClaim.GVK,
        metadata: { name },
        spec: { namespace: namespace ?? 'default' },
      });
    }
    const tls = tlsSecret && { secretName: this.writer.nameOf(tlsSecret, ['domains', index, 'tlsSecret']) };
    const spec = { ref: { ...KnativeService.GVK, name: this.name }, tls };
    return [this.add({ ...DomainMapping.GVK, metadata: { name, namespace }, spec })];
  }

  /** The apps of the tree that have this domain, as they were created. */
  private appsWith(domain: string): KnativeApp[] {
    const all = indexOn(this.node.root, 'domains', () => new Map<string, KnativeApp[]>());
    const apps = all.get(domain) ?? [];
    all.set(domain, apps);
    return apps;
  }

  private problems(): Problem[] {
    const { knatives, install } = this;
    // cdk8s validates each app once for each chart of the App, so a verdict stands until what it judged changes.
    const judged = [
      ...[install, knatives.length, this.urls.size],
      ...[this.service, ...this.domainMappings].map(finishedObject),
    ];
    if (this.hasLazyProps || !this.verdict?.judged.every((each, index) => each === judged[index])) {
      const problems = [
        ...this.serviceProblems(install),
        ...this.subscriptionProblems(install),
        ...this.treeProblems(),
      ];
      this.verdict = { judged, problems };
    }
    return [...this.verdict.problems, ...this.domainProblems(install)];
  }

  private serviceProblems(install: Install | undefined): Problem[] {
    const { props, writer } = this;
    const service = this.service.toJson() as ServiceManifest;
    const described = this.described.map((each) => ({ ...each, template: this.rendered(each.template) }));
    return appProblems(service, { props, writer, template: service.spec.template }, described, install);
  }

  private *domainProblems(install: Install | undefined): Iterable<Problem> {
    if (this.domains.length === 0) return;
    const clusterDomain = install?.clusterDomain ?? DEFAULT_CLUSTER_DOMAIN;
    const [knative] = this.knatives;
    // Apps for different clusters are in different charts, or have different installs.
    const sharesCluster = (other: KnativeApp): boolean =>
      knative ? other.knatives[0] === knative : Chart.of(other) === Chart.of(this);
    for (const [index, { name }] of this.domains.entries()) {
      const path = ['domains', index];
      const first = this.appsWith(name).find(
        (other) => other === this || (sharesCluster(other) && isInTree(other)),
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
