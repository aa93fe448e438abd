import type { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import { withOwnKeys } from '../../core/config-keys/index.js';
import type { Manifest } from '../../core/manifest.js';
import { inPhaseOrder, PLAN_ANNOTATION } from '../../core/markers.js';
import { distinctImages } from '../../core/mirror.js';
import { formatProblem, InvalidConfiguration, type Problem } from '../../core/problem.js';
import type { Installation, PlanAnnotation, ResolvedSettings } from '../../core/settings.js';
import { SERVING_KEYS } from '../../releases/config-keys/index.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import { findObject } from '../base/api-object.js';
import { Component } from '../base/component.js';
import type { Customized } from '../base/customize/index.js';
import type { External, InstallContext } from '../base/feature.js';
import { ThirdPartyComponent } from '../base/third-party/index.js';
import { Eventing, EventingJobs } from '../eventing/components.js';
import { Manifests } from '../manifests/index.js';
import { Monitoring } from '../monitoring/index.js';
import { Contour } from '../networking/contour/index.js';
import { Istio } from '../networking/istio/manifest/index.js';
import { Mesh } from '../networking/istio/mesh.js';
import { Guardrails } from '../policy/guardrails/index.js';
import { NetworkPolicies } from '../policy/network/index.js';
import { ServingCore } from '../serving/core/index.js';
import { ServingCrds } from '../serving/crds/index.js';
import { ServingHpa } from '../serving/hpa.js';
import { PostInstallJobs, postInstallJobs } from '../serving/post-install.js';
import { CertManager } from '../tls/cert-manager.js';
import { EventingTls } from '../tls/eventing.js';
import { InternalCa } from '../tls/internal-ca.js';
import { TlsIssuer } from '../tls/issuer.js';
import { NetCertManager } from '../tls/net-certmanager.js';
import { NetHttp01 } from '../tls/net-http01.js';
import { AppLock } from './app-lock.js';
import { registerKnative } from './nearest.js';
import { warnOfExtras } from './extras.js';
import { readProps, type KnativeProps } from './props.js';
import { settingProblems, settingWarnings } from './rules/index.js';
import { withoutFollowOnProblems } from './rules/follow-on.js';
import { outputProblems, resultProblems, type Result } from './rules/result.js';
import { ownKeyProblems, unknownReleaseWarnings } from './rules/unknown-release.js';
import { configData } from './settings/config-data.js';
import { featuresOf } from './settings/features.js';
import { resolveSettings } from './settings/resolve.js';
import { manifestNotGiven, neededManifests } from './settings/third-party.js';

export type { KnativeProps };

/** A whole install of Knative Serving. Its props are the keys of `knative.yaml`. */
export class Knative extends Construct {
  /** Serving's exact release. */
  readonly version: string;
  /** Knative's namespace. */
  readonly namespace: string;
  /** The input of `istioctl install`, in Istio's `istioctl` mode. `cdk8s-knative apply` runs that itself. */
  readonly istioOperator: Manifest | undefined;
  /** What works, but perhaps not as you expect. */
  readonly warnings: readonly string[];

  /** Serving's CRDs. */
  readonly crds: ServingCrds;
  /** Serving's own workloads and ConfigMaps. */
  readonly core: ServingCore;
  /** The networking layer: a `NetIstio`, `NetKourier`, `NetContour` or `NetGatewayApi`. */
  readonly ingress: Component;
  /** With `extensions.hpa`. */
  readonly hpa: ServingHpa | undefined;
  /** With Istio from its manifest. */
  readonly istio: Istio | undefined;
  /** With Istio: the mTLS policy, and the namespaces labelled for sidecars. */
  readonly mesh: Mesh | undefined;
  /** With Contour from its manifest. */
  readonly contour: Contour | undefined;
  /** With cert-manager from its manifest. */
  readonly certManager: CertManager | undefined;
  /** With `tls`, before Knative 1.15. */
  readonly netCertManager: NetCertManager | undefined;
  /** With `tls.provider: http01`. */
  readonly netHttp01: NetHttp01 | undefined;
  /** With an issuer that we create. */
  readonly issuer: TlsIssuer | undefined;
  /** With TLS inside the cluster, from Knative 1.14. */
  readonly internalCa: InternalCa | undefined;
  /** With `eventing`. */
  readonly eventing: Eventing | undefined;
  /** With `eventing`, and `tls.internal` or its flag `transport-encryption`. */
  readonly eventingTls: EventingTls | undefined;
  /** With `eventing` and `gitops`. */
  readonly eventingPostInstall: EventingJobs | undefined;
  /** With `manifests`. */
  readonly manifests: Manifests | undefined;
  /** With `networkPolicies`. */
  readonly networkPolicies: NetworkPolicies | undefined;
  /** With `monitoring.prometheus`. */
  readonly monitoring: Monitoring | undefined;
  /** With `guardrails`. */
  readonly guardrails: Guardrails | undefined;
  /** With `gitops`. Otherwise `upgrade` runs the Jobs, and they are not in the tree. */
  readonly postInstall: PostInstallJobs | undefined;

  /**
   * The props that hold for the release that is built.
   * @internal
   */
  readonly config: KnativeConfig;
  /**
   * The settings, but for their images.
   * @internal
   */
  readonly settings: ResolvedSettings;
  private readonly external: readonly External[];
  /** The Jobs that `upgrade` runs, which are therefore not in the tree. */
  private readonly jobs: Customized | undefined;

  /** Throws `InvalidConfiguration`, with every problem at once. */ /**
   * False once it has warned, and where `extras/` is written too.
   * @internal
   */
  warnsOfExtras = true;

  constructor(scope: Construct, id: string, props: KnativeProps) {
    super(scope, id);
    const { config, ...checked } = readProps(props);
    const invalid = (found: readonly Problem[]): InvalidConfiguration =>
      new InvalidConfiguration([...checked.problems, ...withoutFollowOnProblems(found, checked.leftOut)]);
    const settings = resolveSettings(config);
    const { version, namespace } = settings;
    const needed = neededManifests(config, settings);
    const given = new Map(
      needed.map(({ name, prop, release, files }) => [
        name,
        (prop && props.thirdParty?.[prop]) ??
          props.readManifest?.({ name, release, files: files.flatMap(({ file }) => file ?? []) }),
      ]),
    );
    const missing = needed.filter(({ name }) => !given.get(name));
    const lock = new AppLock(props, needed, ({ name }) => given.get(name));
    const problems = [
      ...settingProblems(config, settings),
      ...missing.map(manifestNotGiven),
      ...lock.problems(),
    ];
    // Without Knative's own objects nothing more can be checked.
    if (missing.some(({ prop }) => !prop)) throw invalid(problems);
    const published = needed.flatMap(({ name, prop }) => (prop ? [] : (given.get(name) ?? [])));
    const catalog = published.length > 0 ? withOwnKeys(SERVING_KEYS, published, version) : undefined;
    if (catalog) problems.push(...ownKeyProblems(config, settings, catalog));

    try {
      const context: InstallContext = {
        config,
        settings,
        thirdParty: Object.fromEntries(
          needed.flatMap(({ name, prop }) => (prop ? [[prop, given.get(name)]] : [])),
        ),
        props: {
          ...config,
          version,
          namespace,
          config: configData(config, settings, catalog),
          ...(lock.pins.images && { registry: { ...config.registry, digests: lock.pins.images } }),
          readManifest: ({ name }) => given.get(name),
          isPartOfInstall: true,
        },
      };
      this.addComponents(context);
      const features = featuresOf(settings);
      const jobs = (): Manifest[] => features.flatMap((feature) => feature.postInstall?.(context) ?? []);
      this.jobs = settings.gitops ? undefined : postInstallJobs(context.props, jobs());
      this.external = features.map((feature) => feature.external?.(context) ?? {});
    } catch (error) {
      throw error instanceof InvalidConfiguration ? invalid([...problems, ...error.problems]) : error;
    }
    this.settings = this.external.reduce<ResolvedSettings>(
      (all, external) => ({ ...all, ...external.settings }),
      { ...settings, ...lock.settings },
    );

    const parts = [...this.components.map(({ customized }) => customized), ...(this.jobs ? [this.jobs] : [])];
    const unread = missing.flatMap(({ workloads }) => workloads);
    problems.push(
      ...[...parts, ...this.external].flatMap((part) => part.problems ?? []),
      ...resultProblems(config, {
        ...this.output(),
        deleted: parts.flatMap(({ deleted }) => deleted),
        otherWorkloads: [...this.external.flatMap(({ workloads = [] }) => workloads), ...unread],
        imageKeys: () => [
          ...parts.flatMap((part) => part.imageKeys()),
          ...this.external.flatMap(({ imageKeys = [] }) => imageKeys),
          ...unread,
        ],
        replacements: parts.flatMap(({ replacements }) => replacements),
        isWhole: missing.length === 0,
      }),
    );
    if (checked.problems.length + problems.length > 0) throw invalid(problems);

    const child = <Kind>(kind: abstract new (...args: never[]) => Kind): Kind | undefined =>
      this.node.children.find((each) => each instanceof kind) as Kind | undefined;
    this.crds = this.node.findChild('crds') as ServingCrds;
    this.core = this.node.findChild('core') as ServingCore;
    this.ingress = this.node.findChild(PROVIDERS[settings.ingress.provider].component) as Component;
    this.hpa = child(ServingHpa);
    this.istio = child(Istio);
    this.mesh = child(Mesh);
    this.contour = child(Contour);
    this.certManager = child(CertManager);
    this.netCertManager = child(NetCertManager);
    this.netHttp01 = child(NetHttp01);
    this.issuer = child(TlsIssuer);
    this.internalCa = child(InternalCa);
    this.eventing = child(Eventing);
    this.eventingTls = child(EventingTls);
    this.eventingPostInstall = child(EventingJobs);
    this.manifests = child(Manifests);
    this.networkPolicies = child(NetworkPolicies);
    this.monitoring = child(Monitoring);
    this.guardrails = child(Guardrails);
    this.postInstall = child(PostInstallJobs);

    this.config = config;
    this.version = version;
    this.namespace = namespace;
    this.istioOperator = this.external.find((external) => external.istioOperator)?.istioOperator;
    this.warnings = [
      ...checked.warnings,
      ...settingWarnings(config, settings),
      ...lock.warnings(() => this.output().images),
      ...(catalog ? unknownReleaseWarnings(config, settings, this.output().objects) : []),
      ...this.components.flatMap((component) =>
        component instanceof ThirdPartyComponent ? component.omissions : [],
      ),
    ];
    this.node.addValidation({ validate: () => outputProblems(config, this.output()).map(formatProblem) });
    this.node.addValidation({
      validate: () => {
        if (this.warnsOfExtras) warnOfExtras(config);
        this.warnsOfExtras = false;
        return [];
      },
    });
    this.annotateNamespace();
    registerKnative(this);
  }

  /**
   * The install as the tree now has it, escape hatches included.
   * @internal
   */
  get installation(): Installation {
    return {
      settings: { ...this.settings, images: this.output().images },
      objects: inPhaseOrder(this.components.flatMap(({ manifests }) => manifests)),
      istioOperator: this.istioOperator,
      foreignFields: this.external.flatMap(({ foreignFields = [] }) => foreignFields),
      postInstall: this.jobs?.objects ?? [],
    };
  }

  /** Every component of this install. */
  get components(): Component[] {
    return this.node.children.filter((child) => child instanceof Component);
  }

  /** An object of any component, for an escape hatch. `name` may be `namespace/name`. The error names the nearest. */
  object(kind: string, name: string): ApiObject {
    return findObject(this, kind, name);
  }

  private addComponents(context: InstallContext): void {
    const { config, settings, props } = context;
    const features = featuresOf(settings);
    const labels = features.flatMap((feature) => Object.entries(feature.namespaceLabels?.(settings) ?? {}));
    new ServingCrds(this, 'crds', props);
    new ServingCore(this, 'core', {
      ...props,
      ingressProvider: settings.ingress.provider,
      namespaceLabels: Object.fromEntries(labels),
    });
    if (config.extensions?.hpa) new ServingHpa(this, 'hpa', props);
    for (const feature of features) feature.add(this, context);
    // An engine has no `upgrade` to run the Jobs, so there they are part of the output.
    if (settings.gitops) new PostInstallJobs(this, 'post-install', props);
  }

  /** Every finished object, applied or not, and every image that they and the external parts can pull. */
  private output(): Pick<Result, 'objects' | 'images'> {
    const parts = this.components.map(({ customized, manifests }) => ({ customized, objects: manifests }));
    if (this.jobs) parts.push({ customized: this.jobs, objects: this.jobs.objects });
    return {
      objects: [
        ...parts.flatMap(({ objects }) => objects),
        ...this.external.flatMap(({ istioOperator }) => istioOperator ?? []),
      ],
      images: distinctImages([
        ...this.external.flatMap(({ images = [] }) => images),
        ...parts.flatMap(({ customized, objects }) => customized.images(objects)),
      ]),
    };
  }

  /** An app's output holds only objects, so the rest of what `apply --dist` needs goes on one of them. */
  private annotateNamespace(): void {
    const produce = (): string => {
      const { settings: plan, istioOperator, foreignFields: borrowed, postInstall } = this.installation;
      return JSON.stringify({ plan, istioOperator, borrowed, postInstall } satisfies PlanAnnotation);
    };
    this.components
      .flatMap(({ apiObjects }) => apiObjects)
      .find(({ kind, name }) => kind === 'Namespace' && name === this.namespace)
      ?.annotateOutput(PLAN_ANNOTATION, produce);
  }
}
