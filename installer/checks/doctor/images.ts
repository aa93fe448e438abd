import { parseImage } from '../../../core/image.js';
import { isOnMirror, ruleFor } from '../../../core/mirror.js';
import type { ResolvedSettings } from '../../../core/settings.js';
import { ifReadable } from '../../kube/snapshot.js';
import { fail, pass } from '../check.js';
import { allContainers, SIDECAR, statusesOf } from '../../state/pods.js';
import { listed } from '../../../core/text.js';
import { allPods, type OwnedPod } from './pod-state.js';
import type { DoctorCheck, DoctorContext } from './context.js';

const PULL_FAILURE =
  /^(ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull|RegistryUnavailable)$/;

/** What the install adds to a user's pod. A user's own image is the concern of their Service. */
const ADDED_CONTAINERS = ['queue-proxy', SIDECAR, 'istio-init', 'istio-validation'];

interface FailedPull extends OwnedPod {
  readonly image: string;
  readonly why: string;
}

export const imagePull: DoctorCheck = {
  id: 'image-pull',
  about: "Every system image can be pulled, and queue-proxy and Istio's sidecar in users' pods too.",
  async run(context) {
    const pulls = await failedPulls(context);
    if (!pulls[0]) return pass('no pod waits for an image of the install');
    const byImage = [...new Map(pulls.map((pull) => [pull.image, pull])).values()];
    const origins = byImage.map(({ image }) => originOf(image, context.settings));
    return fail(
      `${listed(pulls.map(({ owner }) => owner))} cannot pull ${byImage.length === 1 ? pulls[0].image : `${byImage.length} images`}, ${origins[0]}`,
      [...new Set(byImage.map((pull) => remedyFor(pull, context.settings)))].join(' '),
      {
        workloads: pulls.map(({ owner }) => owner),
        evidence: byImage.map(({ image, why }, index) =>
          byImage.length === 1 ? why : `${image}, ${origins[index]}: ${why}`,
        ),
      },
    );
  },
};

async function failedPulls(context: DoctorContext): Promise<FailedPull[]> {
  const events = (await ifReadable(context.system('Event'))) ?? [];
  return (await allPods(context)).flatMap((owned) =>
    statusesOf(owned.pod).flatMap(({ name, image: reported, state }) => {
      const { reason = '', message = reason } = state?.waiting ?? {};
      if (!PULL_FAILURE.test(reason) || !(owned.isSystem || ADDED_CONTAINERS.includes(name))) return [];
      const image =
        allContainers(owned.pod.spec).find((container) => container.name === name)?.image ?? reported;
      // While the kubelet backs off, only its event has the registry's answer.
      const event = events.findLast(({ message: text }) =>
        text?.startsWith(`Failed to pull image "${image}"`),
      );
      return [{ ...owned, image, why: event?.message ?? message }];
    }),
  );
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
  { image, why, isSystem, pod }: FailedPull,
  settings: ResolvedSettings | undefined,
): string {
  if (/unauthorized|authenticat|authoriz|denied|no basic auth|\b40[13]\b/i.test(why)) {
    const who = isSystem
      ? 'name it in registry.pullSecrets'
      : "add it to the Service's ServiceAccount, since queue-proxy is pulled there";
    return `Create a pull secret in the namespace ${pod.metadata.namespace}, and ${who}.`;
  }
  if (/x509|certificate/.test(why)) return "Make each node's container runtime trust the registry's CA.";
  if (settings && isOnMirror(image, settings.registry)) {
    return 'Check the rule in registry.mirrors and that the nodes reach the mirror, and fill it with `cdk8s-knative mirror`.';
  }
  if (settings && ruleFor(image, settings.registry)) {
    return settings.registry.rewrite
      ? 'Run `cdk8s-knative apply`, which sets the mirrored name.'
      : 'Put the mirror settings of dist/extras/ on every node, and fill the mirror with `cdk8s-knative mirror`.';
  }
  const where = isSystem
    ? ''
    : ' By hand, queue-sidecar-image in config-deployment must name the mirror too.';
  return `Let the nodes reach ${parseImage(image)?.registry ?? 'the registry'}, or add a rule for it to registry.mirrors.${where}`;
}
