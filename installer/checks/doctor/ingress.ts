import type { Manifest, Typed } from '../../../core/manifest.js';
import { formatLabels, hasLabels } from '../../../core/selectors.js';
import type { NamespacedName } from '../../../core/settings.js';
import { listed, qualified } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { KOURIER_BOOTSTRAP, KOURIER_GATEWAY } from '../../../releases/providers/kourier.js';
import { providerOfClass } from '../../knative/discover.js';
import { bothOf, gatewayObjectsOf, liveService, slashName } from '../../knative/gateways.js';
import { readPublicPart } from '../../kube/certificates.js';
import { publicAddressesOf } from '../../kube/network.js';
import { conditionOf, named } from '../../kube/resources.js';
import { ifReadable } from '../../kube/snapshot.js';
import { fail, NoEvidence, pass, skip, warn } from '../check.js';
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

export const ingressClass: DoctorCheck = {
  id: 'ingress-class',
  about: 'A controller is installed for the ingress class in `config-network`.',
  async run(context) {
    const { ingressClass: name, provider, namespace } = context.knative;
    const network = await context.configData('config-network');
    if (provider && providerOfClass(name) === provider)
      return pass(`${PROVIDERS[provider].controller} serves ${name}`);
    const ingresses = (await ifReadable(context.snapshot.list('Ingress.knative'))) ?? [];
    if (
      !providerOfClass(name) &&
      ingresses.some((one) => conditionOf(one, 'Ready')?.status === 'True' && classOf(one) === name)
    ) {
      return pass(`a controller that we do not know serves ${name}`);
    }
    const isDefault = !network['ingress-class'] && !network['ingress.class'];
    const patch = provider && JSON.stringify({ data: { 'ingress-class': PROVIDERS[provider].ingressClass } });
    return fail(
      `no controller serves the ingress class ${name}${provider ? `: the one installed is ${PROVIDERS[provider].controller}` : ''}`,
      patch
        ? `kubectl patch configmap config-network -n ${namespace} -p '${patch}'`
        : 'Install a networking layer: set ingress.provider and apply.',
      {
        workloads: await awaitingIngress(context),
        evidence: isDefault
          ? ["config-network sets no ingress-class (_example does not count), and the default is Istio's"]
          : [],
      },
    );
  },
};

export function classOf({ metadata }: Manifest): string | undefined {
  const annotations = metadata.annotations ?? {};
  return (
    annotations['networking.knative.dev/ingress.class'] ?? annotations['networking.knative.dev/ingress-class']
  );
}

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

export const kourierBootstrap: DoctorCheck = {
  id: 'kourier-bootstrap',
  about: "Kourier's gateway looks for its controller in the namespace where it is.",
  async run(context) {
    const { provider, namespace } = context.knative;
    if (provider !== 'kourier') return skip('the install does not use Kourier');
    const bootstrap = named(await context.system('ConfigMap'), KOURIER_BOOTSTRAP);
    const [, sought] =
      /net-kourier-controller\.([a-z0-9-]+)/.exec(Object.values(bootstrap?.data ?? {}).join()) ?? [];
    if (!bootstrap || !sought)
      return skip("no kourier-bootstrap in the gateway's namespace names the controller's");
    if (sought === namespace) return pass(`the gateway looks for its controller in ${namespace}`);
    return fail(
      `Kourier's gateway looks for net-kourier-controller in ${sought}, but it runs in ${namespace}`,
      `Correct the address in the ConfigMap ${qualified(bootstrap)} and restart the gateway, or apply with namespace: ${namespace}.`,
      { workloads: [`${bootstrap.metadata.namespace}/${KOURIER_GATEWAY}`] },
    );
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
