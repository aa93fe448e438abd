import { randomBytes } from 'node:crypto';
import { CannotRun } from '../../../core/errors.js';
import { parseImage, SMOKE_IMAGE } from '../../../core/image.js';
import type { Manifest } from '../../../core/manifest.js';
import { MANAGER } from '../../../core/markers.js';
import { mirrorImage } from '../../../core/mirror.js';
import type { ResolvedSettings } from '../../../core/settings.js';

export const SMOKE_LABEL = `${MANAGER}/smoke`;

const NOBODY = 65532;

export interface ServiceOptions {
  readonly settings?: ResolvedSettings;
  /** Default: the first workload namespace, which has the pull secrets, or else `default`. */
  readonly namespace?: string;
  /** Default: Knative's sample. The mirrors apply to it too. */
  readonly image?: string;
  readonly scaleToZero?: boolean;
}

export interface SmokeService {
  readonly object: Manifest;
  readonly namespace: string;
  readonly name: string;
  readonly image: string;
  /** It is Knative's sample, which logs each request. */
  readonly isSample: boolean;
}

/** A Knative Service under a name of its own, so that it replaces nothing and two runs never meet. */
export function smokeService({ settings, scaleToZero, ...chosen }: ServiceOptions): SmokeService {
  const source = chosen.image ?? SMOKE_IMAGE;
  if (!parseImage(source)) {
    throw new CannotRun(`"${source}" is not an image reference`, 'Write it as registry/path:tag.');
  }
  const image = settings?.registry.rewrite ? mirrorImage(source, settings.registry) : source;
  const isSample = source === SMOKE_IMAGE;
  const name = `smoke-${randomBytes(3).toString('hex')}`;
  const namespace = chosen.namespace ?? settings?.registry.workloadNamespaces[0] ?? 'default';
  const pullSecrets = settings?.registry.pullSecrets ?? [];
  const annotations = {
    'autoscaling.knative.dev/class': 'kpa.autoscaling.knative.dev',
    'autoscaling.knative.dev/min-scale': '0',
    // The shortest window that Knative allows.
    'autoscaling.knative.dev/window': '6s',
  };
  const template = {
    // Another image shows that an event has arrived by waking.
    ...((scaleToZero || (settings?.eventing && !isSample)) && { metadata: { annotations } }),
    spec: {
      ...(pullSecrets.length > 0 && { imagePullSecrets: pullSecrets.map((secret) => ({ name: secret })) }),
      ...(settings?.smokeTolerations && { tolerations: settings.smokeTolerations }),
      // Another image may need root.
      containers: [{ image, ...(isSample && { securityContext: restricted(settings) }) }],
    },
  };
  const metadata = { name, namespace, labels: { [SMOKE_LABEL]: 'true' } };
  const object = { apiVersion: 'serving.knative.dev/v1', kind: 'Service', metadata, spec: { template } };
  return { object, namespace, name, image, isSample };
}

/** What Pod Security's strictest level asks for. OpenShift assigns the user itself. */
function restricted(settings: ResolvedSettings | undefined): object {
  return {
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    runAsNonRoot: true,
    seccompProfile: { type: 'RuntimeDefault' },
    ...(settings?.platform !== 'openshift' && { runAsUser: NOBODY }),
  };
}
