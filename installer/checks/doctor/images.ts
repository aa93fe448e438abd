import { parseImage } from '../../../core/image.js';
import { isOnMirror, ruleFor } from '../../../core/mirror.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { listed } from '../../../core/text.js';
import { allPods, type OwnedPod } from '../../addons/common/checks.js';
import { fail, pass } from '../../engine/check.js';
import { ADDED_CONTAINERS } from '../../knative/revisions.js';
import { failedPulls, type FailedPull } from '../../kube/pulls.js';
import type { DoctorCheck, DoctorContext } from './context.js';

type OwnedPull = OwnedPod & FailedPull;

export const imagePull: DoctorCheck = {
  id: 'image-pull',
  about: "Every system image can be pulled, and queue-proxy and Istio's sidecar in users' pods too.",
  async run(context) {
    const pulls = await pullsOfInstall(context);
    if (!pulls[0]) return pass('no pod waits for an image of the install');
    const byImage = [...new Map(pulls.map((pull) => [pull.image, pull])).values()];
    const origins = byImage.map(({ image }) => originOf(image, context.settings));
    return fail(
      `${listed(pulls.map(({ owner }) => owner))} cannot pull ${byImage.length === 1 ? pulls[0].image : `${byImage.length} images`}, ${[...new Set(origins)].join(', or ')}`,
      [...new Set(byImage.map((pull) => remedyFor(pull, context.settings)))].join(' '),
      {
        workloads: pulls.map(({ owner }) => owner),
        evidence: [...new Set(pulls.map(({ cause }) => cause))].map((cause) => {
          const images = pulls.filter((pull) => pull.cause === cause).map(({ image }) => image);
          return byImage.length === 1 ? cause : `${listed(images.map(shortName))}: ${cause}`;
        }),
      },
    );
  },
};

async function pullsOfInstall(context: DoctorContext): Promise<OwnedPull[]> {
  const owners = new Map((await allPods(context)).map((owned) => [owned.pod, owned]));
  return (await failedPulls(context.snapshot.cluster, [...owners.keys()])).flatMap((pull) => {
    const owned = owners.get(pull.pod);
    return owned && (owned.isSystem || ADDED_CONTAINERS.includes(pull.container))
      ? [{ ...owned, ...pull }]
      : [];
  });
}

/** The last two segments of its path, which tell Knative's images apart. */
function shortName(image: string): string {
  return parseImage(image)?.repository.split('/').slice(-2).join('/') ?? image;
}

/** How the image got its name: the mirror rule, or that there is none. */
function originOf(image: string, settings: ResolvedSettings | undefined): string {
  const registry = parseImage(image)?.registry ?? image;
  if (!settings) return `from the registry ${registry}`;
  const source = settings.images.find(({ target }) => target === image)?.source ?? image;
  const rule = ruleFor(source, settings.registry);
  if (!rule) {
    return isOnMirror(image, settings.registry)
      ? `from the mirror ${registry}`
      : `which no mirror rule covers`;
  }
  const name = `the mirror rule "${rule.from}: ${rule.to}"`;
  if (source !== image) return `named by ${name}`;
  return settings.registry.rewrite
    ? `which ${name} should have renamed`
    : `which the nodes should fetch by ${name}`;
}

function remedyFor(
  { image, fault, isSystem, pod }: OwnedPull,
  settings: ResolvedSettings | undefined,
): string {
  if (fault === 'login') {
    const who = isSystem
      ? 'name it in registry.pullSecrets'
      : "add it to the Service's ServiceAccount, since queue-proxy is pulled there";
    return `Create a pull secret in the namespace ${pod.metadata.namespace}, and ${who}.`;
  }
  if (fault === 'trust') return "Make each node's container runtime trust the registry's CA.";
  if (settings && isOnMirror(image, settings.registry)) {
    return 'Check the rule in registry.mirrors and that the nodes reach the mirror, and fill it with `cdk8s-knative mirror`.';
  }
  if (settings && ruleFor(image, settings.registry)) {
    return settings.registry.rewrite
      ? 'Run `cdk8s-knative apply`, which sets the mirrored name.'
      : 'Put the mirror settings of dist/extras/ on every node, and fill the mirror with `cdk8s-knative mirror`.';
  }
  if (fault === 'missing') return 'Correct the name in registry.images, or push the image to that registry.';
  const where = isSystem
    ? ''
    : ' By hand, queue-sidecar-image in config-deployment must name the mirror too.';
  return `Let the nodes reach ${parseImage(image)?.registry ?? 'the registry'}, or add a rule for it to registry.mirrors.${where}`;
}
