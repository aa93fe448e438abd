import { ofKind, type Typed } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { fail, pass, warn } from '../../engine/check.js';
import { liveIn, releaseOf, SERVING_WEBHOOK } from '../../knative/discover.js';
import { named } from '../../kube/resources.js';
import {
  abandonedLeases,
  backendOf,
  deleteOrphans,
  describeLease,
  describeOrphan,
  orphanWebhooks,
  retiredWorkloads,
  servingWebhooks,
} from '../../knative/leftovers.js';
import { isServing } from '../../kube/pods.js';
import { counted, listed } from '../../../core/text.js';
import type { PreflightContext, PreflightCheck } from './context.js';

export const otherInstall: PreflightCheck = {
  id: 'other-install',
  about: 'No Knative Serving runs in another namespace, and no namespace of the install is being deleted.',
  async run({ snapshot, settings, objects }) {
    const webhook = (await servingWebhooks(snapshot)).find(
      ({ configuration, service }) =>
        configuration.metadata.name === SERVING_WEBHOOK && service.namespace !== settings.namespace,
    );
    const other = webhook && (await backendOf(snapshot, webhook));
    if (other) {
      const move = `Knative Serving runs in the namespace ${other.metadata.namespace}, and the configuration names ${settings.namespace}`;
      return componentOf(other)
        ? warn(`${move}, so apply will move it`, 'Expect a gap in traffic, or keep the namespace.')
        : fail(
            `${move}; a cluster can have only one`,
            `Set namespace: ${other.metadata.namespace}, or remove that install first.`,
          );
    }
    const wanted = new Set(objects.map(({ metadata }) => metadata.namespace));
    const leaving = (await snapshot.list('Namespace')).filter(
      ({ metadata }) => metadata.deletionTimestamp && wanted.has(metadata.name),
    );
    if (leaving.length === 0) return pass('no other Knative Serving is in the way');
    return warn(
      `${listed(leaving.map(({ metadata }) => metadata.name))} is still being deleted, and nothing can be created in it until it is gone`,
      'Wait for it. If it hangs, `cdk8s-knative doctor` names the finalizers that hold it.',
    );
  },
};

export const webhookOrphans: PreflightCheck = {
  id: 'webhook-orphans',
  about: 'No webhook configuration of an earlier install is left without its webhook.',
  async run({ snapshot }) {
    const orphans = await orphanWebhooks(snapshot);
    if (orphans.length === 0) return pass('no webhook configuration is left over');
    return warn(
      `an earlier install left ${counted(orphans.length, 'webhook configuration')} with no webhook behind, which would block Knative's ConfigMaps`,
      `apply removes such leftovers first. By hand: ${deleteOrphans(orphans)}`,
      { evidence: orphans.map(describeOrphan) },
    );
  },
};

export const staleLeases: PreflightCheck = {
  id: 'stale-leases',
  about: 'No Lease of an earlier install is held by a pod that is gone.',
  async run(context) {
    const { snapshot, settings } = context;
    // After any rollout, Leases name old pods for a while. That matters only to a webhook that has yet to start.
    if (isServing(await liveDeployment(context, 'webhook')))
      return pass('the webhook runs, so no Lease is in its way');
    const stale = (await snapshot.mayHave(settings.namespace))
      ? await abandonedLeases(snapshot, settings.namespace)
      : [];
    if (stale.length === 0) return pass('no Lease is left over');
    return warn(
      `an earlier install left ${counted(stale.length, 'Lease')} whose holder is gone, which can keep the new webhook from starting`,
      `apply deletes them first. By hand: kubectl delete leases --all -n ${settings.namespace}`,
      { evidence: stale.map(describeLease) },
    );
  },
};

export const staleWorkloads: PreflightCheck = {
  id: 'stale-workloads',
  about: 'No Deployment is left that the release no longer has, such as `domain-mapping`.',
  async run({ snapshot, settings }) {
    const deployments = await liveIn(snapshot, settings.namespace, 'Deployment');
    // Apply prunes what it installed itself.
    const stale = retiredWorkloads(deployments, settings.version).filter(
      (deployment) => !componentOf(deployment),
    );
    if (stale.length === 0) return pass('no Deployment is left over');
    const names = stale.map(({ metadata }) => metadata.name);
    return warn(
      `Knative ${settings.version} no longer has ${listed(names)}, left by an earlier install`,
      `Delete them, with their webhook configurations: kubectl delete deployment -n ${settings.namespace} ${names.join(' ')}`,
    );
  },
};

export const storedVersions: PreflightCheck = {
  id: 'stored-versions',
  about: "Knative's objects are stored only in API versions that the release's CRDs still have.",
  async run(context) {
    const { snapshot, settings, objects } = context;
    const isSameRelease = releaseOf(await liveDeployment(context, 'controller')) === settings.version;
    if (isSameRelease) return pass(`the cluster has ${settings.version} already`);
    if (!(await snapshot.serves('serving.knative.dev')))
      return pass("the cluster has none of Knative's CRDs yet");

    const live = await snapshot.list('CustomResourceDefinition', {
      labelSelector: 'knative.dev/crd-install=true',
    });
    const dropped = ofKind(objects, 'CustomResourceDefinition').flatMap(({ metadata, spec }) =>
      (named(live, metadata.name)?.status?.storedVersions ?? [])
        .filter((stored) => !spec.versions.some(({ name }) => name === stored))
        .map((stored) => `${metadata.name} ${stored}`),
    );
    if (dropped.length === 0) return pass(`${settings.version} has every API version that is stored`);
    return fail(
      `storedVersions lists ${listed(dropped)}, which ${settings.version} drops, so the API server will refuse the new CRD`,
      'Run the storage version migration Job of the installed release first (its serving-post-install-jobs.yaml).',
    );
  },
};

async function liveDeployment(
  { snapshot, settings }: PreflightContext,
  name: string,
): Promise<Typed<'Deployment'> | undefined> {
  return named(await liveIn(snapshot, settings.namespace, 'Deployment'), name);
}
