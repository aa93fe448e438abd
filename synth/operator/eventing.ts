import { toYaml } from '../../core/yaml.js';
import { EVENTING_NAMESPACE, eventingRelease } from '../../releases/third-parties/eventing.js';
import { minorOf } from '../../releases/version.js';
import type { EventingSpec } from './api.js';
import { configMapsOf, translateCommon } from './common.js';
import type { OperatorObject } from './read.js';
import { wantedRelease } from './serving.js';
import { eventingTargets } from './targets.js';
import { Translation } from './translation.js';

const USUAL_BROKER_CLASS = 'MTChannelBasedBroker';

export function translateEventing(object: OperatorObject<EventingSpec>, serving: string): Translation {
  const { spec, namespace = EVENTING_NAMESPACE } = object;
  const out = new Translation(object);
  out.set(['eventing', 'version'], releaseOf(object, minorOf(serving), out));
  if (namespace !== EVENTING_NAMESPACE)
    out.notes.push(`${object.kind} metadata.namespace: Eventing is installed only in ${EVENTING_NAMESPACE}`);
  translateCommon(spec, { namespace: EVENTING_NAMESPACE, targets: eventingTargets(serving) }, out);

  const configMaps = configMapsOf(spec, out);
  for (const [name, keys] of configMaps) out.set(['eventing', 'config', name], keys);
  if (/^(permissive|strict)$/i.test(configMaps.get('features')?.['transport-encryption'] ?? ''))
    out.note(
      ['config', 'features'],
      "for transport-encryption, list the release's eventing-tls-networking.yaml under manifests",
    );
  translateBrokerClass(spec, configMaps.get('br-defaults')?.['default-br-config'], out);
  out.set(
    ['workloads', 'eventing-webhook', 'env', 'SINK_BINDING_SELECTION_MODE'],
    spec.sinkBindingSelectionMode || undefined,
  );
  for (const [name, { enabled }] of Object.entries(spec.source ?? {})) {
    if (enabled)
      out.note(['source', name], "save this source's release files, and list them under manifests");
  }
  return out;
}

function releaseOf(object: OperatorObject<EventingSpec>, minor: string, out: Translation): string {
  const wanted = wantedRelease(object);
  const isSameMinor = wanted !== undefined && minorOf(wanted) === minor;
  const version = eventingRelease(isSameMinor ? wanted : minor);
  if (version !== wanted) {
    const reason =
      wanted && !isSameMinor ? "Eventing must be of Serving's minor" : 'it names no exact release';
    out.note(['version'], `${reason}, so ${version} is written; compare it with the release that runs`);
  }
  return version;
}

function translateBrokerClass(
  { defaultBrokerClass }: EventingSpec,
  given: string | undefined,
  out: Translation,
): void {
  if (!defaultBrokerClass) return;
  if (given !== undefined) {
    if (!given.includes(defaultBrokerClass))
      out.note(
        ['defaultBrokerClass'],
        'default-br-config is given too; write the class there, as brokerClass',
      );
    return;
  }
  if (defaultBrokerClass === USUAL_BROKER_CLASS) return;
  // The key is one text, so the release's other defaults are stated again.
  const clusterDefault = {
    apiVersion: 'v1',
    brokerClass: defaultBrokerClass,
    delivery: { backoffDelay: 'PT0.2S', backoffPolicy: 'exponential', retry: 10 },
    kind: 'ConfigMap',
    name: 'config-br-default-channel',
    namespace: EVENTING_NAMESPACE,
  };
  out.set(['eventing', 'config', 'br-defaults', 'default-br-config'], toYaml({ clusterDefault }));
}
