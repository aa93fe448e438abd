import { orError } from '../../../core/errors.js';
import { listed, qualified } from '../../../core/text.js';
import { minorOf } from '../../../releases/version.js';
import { releaseIn } from '../../addons/common/checks.js';
import { detailsOf, findInLogs } from '../../addons/common/log-lines.js';
import { fail, pass, warn } from '../../engine/check.js';
import { findKnative, releaseOf } from '../../knative/discover.js';
import { retiredWorkloads } from '../../knative/leftovers.js';
import { ApiError } from '../../kube/api-error.js';
import { envOf, isServing } from '../../kube/pods.js';
import { judgeIPv6, judgeKubernetes } from '../shared/release.js';
import type { DoctorCheck } from './context.js';

export const installed: DoctorCheck = {
  id: 'knative-installed',
  about: 'The cluster has Knative Serving, in any namespace.',
  // An apply may have stopped at a dependency, before Knative's own workloads.
  symptomOf: ['blocking-webhooks', 'workloads'],
  run({ knativeIfAny: knative, askedNamespace, settings }) {
    if (!knative) {
      const outcome = fail(
        `Knative Serving is not installed in ${askedNamespace ? `the namespace ${askedNamespace}, which has no Service, domain or Trigger either` : 'this cluster'}`,
        `Check the context${askedNamespace ? ' and --namespace' : ''}, or install it with \`cdk8s-knative apply\`.`,
      );
      // With no apply on record, nothing has kept it from being installed.
      return settings ? outcome : { ...outcome, because: [] };
    }
    const { version = 'of an unknown release', namespace, provider = 'no networking layer' } = knative;
    return pass(`Knative Serving ${version} is in ${namespace}, with ${provider}`);
  },
};

export const installedForApps: DoctorCheck = {
  id: installed.id,
  about: installed.about,
  async run({ snapshot }) {
    // A namespace's admin sees only the kinds, which outlast an uninstall.
    const found = await orError(ApiError, findKnative(snapshot));
    return found && (await snapshot.serves('serving.knative.dev'))
      ? pass("the cluster serves Knative's kinds")
      : fail(
          'Knative Serving is not installed in this cluster',
          'Check the context, or install it with `cdk8s-knative apply`.',
        );
  },
};

export const kubernetesVersion: DoctorCheck = {
  id: 'kubernetes-version',
  about: "Kubernetes meets the installed release's minimum.",
  async run(context) {
    const { seen } = await findInLogs(context, /is not compatible, need at least/);
    const lowered = envOf(context.deployment('controller'), 'KUBERNETES_MIN_VERSION');
    const outcome = judgeKubernetes(context.versions.server, releaseIn(context), lowered);
    const details = { ...detailsOf(seen), workloads: context.knative.deployments.map(qualified) };
    if (outcome.status === 'fail') return { ...outcome, ...details };
    if (seen.length === 0) return outcome;
    return fail(
      `${listed(seen.map(({ workload }) => workload))} exits because Kubernetes ${context.versions.server} is too old for it`,
      'Upgrade Kubernetes, or use an older Knative. To lower the minimum, every Knative pod needs KUBERNETES_MIN_VERSION.',
      detailsOf(seen),
    );
  },
};

export const releaseSkew: DoctorCheck = {
  id: 'release-skew',
  about: 'Serving, its extensions and its networking layer are all of one minor release.',
  run(context) {
    const serving = minorOf(releaseIn(context));
    const { deployments } = context.knative;
    const retired = retiredWorkloads(deployments, serving);
    const others = deployments.filter(
      (one) => !retired.includes(one) && minorOf(releaseOf(one) ?? serving) !== serving,
    );
    if (others.length === 0) return pass(`every part is of ${serving}`);
    return fail(
      `the minors are mismatched: Serving's controller is ${context.knative.version}, but ${listed(others.map((one) => `${one.metadata.name} is ${releaseOf(one)}`))}`,
      'Bring every part to one minor, one minor at a time. If an upgrade stopped midway, run `cdk8s-knative upgrade` again.',
    );
  },
};

export const staleWorkloads: DoctorCheck = {
  id: 'stale-workloads',
  about: 'No Deployment is left that the release no longer has, such as `domain-mapping` or net-certmanager.',
  run(context) {
    const stale = retiredWorkloads(context.knative.deployments, releaseIn(context));
    if (stale.length === 0) return pass('no Deployment is left over');
    const names = stale.map(({ metadata }) => metadata.name);
    return (stale.every(isServing) ? warn : fail)(
      `Knative ${context.knative.version} no longer has ${listed(names)}, left by an earlier release`,
      `Delete them, with their webhook configurations: kubectl delete deployment -n ${context.knative.namespace} ${names.join(' ')}`,
      { workloads: stale.map(qualified) },
    );
  },
};

export const ipv6: DoctorCheck = {
  id: 'ipv6',
  about: 'Services get IPv4 addresses, or the installed release works with IPv6.',
  run: async (context) => judgeIPv6(context.snapshot, releaseIn(context), context.knative.provider),
};
