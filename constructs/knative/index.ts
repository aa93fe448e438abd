import { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import type { Manifest } from '../../core/manifest.js';
import { inPhaseOrder, PLAN_ANNOTATION } from '../../core/markers.js';
import { formatProblem, InvalidConfiguration } from '../../core/problem.js';
import type { Installation, PlanAnnotation, ResolvedSettings } from '../../core/settings.js';
import { Component } from '../base/component.js';
import { distinctImages } from '../base/customize/images.js';
import type { Customized } from '../base/customize/index.js';
import type { External, InstallContext, ThirdPartyManifests } from '../base/feature.js';
import { ThirdPartyComponent } from '../base/third-party/index.js';
import { ServingCore } from '../serving/core/index.js';
import { ServingCrds } from '../serving/crds/index.js';
import { ServingHpa } from '../serving/hpa.js';
import { PostInstallJobs, postInstallJobs } from '../serving/post-install.js';
import { settingProblems, settingWarnings } from './rules/index.js';
import { outputProblems, resultProblems, type Result } from './rules/result.js';
import { configData } from './settings/config-data.js';
import { featuresOf } from './settings/features.js';
import { resolveSettings } from './settings/resolve.js';
import { manifestNotGiven, neededManifests } from './settings/third-party.js';

export interface KnativeProps extends KnativeConfig {
  /**
   * The manifests for each `install: manifest`, as `Yaml.load` returns them. Constructs read no file or URL,
   * so `manifest.source` and `manifest.sha256` are for the command line only.
   * @default none
   */
  readonly thirdParty?: ThirdPartyManifests;
}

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

  private readonly settings: ResolvedSettings;
  private readonly external: readonly External[];
  /** The Jobs that `upgrade` runs, which are therefore not in the tree. */
  private readonly jobs: Customized | undefined;

  /** Throws `InvalidConfiguration`, with every problem at once. */
  constructor(scope: Construct, id: string, props: KnativeProps) {
    super(scope, id);
    const { thirdParty: given = {}, ...config } = props;
    const settings = resolveSettings(config);
    const { version, namespace } = settings;
    const needed = neededManifests(config, settings);
    const missing = needed.filter(({ prop }) => !given[prop]);
    const problems = [...settingProblems(config, settings), ...missing.map(manifestNotGiven)];

    try {
      const context: InstallContext = {
        config,
        settings,
        thirdParty: Object.fromEntries(needed.map(({ prop }) => [prop, given[prop]])),
        props: { ...config, version, namespace, config: configData(config, settings) },
      };
      this.addComponents(context);
      this.jobs = settings.gitops ? undefined : postInstallJobs(context.props, featureJobs(context));
      this.external = featuresOf(settings).map((feature) => feature.external?.(context) ?? {});
    } catch (error) {
      throw error instanceof InvalidConfiguration
        ? new InvalidConfiguration([...problems, ...error.problems])
        : error;
    }
    this.settings = this.external.reduce((all, external) => ({ ...all, ...external.settings }), settings);

    const parts = [...this.components.map(({ customized }) => customized), ...(this.jobs ? [this.jobs] : [])];
    const unread = missing.flatMap(({ workloads }) => workloads);
    problems.push(
      ...[...parts, ...this.external].flatMap((part) => part.problems ?? []),
      ...resultProblems(config, {
        ...this.output(),
        otherWorkloads: [...this.external.flatMap(({ workloads = [] }) => workloads), ...unread],
        imageKeys: () => [
          ...parts.flatMap((part) => part.imageKeys()),
          ...this.external.flatMap(({ imageKeys = [] }) => imageKeys),
          ...unread,
        ],
        isWhole: missing.length === 0,
      }),
    );
    if (problems.length > 0) throw new InvalidConfiguration(problems);

    this.version = version;
    this.namespace = namespace;
    this.istioOperator = this.external.find((external) => external.istioOperator)?.istioOperator;
    this.warnings = [
      ...settingWarnings(config, settings),
      ...this.components.flatMap((component) =>
        component instanceof ThirdPartyComponent ? component.omissions : [],
      ),
    ];
    this.node.addValidation({ validate: () => outputProblems(config, this.output()).map(formatProblem) });
    this.annotateNamespace();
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

  private get components(): Component[] {
    return this.node.children.filter((child) => child instanceof Component);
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
    let isReading = false;
    const produce = (): string => {
      // Reading the install renders this Namespace too, once an escape hatch has reached it.
      if (isReading) return '';
      isReading = true;
      try {
        const { settings: plan, istioOperator, foreignFields: borrowed, postInstall } = this.installation;
        return JSON.stringify({ plan, istioOperator, borrowed, postInstall } satisfies PlanAnnotation);
      } finally {
        isReading = false;
      }
    };
    this.components
      .flatMap(({ apiObjects }) => apiObjects)
      .find(({ kind, name }) => kind === 'Namespace' && name === this.namespace)
      ?.annotateOutput(PLAN_ANNOTATION, produce);
  }
}

function featureJobs(context: InstallContext): Manifest[] {
  return featuresOf(context.settings).flatMap((feature) => feature.postInstall?.(context) ?? []);
}
