import { embeddedYaml, textAt, yamlIn } from '../../../core/embedded-yaml.js';
import { orError } from '../../../core/errors.js';
import { valueAt } from '../../../core/field-path.js';
import { isRecord, nameOf, type ObjectRef, type Typed } from '../../../core/manifest.js';
import { counted } from '../../../core/text.js';
import {
  BROKER_CLASS_ANNOTATION,
  CHANNEL_BASED_BROKER,
  EVENTING_CONTROLLER,
  EVENTING_NAMESPACE,
} from '../../../releases/third-parties/eventing.js';
import { EVENTING_SERVER_SECRETS } from '../../../releases/tls.js';
import { fail, NotApplicable, notApplicable, pass, warn } from '../../engine/check.js';
import { ANY_FAILURE, ApiError, ignoring } from '../../kube/api-error.js';
import { isReady, named, refTo } from '../../kube/resources.js';
import { certificatesOf } from '../cert-manager/references.js';
import { accountsIn, podReferences, type Reference } from '../common/references.js';
import {
  faultOf,
  find,
  isServed,
  makesSecret,
  MISSING,
  workloadNamed,
  type Rule,
  type Subject,
} from '../common/subject.js';

/** The Deployment that reconciles each class of Broker that we know. */
const BROKER_CONTROLLERS: Readonly<Record<string, string>> = {
  [CHANNEL_BASED_BROKER]: 'mt-broker-controller',
  Kafka: 'kafka-controller',
  KafkaNamespaced: 'kafka-controller',
  RabbitMQBroker: 'rabbitmq-broker-controller',
};

async function configMapsOf(subject: Subject): Promise<Typed<'ConfigMap'>[]> {
  if (!workloadNamed(subject, EVENTING_NAMESPACE, EVENTING_CONTROLLER))
    throw new NotApplicable('the install has no Eventing');
  return subject.within(EVENTING_NAMESPACE, 'ConfigMap');
}

function tlsSecretsOf(subject: Subject, configMaps: readonly Typed<'ConfigMap'>[]): ObjectRef[] {
  const mode = named(configMaps, 'config-features')?.data?.['transport-encryption'] ?? '';
  if (!/^(strict|permissive)$/i.test(mode)) return [];
  // Each Secret is named after its workload. The releases' own files give request-reply none.
  return Object.values(EVENTING_SERVER_SECRETS)
    .filter(
      (name) =>
        workloadNamed(subject, EVENTING_NAMESPACE, name.replace('-server-tls', ''))?.kind === 'Deployment',
    )
    .map((name) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: EVENTING_NAMESPACE } }));
}

export const eventingTls: Rule = {
  id: 'eventing-tls',
  about: "With `transport-encryption`, each of Eventing's servers has its certificate.",
  async run(subject) {
    const secrets = tlsSecretsOf(subject, await configMapsOf(subject));
    if (secrets.length === 0) return notApplicable("Eventing's transport encryption is off");
    const certificates = await certificatesOf(subject, [EVENTING_NAMESPACE]);
    const faults = secrets.map(async (secret) => {
      const certificate = certificates.find((one) => makesSecret(one, secret.metadata));
      // A Ready Certificate vouches for its Secret, so no right to read a private key is needed.
      if (certificate && isReady(certificate)) return [];
      const fault = await orError(ApiError, faultOf(subject, secret));
      if (fault instanceof ApiError && !certificate) throw fault;
      if (!fault) return [];
      const why = certificate
        ? `${nameOf(certificate)} ${(await faultOf(subject, certificate)) ?? 'has not been issued'}`
        : 'no Certificate makes it';
      return [fault === MISSING ? `${nameOf(secret)} ${MISSING}, and ${why}` : why];
    });
    const evidence = (await Promise.all(faults)).flat();
    if (evidence.length === 0) return pass(`all ${secrets.length} servers have a certificate`);
    return fail(
      `transport-encryption is on, but there is no certificate for ${evidence.length} of Eventing's ${counted(secrets.length, 'server')}, so no Broker or channel gets Ready`,
      'Set tls.internal: true, which from 1.14 brings the certificates and their issuer; or turn transport-encryption off.',
      { evidence },
    );
  },
};

interface Gap {
  readonly text: string;
  /** False where the install may well be meant so, or where we cannot tell. */
  readonly isCertain: boolean;
}

export const eventingDefaults: Rule = {
  id: 'eventing-defaults',
  about: "The broker classes, channel kinds and objects that Eventing's defaults name are installed.",
  async run(subject) {
    const configMaps = await configMapsOf(subject);
    const each = (
      configMap: string,
      key: string,
      judge: (value: unknown, cluster: unknown) => Promise<Gap[]>,
    ): Promise<Gap[]>[] => {
      const { clusterDefault, namespaceDefaults } = embeddedYaml(named(configMaps, configMap), key);
      return [clusterDefault, ...Object.values(isRecord(namespaceDefaults) ? namespaceDefaults : {})].map(
        async (value) =>
          (await judge(value, clusterDefault)).map((gap) => ({ ...gap, text: `${configMap}: ${gap.text}` })),
      );
    };
    const found = await Promise.all([
      ...each('config-br-defaults', 'default-br-config', (value, cluster) =>
        brokerGaps(subject, value, cluster),
      ),
      ...each('default-ch-webhook', 'default-ch-config', (value) => channelGaps(subject, value)),
    ]);
    const gaps = found.flat();
    if (gaps.length === 0) return pass("what Eventing's defaults name is installed");
    return (gaps.some(({ isCertain }) => isCertain) ? fail : warn)(
      "Eventing's defaults name what is not installed, so a Broker or a Channel that relies on them never gets Ready",
      'Put its release files in manifests, or name what you have under eventing.config.br-defaults and default-ch-webhook.',
      { evidence: gaps.map(({ text }) => text) },
    );
  },
};

async function brokerGaps(subject: Subject, entry: unknown, clusterDefault: unknown): Promise<Gap[]> {
  if (!isRecord(entry)) return [];
  const own = textAt(entry, 'brokerClass') ?? textAt(clusterDefault, 'brokerClass');
  const others = Object.entries(isRecord(entry.brokerClasses) ? entry.brokerClasses : {});
  const gaps = [[own, entry] as const, ...others].map(async ([brokerClass, config]) => {
    const missing = brokerClass ? await classGaps(subject, brokerClass) : [];
    if (missing.length > 0) return missing;
    return [...(await configGaps(subject, config, brokerClass)), ...(await sinkGaps(subject, config))];
  });
  return (await Promise.all(gaps)).flat();
}

async function classGaps(subject: Subject, brokerClass: string): Promise<Gap[]> {
  const name = Object.hasOwn(BROKER_CONTROLLERS, brokerClass) ? BROKER_CONTROLLERS[brokerClass] : undefined;
  if (name && (await hasController(subject, name))) return [];
  // `broker: none` leaves the release's own default in place.
  if (brokerClass === CHANNEL_BASED_BROKER)
    return [{ text: `the class ${brokerClass} has no ${name}`, isCertain: false }];
  const brokers = (await ignoring(ANY_FAILURE, subject.snapshot.list('Broker.knative'))) ?? [];
  if (
    brokers.some(
      (broker) => isReady(broker) && broker.metadata.annotations?.[BROKER_CLASS_ANNOTATION] === brokerClass,
    )
  )
    return [];
  const text = name
    ? `has no ${name} in ${EVENTING_NAMESPACE}`
    : 'is none that we know, and no Broker of it is Ready';
  return [{ text: `the class ${brokerClass} ${text}`, isCertain: name !== undefined }];
}

async function hasController(subject: Subject, name: string): Promise<boolean> {
  return (await find(subject, refTo('Deployment', { name, namespace: EVENTING_NAMESPACE }))) !== undefined;
}

async function configGaps(
  subject: Subject,
  config: unknown,
  brokerClass: string | undefined,
): Promise<Gap[]> {
  const ref = refIn(config);
  const gaps = await targetGaps(subject, ref, true);
  if (
    gaps.length > 0 ||
    brokerClass !== CHANNEL_BASED_BROKER ||
    ref?.kind !== 'ConfigMap' ||
    !ref.metadata.namespace
  )
    return gaps;
  const data = (await find(subject, ref))?.data;
  const template = yamlIn(textAt(data, 'channel-template-spec') ?? textAt(data, 'channelTemplateSpec'));
  return (await channelGaps(subject, template)).map((gap) => ({
    ...gap,
    text: `in ${nameOf(ref)}, ${gap.text}`,
  }));
}

/** A dead-letter sink is an app, which comes after the install. */
function sinkGaps(subject: Subject, config: unknown): Promise<Gap[]> {
  return targetGaps(subject, refIn(valueAt(config, ['delivery', 'deadLetterSink', 'ref'])), false);
}

async function targetGaps(subject: Subject, ref: ObjectRef | undefined, isCertain: boolean): Promise<Gap[]> {
  if (!ref) return [];
  if (!(await isServed(subject, ref))) return [unserved(ref, isCertain)];
  // With no namespace it is sought in each Broker's own.
  if (!ref.metadata.namespace) return [];
  const fault = await ignoring(ANY_FAILURE, faultOf(subject, ref));
  return fault === MISSING ? [{ text: `${nameOf(ref)} ${MISSING}`, isCertain }] : [];
}

async function channelGaps(subject: Subject, template: unknown): Promise<Gap[]> {
  const [apiVersion, kind] = [textAt(template, 'apiVersion'), textAt(template, 'kind')];
  if (!apiVersion || !kind) return [];
  // Its CRD outlasts its controller.
  if (kind === 'InMemoryChannel' && !(await hasController(subject, 'imc-controller')))
    return [{ text: 'the kind InMemoryChannel has no imc-controller', isCertain: false }];
  return (await isServed(subject, { apiVersion, kind })) ? [] : [unserved({ apiVersion, kind }, true)];
}

function unserved({ apiVersion, kind }: Pick<ObjectRef, 'apiVersion' | 'kind'>, isCertain: boolean): Gap {
  return { text: `no CRD serves ${kind} in ${apiVersion}`, isCertain };
}

function refIn(value: unknown): ObjectRef | undefined {
  const [apiVersion, kind, name, namespace] = ['apiVersion', 'kind', 'name', 'namespace'].map((field) =>
    textAt(value, field),
  );
  return apiVersion && kind && name ? { apiVersion, kind, metadata: { name, namespace } } : undefined;
}

export async function eventingReferences(subject: Subject): Promise<Reference[]> {
  const workloads = subject.workloads.filter(({ metadata }) => metadata.namespace === EVENTING_NAMESPACE);
  if (workloads.length === 0) return [];
  const accounts = await accountsIn(subject, EVENTING_NAMESPACE);
  return workloads.flatMap((workload) => podReferences(workload, accounts));
}
