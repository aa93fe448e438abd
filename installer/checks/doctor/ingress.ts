import type { Typed } from '../../../core/manifest.js';
import { formatLabels, hasLabels } from '../../../core/selectors.js';
import type { NamespacedName } from '../../../core/settings.js';
import { listed, qualified } from '../../../core/text.js';
import { fail, NoEvidence, pass, skip, warn } from '../../engine/check.js';
import { bothOf, gatewayObjectsOf, liveService, slashName } from '../../knative/gateways.js';
import { readPublicPart } from '../../kube/certificates.js';
import { publicAddressesOf } from '../../kube/network.js';
import { ingressClass as classRule } from '../rules/networking.js';
import { readyEndpoints } from '../shared/endpoints.js';
import { judgeGatewayApi } from '../shared/gateway-api.js';
import { judgeExternalIPs } from '../shared/pod-network.js';
import {
  judgeCertificate,
  listenerFault,
  requireTlsSecret,
  sampleHosts,
  TLS_SECRET_ABOUT,
} from '../shared/tls-secret.js';
import type { DoctorCheck, DoctorContext } from './context.js';
import { awaitingIngress } from './services.js';
import { live } from './subject.js';

const servedClass = live(classRule);

export const ingressClass: DoctorCheck = {
  ...servedClass,
  run: async (context) => ({
    ...(await servedClass.run(context)),
    workloads: await awaitingIngress(context),
  }),
};

async function externalGateway(context: DoctorContext): Promise<Typed<'Service'>> {
  const service = await liveService(context.snapshot, (await context.gateways()).external);
  if (service) return service;
  throw new NoEvidence('the install has no gateway Service');
}

export const gatewayEndpoints: DoctorCheck = {
  id: 'gateway-endpoints',
  about: 'The gateway Services, external and cluster-local, exist and have Ready endpoints.',
  symptomOf: ['workloads'],
  async run(context) {
    const gateways = bothOf(await context.gateways());
    if (gateways.length === 0) return skip('the install names no gateway Service');
    const faults = (await Promise.all(gateways.map((gateway) => endpointFaults(context, gateway)))).flat();
    if (faults.length === 0) return pass(`${listed(gateways.map(slashName))} have Ready endpoints`);
    const remedies = {
      istio:
        "Make ingress.istio.namespace, gateway.service and gateway.selector match your Istio's gateway, and apply: that sets both Gateways, knative-local-gateway and config-istio together.",
      other: "Mend the gateway's pods, or the names of its Services in the networking layer's settings.",
    };
    return fail(
      `the gateway ${faults.map(({ text }) => text).join('; ')}`,
      remedies[context.knative.provider === 'istio' ? 'istio' : 'other'],
      { workloads: faults.map(({ workload }) => workload) },
    );
  },
};

async function endpointFaults(
  context: DoctorContext,
  gateway: NamespacedName,
): Promise<{ text: string; workload: string }[]> {
  const name = slashName(gateway);
  const service = await liveService(context.snapshot, gateway);
  if (!service) return [{ text: `Service ${name} does not exist`, workload: name }];
  if ((await readyEndpoints(context.snapshot, gateway)) > 0) return [];
  const { selector } = service.spec ?? {};
  const backend = (await context.workloads()).find(
    ({ metadata, spec }) =>
      metadata.namespace === gateway.namespace && hasLabels(spec?.template.metadata?.labels, selector),
  );
  const why = backend ? '' : `, since no gateway there has the labels ${formatLabels(selector)}`;
  return [{ text: `Service ${name} has no endpoints${why}`, workload: backend ? qualified(backend) : name }];
}

export const gatewayAddress: DoctorCheck = {
  id: 'gateway-address',
  about: "The gateway has an address, if its Service's type calls for one.",
  async run(context) {
    const service = await externalGateway(context);
    const addresses = [
      ...publicAddressesOf(service),
      ...(context.settings?.edgeAddress ? [context.settings.edgeAddress] : []),
    ];
    if (addresses.length > 0) return pass(`the gateway is at ${listed(addresses)}`);
    if (service.spec?.type !== 'LoadBalancer')
      return pass(`the gateway is a ${service.spec?.type} Service, which needs none`);
    return warn(
      `the gateway ${qualified(service)} has no external address: no load balancer has taken it on`,
      'Install a load balancer such as MetalLB, or set ingress.service.externalIPs, or ingress.service.type: NodePort.',
    );
  },
};

export const externalIPs: DoctorCheck = {
  id: 'external-ips',
  about: "None of the gateway's `externalIPs` is a node's own while kube-proxy runs in IPVS mode.",
  run: async (context) =>
    judgeExternalIPs(context.snapshot, (await externalGateway(context)).spec?.externalIPs ?? []),
};

export const gatewayApi: DoctorCheck = {
  id: 'gateway-api',
  about: "With net-gateway-api, Gateway API's CRDs and both Gateways are there.",
  async run({ snapshot, knative }) {
    const targets = await gatewayObjectsOf(snapshot, knative);
    if (!targets) return skip('the install does not use Gateway API');
    return judgeGatewayApi(snapshot, bothOf(targets), fail);
  },
};

export const tlsSecret: DoctorCheck = {
  id: 'tls-secret',
  about: TLS_SECRET_ABOUT,
  async run(context) {
    const { snapshot, settings } = context;
    const secret = requireTlsSecret(settings);
    const inUse = (await context.userServices()).flatMap(({ metadata }) => metadata.namespace ?? []);
    const configMaps = await snapshot.within(context.knative.namespace, 'ConfigMap');
    const hosts = sampleHosts(configMaps, inUse.length > 0 ? inUse : ['default']);
    const fault = settings && (await listenerFault(snapshot, settings, secret));
    return fault ?? judgeCertificate(secret, await readPublicPart(snapshot.cluster, secret), hosts);
  },
};
