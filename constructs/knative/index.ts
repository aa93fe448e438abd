import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import type { KnativeConfig } from '../../config/types.js';
import { PLAN_ANNOTATION } from '../../core/markers.js';
import type { Manifest } from '../../core/manifest.js';
import { InvalidConfiguration, type Problem } from '../../core/problem.js';
import type { PlanAnnotation } from '../../core/settings.js';
import { assemble } from './assemble.js';
import { resolveSettings } from './settings/resolve.js';
import { settingProblems } from './rules/index.js';
import { neededManifests, type ThirdPartyManifests } from './third-party.js';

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

  /** Throws `InvalidConfiguration`, with every problem at once. */
  constructor(scope: Construct, id: string, props: KnativeProps) {
    super(scope, id);
    const { thirdParty: given = {}, ...config } = props;
    const settings = resolveSettings(config);
    const needed = neededManifests(config, settings);
    const thirdParty = Object.fromEntries(needed.map(({ prop }) => [prop, given[prop]]));
    const missing = needed
      .filter(({ prop }) => !given[prop])
      .map(({ name, prop, path }): Problem => ({
        path,
        message: `${name} is to come from its manifest, which constructs cannot read`,
        remedy: `pass its objects in thirdParty.${prop}, or set install to "existing"`,
      }));

    const { installation, problems, warnings } = assemble(this, { config, settings, thirdParty });
    const all = [...settingProblems(config, settings), ...missing, ...problems];
    if (all.length > 0) throw new InvalidConfiguration(all);

    this.version = settings.version;
    this.namespace = settings.namespace;
    this.istioOperator = installation.istioOperator;
    this.warnings = warnings;

    // An app's output holds only objects, so the rest of what `apply --dist` needs rides on one of them.
    const { istioOperator, foreignFields: borrowed, postInstall } = installation;
    const rest: PlanAnnotation = { plan: installation.settings, istioOperator, borrowed, postInstall };
    this.node
      .findAll()
      .filter((construct) => construct instanceof ApiObject)
      .find(({ kind, name }) => kind === 'Namespace' && name === settings.namespace)
      ?.metadata.addAnnotation(PLAN_ANNOTATION, JSON.stringify(rest));
  }
}
