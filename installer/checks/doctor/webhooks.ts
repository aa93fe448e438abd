import { componentOf } from '../../../core/markers.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { detailsOf, findInLogs } from '../../addons/common/log-lines.js';
import { fail, pass, skip, warn, type Outcome } from '../../engine/check.js';
import {
  abandonedLeases,
  deleteOrphans,
  describeLease,
  describeOrphan,
  orphanWebhooks,
} from '../../knative/leftovers.js';
import { remedyFor } from '../../knative/webhooks.js';
import { parseCertificate } from '../../kube/certificates.js';
import { filterAsync } from '../../kube/lists.js';
import { isServing } from '../../kube/pods.js';
import type { DoctorCheck } from './context.js';
import { probeWebhooks, type Probe } from './webhook-probe.js';

export const webhookOrphans: DoctorCheck = {
  id: 'webhook-orphans',
  about: "Each of Knative's webhook configurations has its webhook.",
  symptomOf: ['blocking-webhooks'],
  async run({ snapshot }) {
    const orphans = await orphanWebhooks(snapshot);
    if (orphans.length === 0) return pass('no webhook configuration is left over');
    // Our own are part of an install that has yet to get its pods.
    const leftovers = orphans.filter(({ configuration }) => !componentOf(configuration));
    return fail(
      `${counted(orphans.length, 'webhook configuration')} left over with no webhook behind, which blocks whatever it should admit`,
      `Apply again to bring the webhook back${leftovers.length > 0 ? `, or delete the leftovers: ${deleteOrphans(leftovers)}` : ', or finish the removal with `cdk8s-knative uninstall`.'}`,
      { evidence: orphans.map(describeOrphan) },
    );
  },
};

export const webhookReachable: DoctorCheck = {
  id: 'webhook-reachable',
  about: "The API server reaches each of Knative's webhooks, in a dry run.",
  symptomOf: ['workloads'],
  async run(context) {
    const probes = await probeWebhooks(context);
    const failed = probes.filter(({ result }) => result === 'unreachable' || result === 'unregistered');
    if (!failed[0]) return passIfTested(probes, 'the API server reaches');
    const names = listed(failed.map(({ workload }) => workload));
    const details = {
      workloads: failed.map(({ workload }) => workload),
      evidence: failed.map(({ detail }) => detail),
    };
    if (failed.every(({ result }) => result === 'unregistered')) {
      // A webhook that has only just started is in this state too.
      return warn(
        `${names} has not filled in its webhook configuration, so nothing is defaulted or validated`,
        "See the webhook's log. If a GitOps tool empties the rules and caBundle again and again, make it ignore them.",
        details,
      );
    }
    return fail(
      `the webhook ${names} is unreachable for the API server`,
      remedyFor(details.evidence.join()),
      details,
    );
  },
};

export const webhookCertificate: DoctorCheck = {
  id: 'webhook-certificate',
  about: "The API server trusts each webhook's certificate, and it has not expired.",
  symptomOf: ['stale-leases'],
  async run(context) {
    const probes = await probeWebhooks(context);
    const bad = probes.flatMap((probe) => {
      const why = probe.result === 'certificate' ? probe.detail : expiryOf(probe);
      return why ? [{ ...probe, why }] : [];
    });
    if (!bad[0]) return passIfTested(probes, 'the API server trusts');
    const { namespace, name } = bad[0].webhook.service;
    return fail(
      `the webhook ${listed(bad.map(({ workload }) => workload))} has a bad certificate`,
      `Empty the Secret ${name}-certs, and the webhook makes a new one: kubectl patch secret ${name}-certs -n ${namespace} -p '{"data":null}'; then kubectl rollout restart deployment/${name} -n ${namespace}`,
      { workloads: bad.map(({ workload }) => workload), evidence: bad.map(({ why }) => why) },
    );
  },
};

function expiryOf({ webhook: { caBundle = '', configuration }, result }: Probe): string | undefined {
  if (result === 'answered') return undefined;
  const { validTo = '' } = parseCertificate(Buffer.from(caBundle, 'base64')) ?? {};
  return Date.parse(validTo) < Date.now()
    ? `the CA of ${configuration.metadata.name} expired on ${validTo}`
    : undefined;
}

function passIfTested(probes: readonly Probe[], verb: string): Outcome {
  const open = probes.find(({ result }) => result !== 'answered');
  if (open)
    return skip(
      `the dry run did not get an answer from ${open.workload}${open.result === 'untested' ? `: ${open.detail}` : ''}`,
    );
  if (probes.length === 0) return skip('Knative has no webhook to call');
  return pass(`${verb} ${listed(probes.map(({ workload }) => workload))}`);
}

export const staleLeases: DoctorCheck = {
  id: 'stale-leases',
  about: 'No webhook waits for a Lease that a pod of an earlier install still holds.',
  async run(context) {
    const { namespace, deployments } = context.knative;
    // After any rollout, Leases name old pods for a while. That matters only to a webhook that cannot start.
    const down = deployments.filter((one) => one.metadata.name.endsWith('webhook') && !isServing(one));
    if (down.length === 0) return pass('the webhooks run, so no Lease is in their way');
    const { seen } = await findInLogs(context, /server key missing/);
    const leases = await abandonedLeases(context.snapshot, namespace);
    const blocked = await filterAsync(down, async ({ metadata: { name } }) => {
      const runs = (await context.podsOf(name)).some(({ status }) => status?.phase === 'Running');
      return runs && leases.some(({ metadata }) => metadata.name.startsWith(`${name}.`));
    });
    if (blocked.length === 0) return pass("no running webhook's Lease is held by a pod that is gone");
    return fail(
      `a stale Lease keeps ${listed(blocked.map(qualified))} from making its certificate: it is killed before the Lease frees`,
      `kubectl delete leases --all -n ${namespace}`,
      {
        workloads: blocked.map(qualified),
        evidence: [...detailsOf(seen).evidence, ...leases.map(describeLease)],
      },
    );
  },
};
