import { redact } from '../../../core/disclosure/redact.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { serviceOf } from '../../knative/revisions.js';
import type { Pod } from '../../kube/pods.js';
import { conditionOf, isReady, type Condition, type CustomObject } from '../../kube/resources.js';
import { ifReadable } from '../../kube/snapshot.js';
import { fail, pass, skip, warn } from '../check.js';
import type { DoctorCheck, DoctorContext } from './context.js';
import { logOf, unreadySample } from './log-lines.js';
import { examinePod, examineRevision, revisionOf, revisionsInUse } from './revisions.js';
import { explainPod, NO_RECORDS, type Explanation } from './user-pod.js';

/** Logs and events are read for this many Services, which fill the evidence. */
const MOST_EXAMINED = 6;
const USUAL_START_MS = 120_000;

const UNRESOLVED = /failed to resolve image to digest/;
const UNPROBED = /Waiting for load balancer to be ready/;
const UNRECONCILED = /Ingress has not yet been reconciled/;

interface Unready {
  /** `namespace/name`. */
  readonly name: string;
  /** The reasons and messages of the conditions that are not True. */
  readonly said: string;
  /** The same, as a finding may show it. */
  readonly why: string;
}

function unready(service: CustomObject): Unready[] {
  const ready = conditionOf(service, 'Ready');
  if (ready?.status === 'True' || service.metadata.deletionTimestamp) return [];
  // Ready repeats one of the others, and the Route's may only echo the Configuration's.
  const telling = ['ConfigurationsReady', 'RoutesReady', 'Ready']
    .map((type) => conditionOf(service, type))
    .filter(
      (one): one is Condition =>
        one !== undefined && one.status !== 'True' && Boolean(one.message ?? one.reason),
    );
  const said = [
    ...new Set(telling.map(({ reason, message }) => [reason, message].filter(Boolean).join(': '))),
  ].join('; ');
  const otherwise = ready ? 'its Revision is starting' : 'the controller has not reconciled it';
  return [{ name: qualified(service), said, why: redact(said, [service]) || otherwise }];
}

/** The users' Services that are not Ready, or those of them whose conditions match. */
export async function unreadyServices(context: DoctorContext, pattern = /^/): Promise<Unready[]> {
  return (await context.userServices()).flatMap(unready).filter(({ said }) => pattern.test(said));
}

/** The Services that wait for the networking layer to take up their Ingress. */
export async function awaitingIngress(context: DoctorContext): Promise<string[]> {
  return ((await ifReadable(unreadyServices(context, UNRECONCILED))) ?? []).map(({ name }) => name);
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
    if (all.length === 0) return skip('the cluster has no Knative Service');
    const ailing = await ailingServices(context);
    if (!ailing[0]) return pass(`all of ${counted(all.length, 'Knative Service')} are Ready`);

    const found = await Promise.all(
      ailing.map(async (one, index) => {
        const explanation = index < MOST_EXAMINED ? await examine(context, one) : undefined;
        return { ...one, explanation: explanation ?? one.explanation };
      }),
    );
    const workloads = found.map(({ service }) => qualified(service));
    const remedies = found.slice(0, MOST_EXAMINED).flatMap(({ explanation }) => explanation?.remedy ?? []);
    const { namespace, name } = ailing[0].service.metadata;
    const state = found.every(({ why }) => why) ? 'not Ready' : 'not Ready, or with failing pods';
    return (found.some(hasFailed) ? fail : warn)(
      `${found.length} of ${counted(all.length, 'Knative Service')} ${state}: ${listed(workloads)}`,
      `${[...new Set(remedies)].join(' ') || 'Mend what the conditions name.'} For more: kubectl describe revisions,pods -n ${namespace} -l serving.knative.dev/service=${name}`,
      { workloads, evidence: found.flatMap(evidenceOf) },
    );
  },
};

interface Ailing {
  readonly service: CustomObject;
  /** What its conditions say. Absent while Knative calls it Ready. */
  readonly why?: string;
  /** A pod that is not Ready, of a Revision in use. */
  readonly pod?: Pod;
  /** Whether that Revision has a Ready pod too. */
  readonly isServing: boolean;
  readonly explanation?: Explanation;
}

function hasFailed({ service, isServing, explanation }: Ailing): boolean {
  return conditionOf(service, 'Ready')?.status === 'False' || (!isServing && explanation?.isCertain === true);
}

/** Judged without a log or an event. Knative leaves a Service Ready when its pods fail later. */
async function ailingServices(context: DoctorContext): Promise<Ailing[]> {
  const podsOf = new Map<string, Pod[]>();
  for (const pod of (await ifReadable(context.userPods())) ?? [])
    podsOf.set(serviceOf(pod), [...(podsOf.get(serviceOf(pod)) ?? []), pod]);

  const judged = (await context.userServices()).map(async (service): Promise<Ailing[]> => {
    if (service.metadata.deletionTimestamp) return [];
    const why = unready(service)[0]?.why;
    const pods = podsOf.get(qualified(service)) ?? [];
    const [pod] = revisionsInUse(service).flatMap((revision) =>
      unreadySample(pods.filter((one) => revisionOf(one) === revision)),
    );
    if (!pod) return why ? [{ service, why, isServing: false }] : [];
    const explanation = await explainPod(pod, NO_RECORDS);
    const isServing = pods.some((one) => isReady(one) && revisionOf(one) === revisionOf(pod));
    return why || explanation.isCertain || isOverdue(pod)
      ? [{ service, why, pod, isServing, explanation }]
      : [];
  });
  // Those with a pod come first, since their conditions say the least.
  const rank = (one: Ailing): number => 2 * Number(one.pod !== undefined) + Number(hasFailed(one));
  return (await Promise.all(judged)).flat().sort((a, b) => rank(b) - rank(a));
}

function isOverdue({ metadata, status }: Pod): boolean {
  const since = status?.conditions?.find(({ type }) => type === 'Ready')?.lastTransitionTime;
  return Date.now() - Date.parse(since ?? metadata.creationTimestamp ?? '') > USUAL_START_MS;
}

function examine({ snapshot }: DoctorContext, { service, pod }: Ailing): Promise<Explanation | undefined> {
  return pod ? examinePod(snapshot, pod) : examineRevision(snapshot, service);
}

function evidenceOf({ service, why, explanation }: Ailing): string[] {
  const name = qualified(service);
  if (!explanation) return [`${name}: ${why}`];
  const lines = [why ? explanation.cause : `Knative calls it Ready, but ${explanation.cause}`];
  // The route may have a fault of its own, beside waiting for this Revision.
  const routes = conditionOf(service, 'RoutesReady');
  if (routes?.status !== 'True' && routes?.message && !/^Revision/.test(routes.reason ?? ''))
    lines.push(`${routes.reason}: ${redact(routes.message, [service])}`);
  return [...lines, ...(explanation.output ?? [])].map((line) => `${name}: ${line}`);
}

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
