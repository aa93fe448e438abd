import { expectation } from '../../../core/config-keys/expectation.js';
import { readValue } from '../../../core/config-keys/values.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { nearestWord, suggest } from '../../../core/suggest.js';
import {
  choice,
  duration,
  INT32_MAX,
  integer,
  key,
  number,
  or,
  QUANTITY,
  RESOURCES,
  seconds,
  TEXT,
} from '../../../releases/config-keys/define.js';
import type { ConfigKey, ValueType } from '../../../releases/config-keys/index.js';
import { AUTOSCALING, KPA, PROGRESS_DEADLINE, VISIBILITY } from '../model/service.js';
import type { Subject } from './subject.js';

const QUEUE_PROXY = 'queue.sidecar.serving.knative.dev';
const SERVING = 'serving.knative.dev';
const NETWORKING = 'networking.knative.dev';
const PODS = integer({ min: 0, max: INT32_MAX });

const scaling = (name: string, type: ValueType, alias?: string): ConfigKey =>
  key(`${AUTOSCALING}/${name}`, type, { alias: alias && `${AUTOSCALING}/${alias}` });

/** Those that only Knative's own autoscaler reads. */
export const KPA_ANNOTATIONS = [
  scaling('activation-scale', integer({ min: 2, max: INT32_MAX })),
  scaling('target-utilization-percentage', number({ min: 1, max: 100 }), 'targetUtilizationPercentage'),
  scaling('target-burst-capacity', or(number({ min: 0 }), '-1'), 'targetBurstCapacity'),
  scaling('panic-window-percentage', number({ min: 1, max: 100 }), 'panicWindowPercentage'),
  scaling('panic-threshold-percentage', number({ min: 110, max: 1000 }), 'panicThresholdPercentage'),
  scaling('scale-down-delay', seconds({ min: 0, max: 3600 }), 'scaleDownDelay'),
  scaling(
    'scale-to-zero-pod-retention-period',
    duration({ min: 0, max: 3600 }),
    'scaleToZeroPodRetentionPeriod',
  ),
  scaling(
    'metric-aggregation-algorithm',
    choice('linear', 'weighted-exponential', 'weightedExponential'),
    'metricAggregationAlgorithm',
  ),
];

const OF_REVISION = [
  scaling('class', TEXT),
  scaling('metric', TEXT),
  scaling('target', number({ min: 0.01 })),
  scaling('min-scale', PODS, 'minScale'),
  scaling('max-scale', PODS, 'maxScale'),
  scaling('initial-scale', PODS, 'initialScale'),
  scaling('window', seconds({ min: 6, max: 3600 })),
  ...KPA_ANNOTATIONS,
  key(PROGRESS_DEADLINE, seconds()),
  ...RESOURCES.flatMap((resource) => [
    key(`${QUEUE_PROXY}/${resource}-resource-request`, QUANTITY),
    key(`${QUEUE_PROXY}/${resource}-resource-limit`, QUANTITY),
  ]),
];

const OF_SERVICE = [
  key('serving.knative.dev/rollout-duration', seconds(), { alias: 'serving.knative.dev/rolloutDuration' }),
  ...Object.entries({
    'ingress-class': 'ingress.class',
    'certificate-class': 'certificate.class',
    'http-protocol': 'httpOption',
    'disable-auto-tls': 'disableAutoTLS',
  }).map(([name, alias]) => key(`${NETWORKING}/${name}`, TEXT, { alias: `${NETWORKING}/${alias}` })),
  key(`${NETWORKING}/disable-external-domain-tls`, TEXT),
];

const entryOf = (known: readonly ConfigKey[], name: string): ConfigKey | undefined =>
  known.find((entry) => entry.name === name || entry.alias === name);

/** An autoscaling annotation of the Revision, in either spelling, if its value is valid. */
export function scalingValue(subject: Subject, name: string): { text: string; path: KeyPath } | undefined {
  const annotations = subject.template.metadata?.annotations ?? {};
  const entry = entryOf(OF_REVISION, name.includes('/') ? name : `${AUTOSCALING}/${name}`);
  const written = [entry?.name, entry?.alias].find((each) => each && each in annotations) ?? '';
  const text = annotations[written];
  return entry && isValid(entry.type, text) ? { text, path: pathOf(subject, written) } : undefined;
}

export function autoscalerOf(subject: Subject): string {
  const byDefault = subject.install?.value('autoscaler', 'pod-autoscaler-class') ?? KPA;
  return scalingValue(subject, 'class')?.text ?? byDefault;
}

export function* podMetadataProblems(subject: Subject): Iterable<Problem> {
  const { annotations, labels } = subject.template.metadata ?? {};
  yield* annotationProblems(subject, annotations, OF_REVISION);
  if (labels?.[VISIBILITY] !== undefined) {
    const path = ['podMetadata', 'labels', VISIBILITY];
    yield {
      path,
      message: 'Knative does not read it here, so the app would be public',
      remedy: 'use visibility',
    };
  }
}

export function* serviceMetadataProblems(subject: Subject): Iterable<Problem> {
  const { annotations, labels } = subject.service.metadata;
  yield* annotationProblems(subject, annotations, OF_SERVICE);
  if (![undefined, 'cluster-local'].includes(labels?.[VISIBILITY])) {
    const path = ['metadata', 'labels', VISIBILITY];
    yield { path, message: 'any value but cluster-local leaves the app public', remedy: 'use visibility' };
  }
}

function* annotationProblems(
  subject: Subject,
  annotations: Readonly<Record<string, string>> = {},
  known: readonly ConfigKey[],
): Iterable<Problem> {
  const isOfRevision = known === OF_REVISION;
  for (const [name, text] of Object.entries(annotations)) {
    const path = isOfRevision ? pathOf(subject, name) : ['metadata', 'annotations', name];
    const entry = entryOf(known, name);
    if (entry && name !== entry.name && entry.name in annotations) {
      yield {
        path,
        message: `${entry.name} is set too, by a prop or by itself`,
        remedy: 'keep one of the two',
      };
    } else if (entry && !isValid(entry.type, text)) {
      yield { path, message: `"${String(text)}" is not allowed`, remedy: `use ${expectation(entry.type)}` };
    } else if (!entry && entryOf([...OF_REVISION, ...OF_SERVICE], name)) {
      const remedy = `move it to ${isOfRevision ? 'metadata' : 'podMetadata'}.annotations`;
      yield { path, message: 'Knative does not read it here', remedy };
    } else if (!entry) {
      const remedy = remedyForUnknown(name, isOfRevision && autoscalerOf(subject) !== KPA);
      if (remedy) yield { path, message: 'Knative has no such annotation, or warns of it', remedy };
    }
  }
}

/** Undefined for an annotation that is not Knative's. An autoscaler other than its own may read more names. */
function remedyForUnknown(name: string, hasOtherAutoscaler: boolean): string | undefined {
  if (name === VISIBILITY) return 'use the prop visibility';
  const [group = '', word = ''] = name.split('/');
  const meant = nearestWord(group, [AUTOSCALING, QUEUE_PROXY, NETWORKING, SERVING]);
  if (!meant) return undefined;
  const words = [...OF_REVISION, ...OF_SERVICE]
    .filter((entry) => entry.name.startsWith(`${meant}/`))
    .map((entry) => entry.name.slice(meant.length + 1));
  const nearest = nearestWord(word, words);
  if (nearest) return `did you mean "${meant}/${nearest}"?`;
  const isOpen = group === SERVING || (group === AUTOSCALING && hasOtherAutoscaler);
  return meant === group && !isOpen ? suggest(word, words) : undefined;
}

function pathOf({ derived }: Subject, name: string): KeyPath {
  return derived.find((each) => each.key === name)?.path ?? ['podMetadata', 'annotations', name];
}

/** An annotation goes to Knative as it is written, so what `readValue` would mend is refused. */
function isValid(type: ValueType, text: unknown): text is string {
  if (typeof text !== 'string' || text !== text.trim()) return false;
  if (type.kind === 'integer' && !/^[+-]?\d+$/.test(text)) return false;
  const read = readValue(type, text);
  return type.kind === 'choice' ? read === text : read !== undefined;
}
