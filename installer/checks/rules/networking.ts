import type { Manifest } from '../../../core/manifest.js';
import { qualified } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { KOURIER_BOOTSTRAP, KOURIER_GATEWAY } from '../../../releases/providers/kourier.js';
import { configDataOf, knativeOf, type Rule } from '../../addons/common/subject.js';
import { fail, notApplicable, pass, skip, warn } from '../../engine/check.js';
import { DEFAULT_INGRESS_CLASS, providerOfClass } from '../../knative/discover.js';
import { FORBIDDEN, ignoring } from '../../kube/api-error.js';
import { isReady, named } from '../../kube/resources.js';

export const ingressClass: Rule = {
  id: 'ingress-class',
  about: 'A controller is installed for the ingress class in `config-network`.',
  async run(subject) {
    const { provider, namespace } = knativeOf(subject);
    const network = await configDataOf(subject, 'config-network');
    const stated = network['ingress-class'] ?? network['ingress.class'];
    const name = stated ?? DEFAULT_INGRESS_CLASS;
    if (provider && providerOfClass(name) === provider)
      return pass(`${PROVIDERS[provider].controller} serves ${name}`);
    const ingresses = providerOfClass(name)
      ? []
      : ((await ignoring(FORBIDDEN, subject.snapshot.list('Ingress.knative'))) ?? []);
    if (ingresses.some((one) => isReady(one) && classOf(one) === name))
      return pass(`a controller that we do not know serves ${name}`);
    const patch = provider && JSON.stringify({ data: { 'ingress-class': PROVIDERS[provider].ingressClass } });
    const remedy = patch
      ? `kubectl patch configmap config-network -n ${namespace} -p '${patch}'`
      : 'Install a networking layer: set ingress.provider and apply.';
    // Before an install, a controller that we do not know has had no Ingress to prove itself on.
    return (subject.planned && !providerOfClass(name) ? warn : fail)(
      `no controller serves the ingress class ${name}${provider ? `: the one installed is ${PROVIDERS[provider].controller}` : ''}`,
      subject.planned
        ? 'Remove the patch or the edit that sets ingress-class, or change ingress.provider.'
        : remedy,
      {
        evidence: stated
          ? []
          : ["config-network sets no ingress-class (_example does not count), and the default is Istio's"],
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

export const kourierBootstrap: Rule = {
  id: 'kourier-bootstrap',
  about: "Kourier's gateway looks for its controller in the namespace where it is.",
  async run(subject) {
    const { provider, namespace } = knativeOf(subject);
    if (provider !== 'kourier') return notApplicable('the install does not use Kourier');
    const home = subject.workloads.find(({ metadata }) => metadata.name === KOURIER_GATEWAY)?.metadata
      .namespace;
    const bootstrap = home ? named(await subject.within(home, 'ConfigMap'), KOURIER_BOOTSTRAP) : undefined;
    const [, sought] =
      /net-kourier-controller\.([a-z0-9-]+)/.exec(Object.values(bootstrap?.data ?? {}).join()) ?? [];
    if (!bootstrap || !sought)
      return skip("no kourier-bootstrap in the gateway's namespace names the controller's");
    if (sought === namespace) return pass(`the gateway looks for its controller in ${namespace}`);
    return fail(
      `Kourier's gateway looks for net-kourier-controller in ${sought}, but it runs in ${namespace}`,
      `Correct the address in the ConfigMap ${qualified(bootstrap)} and restart the gateway, or apply with namespace: ${namespace}.`,
      { workloads: [`${home}/${KOURIER_GATEWAY}`] },
    );
  },
};
