import { ofKind, type Typed } from '../../../core/manifest.js';
import { listed, qualified } from '../../../core/text.js';
import { atLeast } from '../../../releases/version.js';
import { fail, notApplicable, pass, skip, warn } from '../../engine/check.js';
import { PROBE_NAME } from '../../knative/stages/probes.js';
import { failureOf, type ApiError } from '../../kube/api-error.js';
import { refTo } from '../../kube/resources.js';
import { applyObject } from '../../kube/write.js';
import { judgeExternalIPs } from '../shared/pod-network.js';
import { judgeIPv6 } from '../shared/release.js';
import { liveGateway, wantedServices, type PreflightCheck, type PreflightContext } from './context.js';

const EXTERNAL_IPS_DEPRECATED = '1.36';
const USUAL_RANGE = { from: 30000, to: 32767 };
const USE_NODE_PORTS = 'Remove ingress.service.externalIPs, and use type: NodePort or a load balancer.';

export const externalIPs: PreflightCheck = {
  id: 'external-ips',
  about: "No address in `externalIPs` is a node's own while kube-proxy runs in IPVS mode.",
  run: (context) => judgeExternalIPs(context.snapshot, wantedExternalIPs(context)),
};

export const externalIPsAllowed: PreflightCheck = {
  id: 'external-ips-allowed',
  about: 'The API server admits a Service with those `externalIPs`, in a dry run.',
  async run(context) {
    const wanted = wantedExternalIPs(context);
    if (wanted.length === 0) return notApplicable('the gateway has no externalIPs');
    // Admission bars only addresses that are new to a Service.
    const present = (await liveGateway(context))?.spec?.externalIPs ?? [];
    const added = wanted.filter((address) => !present.includes(address));
    const failure =
      added.length > 0 ? await tryService(context, { externalIPs: added, ports: [{ port: 80 }] }) : undefined;
    if (failure && /external ?IP/i.test(failure.detail)) {
      return fail('the cluster bars externalIPs on Services', USE_NODE_PORTS, { evidence: [failure.detail] });
    }
    if (failure)
      return skip(`the dry run of a Service did not get as far as its externalIPs: ${failure.detail}`);
    return atLeast(context.versions.server, EXTERNAL_IPS_DEPRECATED)
      ? warn(
          `externalIPs work here, but are deprecated from Kubernetes ${EXTERNAL_IPS_DEPRECATED}`,
          USE_NODE_PORTS,
        )
      : pass(`the cluster admits the externalIPs ${listed(wanted)}`);
  },
};

export const nodePorts: PreflightCheck = {
  id: 'node-ports',
  about: "The fixed node ports are free, and within Kubernetes' default range.",
  async run(context) {
    const wanted = fixedNodePorts(context);
    if (wanted.length === 0) return notApplicable('the configuration fixes no node port');
    const held = portsOf(await liveGateway(context));
    const added = wanted.filter((port) => !held.includes(port));
    if (added.length === 0) return pass(`the gateway holds the node ports ${listed(wanted.map(String))}`);

    const ours = ofKind(context.objects, 'Service');
    const holders = await context.snapshot.scan('Service', {}, (service) =>
      portsOf(service)
        .filter(
          (port) =>
            added.includes(port) &&
            !portsOf(ours.find((own) => qualified(own) === qualified(service))).includes(port),
        )
        .map((port) => `node port ${port} is taken by Service ${qualified(service)}`),
    );
    const remedy = 'Choose others in ingress.service.nodePorts, or free these.';
    if (holders.flat().length > 0) return fail(holders.flat().join('; '), remedy);

    // The API server shows its range nowhere, and a dry run does not test it.
    const unusual = added.filter((port) => port < USUAL_RANGE.from || port > USUAL_RANGE.to);
    if (unusual.length === 0) return pass(`the node ports ${listed(wanted.map(String))} are free`);
    return warn(
      `the node port ${listed(unusual.map(String))} is outside Kubernetes' default range, ${USUAL_RANGE.from}-${USUAL_RANGE.to}`,
      "Choose ports in that range, unless the API server's --service-node-port-range is wider.",
    );
  },
};

export const loadBalancerClass: PreflightCheck = {
  id: 'load-balancer-class',
  about:
    "A gateway that has a load balancer already keeps that one's class, which Kubernetes does not let change.",
  async run(context) {
    const { loadBalancerClass: wanted } = context.settings.ingress.service ?? {};
    if (!wanted) return notApplicable('the configuration names no load balancer class');
    const live = await liveGateway(context);
    if (live?.spec?.type !== 'LoadBalancer' || live.spec.loadBalancerClass === wanted)
      return pass(`the gateway can have the class ${wanted}`);
    return fail(
      `the load balancer of ${qualified(live)} has ${live.spec.loadBalancerClass ? `the class ${live.spec.loadBalancerClass}` : 'no class'}, and cannot change to ${wanted}`,
      'Apply once with ingress.service.type: NodePort and no loadBalancer keys, then with these settings. The gateway loses its address meanwhile.',
    );
  },
};

export const ipv6: PreflightCheck = {
  id: 'ipv6',
  about: 'Services get IPv4 addresses, or the release works with IPv6.',
  run: ({ snapshot, settings }) => judgeIPv6(snapshot, settings.version, settings.ingress.provider),
};

function wantedExternalIPs(context: PreflightContext): string[] {
  return [...new Set(wantedServices(context).flatMap(({ externalIPs = [] }) => externalIPs))];
}

function fixedNodePorts(context: PreflightContext): number[] {
  return [...new Set(wantedServices(context).flatMap((spec) => portsOf({ spec })))];
}

function portsOf(service: Pick<Typed<'Service'>, 'spec'> | undefined): number[] {
  const { ports = [], healthCheckNodePort } = service?.spec ?? {};
  return [...ports.map(({ nodePort }) => nodePort), healthCheckNodePort].filter((port) => port !== undefined);
}

/** A dry run in the gateway's namespace, or in `default` before that exists. */
async function tryService(
  { snapshot, settings }: PreflightContext,
  spec: Typed<'Service'>['spec'],
): Promise<ApiError | undefined> {
  const home = settings.ingress.gateway?.namespace ?? settings.namespace;
  const namespace = (await snapshot.mayHave(home)) ? home : 'default';
  const service = { ...refTo('Service', { name: PROBE_NAME, namespace }), spec };
  return failureOf(applyObject(snapshot.cluster, service, { dryRun: true }));
}
