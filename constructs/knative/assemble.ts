import { App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Manifest } from '../../core/manifest.js';
import { inPhaseOrder } from '../../core/markers.js';
import type { ImagePair } from '../../core/mirror.js';
import type { Installation } from '../../core/settings.js';
import type { Problem } from '../../core/problem.js';
import { gatewayServiceFields } from '../base/edit/gateway-service.js';
import { distinctImages } from '../base/customize/images.js';
import { applyPatches } from '../base/edit/patches.js';
import { istioVersionOf } from '../networking/istio/manifest/index.js';
import {
  existingIstioImages,
  istioOperator,
  istioReplaceableImages,
  istioWorkloadNames,
} from '../networking/istio/istioctl/operator.js';
import { PostInstallJobs } from '../serving/post-install.js';
import { ThirdPartyComponent } from '../base/third-party/index.js';
import { addComponents, commonProps, type Blueprint } from './components.js';
import { resultProblems } from './rules/result.js';
import { neededManifests } from './third-party.js';
import { settingWarnings } from './warnings.js';

export interface Assembly {
  readonly installation: Installation;
  /** What showed to be wrong while the objects were made. */
  readonly problems: readonly Problem[];
  readonly warnings: readonly string[];
}

/** A scope whose objects are in nobody's output. */
export function detachedScope(): Construct {
  return new Chart(new App(), 'detached');
}

/** Makes a whole install under `scope`. A third party whose manifest is not given is left out. */
export function assemble(scope: Construct, blueprint: Blueprint): Assembly {
  const { config, settings, thirdParty } = blueprint;
  const applied = addComponents(scope, blueprint);
  // An engine has no `upgrade` to run the Jobs, so there they are part of the output.
  const jobs = new PostInstallJobs(
    settings.gitops ? scope : detachedScope(),
    'post-install',
    commonProps(blueprint),
  );
  const components = [...applied, jobs];
  const outside = outsideParts(blueprint);
  const images = distinctImages([...outside.images, ...components.flatMap(({ outcome }) => outcome.images)]);

  const unread = neededManifests(config, settings).filter(({ prop }) => !thirdParty[prop]);
  const unreadWorkloads = unread.flatMap(({ workloads }) => workloads);
  const result = {
    objects: [...components.flatMap(({ manifests }) => manifests), ...outside.operators],
    images,
    otherWorkloads: [...istioWorkloadNames(settings), ...unreadWorkloads],
    otherImages: [...istioReplaceableImages(settings), ...unreadWorkloads],
    isWhole: unread.length === 0,
  };
  const istio = settings.istio && {
    ...settings.istio,
    version: istioVersionOf(thirdParty.istio ?? []) ?? settings.istio.version,
  };
  return {
    installation: {
      settings: { ...settings, istio, images },
      objects: inPhaseOrder((settings.gitops ? components : applied).flatMap(({ manifests }) => manifests)),
      istioOperator: outside.operators[0],
      foreignFields: borrowedFields(blueprint),
      postInstall: settings.gitops ? [] : jobs.manifests,
    },
    problems: [
      ...components.flatMap(({ outcome }) => outcome.problems),
      ...outside.problems,
      ...resultProblems(config, result),
    ],
    warnings: [
      ...settingWarnings(config, settings),
      ...applied.flatMap((component) =>
        component instanceof ThirdPartyComponent ? component.omissions : [],
      ),
    ],
  };
}

/** The Istio that is not among our objects, because istioctl or someone else installs it. */
function outsideParts({ config, settings }: Blueprint): {
  operators: Manifest[];
  images: ImagePair[];
  problems: Problem[];
} {
  if (settings.istio?.install !== 'istioctl') {
    return {
      operators: [],
      images: settings.istio?.install === 'existing' ? existingIstioImages(config, settings) : [],
      problems: [],
    };
  }
  const { operator, images } = istioOperator(config, settings);
  const operators = [operator];
  return { operators, images, problems: applyPatches(operators, config.patches) };
}

function borrowedFields({ config, settings }: Blueprint): Manifest[] {
  const { gateway } = settings.ingress;
  const isExisting = (settings.istio ?? settings.contour)?.install === 'existing';
  return isExisting && gateway && config.ingress?.service
    ? [gatewayServiceFields(gateway, config.ingress.service)]
    : [];
}
