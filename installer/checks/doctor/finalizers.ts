import type { Manifest } from '../../../core/manifest.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { fail, pass, warn } from '../../engine/check.js';
import { DEFAULT_INGRESS_CLASS, providerOfClass } from '../../knative/discover.js';
import { isServing } from '../../kube/pods.js';
import { named, RESOURCES, type ReadKind } from '../../kube/resources.js';
import { classOf } from '../rules/networking.js';
import type { DoctorCheck, DoctorContext } from './context.js';

const FINALIZED_KINDS = [
  'Route.knative',
  'Ingress.knative',
  'DomainMapping.knative',
  'Service.knative',
] as const;

const KUBERNETES_FINALIZERS = ['foregroundDeletion', 'orphan'];

interface StuckFinalizer {
  readonly kind: ReadKind;
  readonly object: Manifest;
  readonly finalizer: string;
  /** The Deployment that clears it. Absent for a finalizer that is not Knative's. */
  readonly controller?: string;
}

export const finalizers: DoctorCheck = {
  id: 'finalizers',
  about: "Each finalizer on Knative's objects has a running controller that will clear it.",
  symptomOf: ['workloads'],
  async run(context) {
    const found = await withoutController(context);
    const stuck = found.filter(({ object }) => object.metadata.deletionTimestamp);
    const shown = stuck.length > 0 ? stuck : found;
    if (!shown[0]) return pass('no finalizer is left without its controller');

    const { kind, object } = shown[0];
    const resource = `${RESOURCES[kind].plural}.${RESOURCES[kind].apiVersion.split('/')[0]}`;
    const count = counted(new Set(shown.map((each) => each.object)).size, 'object');
    const names = listed(shown.map(({ finalizer }) => finalizer));
    return (stuck.some(({ controller }) => controller) ? fail : warn)(
      stuck.length > 0
        ? `the deletion of ${count} hangs on the finalizer ${names}, which no running controller of Knative will clear`
        : `deleting ${count} would hang on the finalizer ${names}, which no running controller will clear`,
      `Bring the controller back, or remove the finalizers, as in: kubectl patch ${resource} ${object.metadata.name} -n ${object.metadata.namespace} --type=merge -p '{"metadata":{"finalizers":null}}'`,
      {
        workloads: [
          ...new Set(shown.map(({ controller }) => `${context.knativeIfAny?.namespace}/${controller}`)),
        ],
        evidence: shown.map(
          (each) =>
            `${each.object.kind} ${qualified(each.object)}: ${each.finalizer}${each.controller ? `, for ${each.controller}` : ''}`,
        ),
      },
    );
  },
};

async function withoutController(context: DoctorContext): Promise<StuckFinalizer[]> {
  const deployments = context.knativeIfAny?.deployments ?? [];
  const lists = await Promise.all(
    FINALIZED_KINDS.map(async (kind) =>
      (await context.snapshot.list(kind)).flatMap((object) =>
        (object.metadata.finalizers ?? [])
          .filter((finalizer) => !KUBERNETES_FINALIZERS.includes(finalizer))
          .map((finalizer) => ({
            kind,
            object,
            finalizer,
            controller: controllerOf(object, finalizer, context),
          })),
      ),
    ),
  );
  // That someone else's finalizer has no controller shows only when it holds up a deletion.
  return lists
    .flat()
    .filter(({ object, controller }) =>
      controller ? !isServing(named(deployments, controller)) : object.metadata.deletionTimestamp,
    );
}

function controllerOf(object: Manifest, finalizer: string, context: DoctorContext): string | undefined {
  if (finalizer.endsWith('.serving.knative.dev')) return 'controller';
  if (finalizer !== 'ingresses.networking.internal.knative.dev') return undefined;
  const provider = providerOfClass(
    classOf(object) ?? context.knativeIfAny?.ingressClass ?? DEFAULT_INGRESS_CLASS,
  );
  return provider && PROVIDERS[provider].controller;
}
