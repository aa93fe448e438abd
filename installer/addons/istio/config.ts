import { listed } from '../../../core/config-keys/expectation.js';
import { textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { fail, notApplicable, pass } from '../../engine/check.js';
import {
  reference,
  serviceIn,
  type ConfigData,
  type KnativeFacts,
  type Reference,
} from '../common/references.js';
import { configDataOf, knativeOf, type Rule } from '../common/subject.js';

export const istioConfig: Rule = {
  id: 'istio-config',
  about: '`config-istio` names its gateways in one form only.',
  async run(subject) {
    const { provider, namespace } = knativeOf(subject);
    if (provider !== 'istio') return notApplicable('the install does not use net-istio');
    const keys = Object.keys(await configDataOf(subject, PROVIDERS.istio.configMap));
    const lists = keys.filter((key) => key === 'external-gateways' || key === 'local-gateways');
    const older = keys.filter((key) => /^(local-)?gateway\./.test(key));
    if (lists.length === 0 || older.length === 0) return pass('config-istio has one form of gateway keys');
    return fail(
      `config-istio has ${listed(lists)} beside the older ${listed(older)}, which net-istio refuses`,
      'Remove the older keys from config-istio.',
      { workloads: [`${namespace}/${PROVIDERS.istio.controller}`] },
    );
  },
};

const ISTIO_SIDES = [
  { list: 'external-gateways', prefix: 'gateway.', byDefault: 'knative-ingress-gateway' },
  { list: 'local-gateways', prefix: 'local-gateway.', byDefault: 'knative-local-gateway' },
];

export function istioReferences(data: ConfigData, { namespace, provider }: KnativeFacts): Reference[] {
  if (provider !== 'istio') return [];
  const { configMap } = PROVIDERS.istio;
  const keys = data(configMap);
  return ISTIO_SIDES.flatMap(({ list, prefix, byDefault }) => {
    const entries = yamlIn(keys[list]);
    const gateways = [
      ...(Array.isArray(entries) ? entries : []).map((entry) => ({
        key: list,
        name: textAt(entry, 'name'),
        home: textAt(entry, 'namespace'),
        host: textAt(entry, 'service'),
      })),
      ...Object.entries(keys)
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, host]) => {
          // The key ends in NAMESPACE.NAME, or in NAME alone.
          const [, home, name] = /^(?:([^.]+)\.)?(.*)$/.exec(key.slice(prefix.length)) ?? [];
          return { key, name, home, host };
        }),
    ];
    if (gateways.length === 0)
      return reference(`${configMap}, ${list} (by default)`, 'Gateway', byDefault, namespace);
    return gateways
      .filter(({ name }) => name !== 'mesh')
      .flatMap(({ key, name, home = namespace, host }) => [
        ...reference(`${configMap}, ${key}`, 'Gateway', name, home),
        ...serviceIn(`${configMap}, ${key}`, host),
      ]);
  });
}
