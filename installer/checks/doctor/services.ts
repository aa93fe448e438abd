import { redact } from '../../../core/disclosure/redact.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { logOf } from '../../addons/common/log-lines.js';
import { fail, pass, skip, warn } from '../../engine/check.js';
import { ANY_FAILURE, ignoring } from '../../kube/api-error.js';
import type { DoctorCheck, DoctorContext } from './context.js';
import {
  causesOf,
  hasFailed,
  MOST_EXAMINED,
  troubledServices,
  unready,
  type Unready,
} from './service-trouble.js';

const UNRESOLVED = /failed to resolve image to digest/;
const UNPROBED = /Waiting for load balancer to be ready/;
const UNRECONCILED = /Ingress has not yet been reconciled/;

/** The users' Services that are not Ready, or those of them whose conditions match. */
export async function unreadyServices(context: DoctorContext, pattern = /^/): Promise<Unready[]> {
  return (await context.userServices()).flatMap(unready).filter(({ said }) => pattern.test(said));
}

/** The Services that wait for the networking layer to take up their Ingress. */
export async function awaitingIngress(context: DoctorContext): Promise<string[]> {
  return ((await ignoring(ANY_FAILURE, unreadyServices(context, UNRECONCILED))) ?? []).map(
    ({ name }) => name,
  );
}

export const services: DoctorCheck = {
  id: 'services',
  about: 'Every Knative Service is Ready, and so are its pods. It says why one is not.',
  symptomOf: [
    'tag-resolution',
    'image-pull',
    'quota',
    'pod-security',
    'openshift-scc',
    'pod-creation',
    'pods-pending',
    'ingress-class',
    'gateway-probe',
  ],
  async run(context) {
    const all = await context.userServices();
    if (all.length === 0) return skip(`${context.scope ?? 'the cluster'} has no Knative Service`);
    const found = await troubledServices(
      context.snapshot,
      all,
      (await context.aboutUsers(context.userPods())) ?? [],
    );
    if (!found[0]) return pass(`all of ${counted(all.length, 'Knative Service')} are Ready`);

    const workloads = found.map(({ service }) => qualified(service));
    const remedies = found.slice(0, MOST_EXAMINED).flatMap(({ explanation }) => explanation?.remedy ?? []);
    const { namespace, name } = found[0].service.metadata;
    const state = found.every(({ why }) => why) ? 'not Ready' : 'not Ready, or with failing pods';
    return (found.some(hasFailed) ? fail : warn)(
      `${found.length} of ${counted(all.length, 'Knative Service')} ${state}: ${listed(workloads)}`,
      `${[...new Set(remedies)].join(' ') || 'Mend what the conditions name.'} For more: kubectl describe revisions,pods -n ${namespace} -l serving.knative.dev/service=${name}`,
      {
        workloads,
        evidence: found.flatMap((one) => causesOf(one).map((line) => `${qualified(one.service)}: ${line}`)),
      },
    );
  },
};

export const tagResolution: DoctorCheck = {
  id: 'tag-resolution',
  about: 'The controller can resolve the image tags of Knative Services to digests.',
  async run(context) {
    // A registry that answers "no such image" was reached: that is the Service's own fault.
    const found = (await unreadyServices(context, UNRESOLVED)).filter(
      ({ said }) => !/MANIFEST_UNKNOWN|NAME_UNKNOWN|404 Not Found/.test(said),
    );
    if (found.length === 0) return pass('no Service waits for a tag to be resolved');
    const workloads = found.map(({ name }) => name);
    return fail(
      `the controller cannot resolve the image tag of ${listed(workloads)} to a digest: it calls the registry itself, without the nodes' CA, proxy or mirrors`,
      'Set registry.caBundle for a private CA, registry.proxy for a proxy, or list the registry, with its port, in registry.skipTagResolving. For a private image, give the Service a pull secret.',
      { workloads, evidence: found.map(({ name, why }) => `${name}: ${why}`) },
    );
  },
};

export const gatewayProbe: DoctorCheck = {
  id: 'gateway-probe',
  about: "The gateway's pods answer the probe that makes a route Ready.",
  async run(context) {
    const { provider } = context.knative;
    const workloads = (await unreadyServices(context, UNPROBED)).map(({ name }) => name);
    if (workloads.length === 0 || !provider) return pass("no Service waits for the gateway's probe");
    const { controller } = PROVIDERS[provider];
    const logs = await Promise.all(
      (await context.podsOf(controller)).slice(0, 3).map((pod) => logOf(context.snapshot, pod)),
    );
    const line = logs
      .flatMap((log) => log ?? [])
      // Every route fails a few probes while it is new.
      .findLast(({ text, key }) => /Probing of \S+ failed/.test(text) && (!key || workloads.includes(key)));
    return (line ? fail : warn)(
      `${listed(workloads)} waits for the load balancer, which means that the gateway's pods ${line ? 'fail' : 'have yet to pass'} a probe, not that an address is missing`,
      /\b(got|status is) 40[13]\b/.test(line?.text ?? '')
        ? 'An authorization policy refuses the probe. Allow the path /healthz on the gateway, and to the activator and queue-proxy.'
        : `Let ${controller} reach the gateway's pods, and the gateway reach the activator: check policies and the gateway's log.`,
      {
        workloads,
        evidence: line ? [`${controller} logs: ${redact(line.text, await context.withheld())}`] : [],
      },
    );
  },
};

export const domain: DoctorCheck = {
  id: 'domain',
  about: 'A domain is set, if a Knative Service is meant to be reached from outside.',
  async run(context) {
    const domains = Object.keys(await context.configData('config-domain')).filter(
      (key) => !/^(_|svc\.)/.test(key),
    );
    if (domains.length > 0) return pass(`Services get names under ${listed(domains)}`);
    const exposed = (await context.userServices()).filter(
      ({ metadata }) => metadata.labels?.['networking.knative.dev/visibility'] !== 'cluster-local',
    );
    if (exposed.length === 0) return skip('no domain is set, and no Knative Service needs one yet');
    return warn(
      `config-domain names no domain, so ${listed(exposed.map(qualified))} can be reached only inside the cluster, and gives 404 from outside`,
      'Set domain, to your own or to sslip.io, and apply. The default-domain Job works only with a load balancer, not with externalIPs.',
    );
  },
};
