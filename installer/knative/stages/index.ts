import {
  isKind,
  isWebhookConfiguration,
  keyOf,
  ofKind,
  podTemplateOf,
  type Manifest,
} from '../../../core/manifest.js';
import { isCustomResource, phaseOf } from '../../../core/markers.js';
import type { Gate, Stages } from '../../engine/stages.js';
import { isEstablished, waitForCrds } from '../../engine/wait/crds.js';
import { waitForRollouts } from '../../engine/wait/workloads.js';
import { write, writeForeignFields, type Deferred } from '../../engine/write.js';
import { hasRollout, isServing } from '../../kube/pods.js';
import { notRolledOut, replaceCrashedPods } from './crashed-pods.js';
import { rolledBy } from '../plan/effects.js';
import { inPhase, type ApplyPlan } from '../plan/types.js';
import { restart } from './restart.js';
import { repairWebhooks, validateLater } from './webhook-repair.js';
import { waitForWebhooks } from './webhook-wait.js';

const isActive = (object: Manifest): boolean =>
  podTemplateOf(object) !== undefined || isWebhookConfiguration(object);

/**
 * The order of an install, from its CRDs until its workloads have rolled out. `dependenciesReady` waits for other
 * projects' software, and `beside` runs while the workloads start.
 */
export function installStages(plan: ApplyPlan, dependenciesReady: Gate, beside: readonly Gate[]): Stages {
  const crds = ofKind(plan.installation.objects, 'CustomResourceDefinition').filter(
    (crd) => !isEstablished(plan.live.get(keyOf(crd))),
  );
  const blocked: Deferred[] = [];
  return [
    [
      [{ title: 'Applying the CRDs', changes: inPhase(plan, 'crds') }],
      [
        {
          title: 'Applying the namespaces',
          changes: inPhase(plan, 'namespaces'),
          gates: [(session) => writeForeignFields(session, plan.foreignFields)],
        },
        {
          title: 'Preparing the dependencies',
          changes: inPhase(plan, 'dependencies', (object) => !isActive(object)),
        },
      ],
    ],
    { gates: plan.external.flatMap(({ install }) => install ?? []) },
    { name: 'configuration' },
    [
      [
        {
          title: 'Applying the configuration',
          changes: inPhase(
            plan,
            'config',
            (object) => !isCustomResource(object) && !isHeldBack(plan, object),
          ),
          defer: (changes) => blocked.push(...changes),
        },
      ],
      [{ title: 'Starting the dependencies', changes: inPhase(plan, 'dependencies', isActive) }],
    ],
    {
      name: 'dependencies-ready',
      gates: [(session) => replaceCrashedPods(session, notRolledOut(plan, 'dependencies'))],
    },
    [[{ gates: [(session) => waitForCrds(session, crds)] }], [{ gates: [dependenciesReady] }]],
    {
      title: 'Applying the custom resources that pods need',
      changes: inPhase(plan, 'config', isCustomResource),
    },
    [workloadStages(plan, blocked), [{ gates: beside }]],
  ];
}

/** `blocked` is the configuration that a webhook has refused by the time that these stages run. */
function workloadStages(plan: ApplyPlan, blocked: readonly Deferred[]): Stages {
  const { namespace } = plan.installation.settings;
  const ours = plan.installation.objects.filter((object) => phaseOf(object) !== 'apps');
  const objects = ours.filter((object) => phaseOf(object) !== 'dependencies');
  // Not every workload: the activator may need a Certificate, which needs the webhook.
  const webhooksReady: Gate = (session) =>
    waitForWebhooks(session, { title: 'Waiting for the webhooks', objects, namespace });

  const heldBack = inPhase(plan, 'config', (object) => isHeldBack(plan, object));
  const goesFirst = ({ kind, metadata }: Manifest): boolean =>
    heldBack.length > 0 &&
    kind === 'Deployment' &&
    metadata.name === 'controller' &&
    metadata.namespace === namespace;
  const workloads = inPhase(plan, 'workloads', (object) => !goesFirst(object));
  const deferred: Deferred[] = [];
  const writeDeferred: Gate = async (session) => {
    if (deferred.length === 0) return;
    await webhooksReady(session);
    await write(session, 'Applying the rest of the configuration', deferred);
  };
  // Pods that were replaced before the configuration came have not seen it.
  const rolled = (): Set<string> =>
    rolledBy([...inPhase(plan, 'dependencies'), ...(blocked.length + deferred.length > 0 ? [] : workloads)]);
  return [
    {
      gates: [
        async (session) => deferred.push(...(await repairWebhooks(session, plan, blocked))),
        (session) => replaceCrashedPods(session, notRolledOut(plan, 'workloads')),
      ],
    },
    {
      title: 'Upgrading the controller',
      changes: inPhase(plan, 'workloads', goesFirst),
      gates:
        heldBack.length > 0
          ? [(session) => waitForRollouts(session, 'Waiting for the controller', ours.filter(goesFirst))]
          : [],
    },
    {
      title: 'Applying the new queue-proxy image',
      changes: heldBack,
      defer: (changes) => deferred.push(...changes),
    },
    {
      name: 'workloads',
      title: 'Applying the workloads',
      changes: workloads,
      gates: [
        writeDeferred,
        (session) => restart(session, plan, rolled()),
        webhooksReady,
        (session) => validateLater(session, plan, blocked),
      ],
    },
    {
      name: 'resources',
      title: 'Applying the custom resources',
      changes: inPhase(plan, 'resources'),
      gates: [(session) => waitForRollouts(session, 'Waiting for the workloads', ours.filter(hasRollout))],
    },
  ];
}

/** A new queue-proxy image rolls every user pod. The new controller must do that, if an old one runs at all. */
function isHeldBack(plan: ApplyPlan, object: Manifest): boolean {
  const { fromVersion, installation, controllers, live } = plan;
  // No controller starts without this ConfigMap, or with an invalid one.
  if (!live.has(keyOf(object)) || !ofKind(controllers, 'Deployment').some(isServing)) return false;
  const isUpgrade = fromVersion !== undefined && fromVersion !== installation.settings.version;
  return isUpgrade && isKind(object, 'ConfigMap') && object.metadata.name === 'config-deployment';
}
