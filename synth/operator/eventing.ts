import { configProblems } from '../../core/config-keys/index.js';
import { toYaml } from '../../core/yaml.js';
import { EVENTING_KEYS, keysOf, shortName } from '../../releases/config-keys/index.js';
import {
  EVENTING_CONFIG_MAPS,
  EVENTING_NAMESPACE,
  eventingRelease,
} from '../../releases/third-parties/eventing.js';
import { atLeast, minorOf } from '../../releases/version.js';
import type { EventingSpec } from './api.js';
import { configMapsOf, translateCommon } from './common.js';
import type { OperatorObject } from './read.js';
import { wantedRelease } from './serving.js';
import { eventingServices, eventingTargets } from './targets.js';
import { Translation } from './translation.js';

const USUAL_BROKER_CLASS = 'MTChannelBasedBroker';

export function translateEventing(object: OperatorObject<EventingSpec>, serving: string): Translation {
  const { spec, namespace = EVENTING_NAMESPACE } = object;
  const out = new Translation(object);
  out.set(['eventing', 'version'], releaseOf(object, minorOf(serving), out));
  if (namespace !== EVENTING_NAMESPACE)
    out.notes.push(`${object.kind} metadata.namespace: Eventing is installed only in ${EVENTING_NAMESPACE}`);
  translateCommon(
    spec,
    { namespace: EVENTING_NAMESPACE, targets: eventingTargets(serving), services: eventingServices(serving) },
    out,
  );

  const configMaps = configMapsOf(spec, out);
  for (const [name, keys] of configMaps) translateKeys(name, keys, serving, out);
  const isEncrypted = /^(permissive|strict)$/i.test(
    configMaps.get('features')?.['transport-encryption'] ?? '',
  );
  // From 1.14 the flag brings its certificates.
  if (isEncrypted && !atLeast(serving, '1.14'))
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

/** The Operator never checked a key. One that we would refuse becomes a patch, so that it still reaches its ConfigMap. */
function translateKeys(name: string, given: Record<string, string>, version: string, out: Translation): void {
  const configMap = Object.keys(EVENTING_CONFIG_MAPS).find((each) => shortName(each) === name);
  if (!configMap || (name.endsWith('-images') && keysOf(name, version, EVENTING_KEYS).length === 0))
    return out.note(['config', name], 'this install has no such ConfigMap');

  const [keys, data]: [Record<string, string>, Record<string, string>] = [{ ...given }, {}];
  // One at a time, since a rule between keys may hold or break once one of them is gone.
  for (;;) {
    const [problem] = configProblems({ [name]: keys }, version, EVENTING_KEYS);
    if (!problem) break;
    const key = String(problem.path.at(-1));
    const value = keys[key] ?? '';
    out.note(
      ['config', name, key],
      `it is set by a patch: ${problem.message.replace(`"${value}"`, 'its value')}`,
    );
    data[key] = value;
    delete keys[key];
  }
  out.set(['eventing', 'config', name], keys);
  if (Object.keys(data).length > 0)
    out.patch({ kind: 'ConfigMap', name: configMap, namespace: EVENTING_NAMESPACE }, { merge: { data } });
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
