import { RESOURCES } from '../../releases/config-keys/index.js';
import { parseQuantity } from '../quantity.js';
import { durationSeconds } from './numbers.js';
import type { Complaint } from './values.js';

/** One ConfigMap's valid values, by the current spelling of each key. */
export interface Settings {
  /** The keys that were given. */
  readonly given: readonly string[];
  /** The value given, or else the default. */
  readonly text: (key: string) => string | undefined;
}

export interface Violation extends Complaint {
  /** The first of these that was given takes the blame. */
  readonly keys: readonly string[];
}

type Rule = (settings: Settings) => Violation | undefined;

function shown({ given, text }: Settings, key: string): string {
  return `${key} (${text(key)}${given.includes(key) ? '' : ', the default'})`;
}

/** A rule between two amounts. It holds while either is unset or a word, as NaN compares false. */
function between(
  [first, second]: [string, string],
  fault: string,
  isBroken: (first: number, second: number) => boolean,
  read: (text: string) => number = Number.parseFloat,
): Rule {
  return (settings) => {
    if (!isBroken(read(settings.text(first) ?? ''), read(settings.text(second) ?? ''))) return undefined;
    return {
      keys: [first, second],
      message: `${shown(settings, first)} ${fault} ${shown(settings, second)}`,
      remedy: `change ${first} or ${second}`,
    };
  };
}

const atMost = (key: string, limit: string, read?: (text: string) => number): Rule =>
  between([key, limit], 'is above', (amount, most) => amount > most, read);

/** Here a limit of 0 is no limit. */
const capped = (key: string, limit: string): Rule =>
  between([key, limit], 'is above', (amount, most) => most > 0 && amount > most);

const requestsWithinLimits = (prefix: string): Rule[] =>
  RESOURCES.map((name) => atMost(`${prefix}-${name}-request`, `${prefix}-${name}-limit`, parseQuantity));

function when(key: string, values: RegExp, other: string, allowed: RegExp, remedy: string): Rule {
  return (settings) => {
    if (!values.test(settings.text(key) ?? '') || allowed.test(settings.text(other) ?? '')) return undefined;
    const fault = settings.text(other) ? `does not go with ${shown(settings, other)}` : `needs ${other}`;
    return { keys: [key, other], message: `${shown(settings, key)} ${fault}`, remedy };
  };
}

const needs = (key: string, values: RegExp, other: string): Rule =>
  when(key, values, other, /./, `set ${other}`);

/** Like `needs`, but only where the other key is given, since its default works. */
const needsNotEmpty =
  (key: string, values: RegExp, other: string): Rule =>
  (settings) =>
    settings.given.includes(other) ? needs(key, values, other)(settings) : undefined;

const exporter = (prefix: string): Rule[] => {
  const [protocol, endpoint] = [`${prefix}-protocol`, `${prefix}-endpoint`];
  return [
    needs(protocol, /^(grpc|http\/protobuf)$/, endpoint),
    when(
      protocol,
      /^(none|stdout)$/,
      endpoint,
      /^$/,
      `set ${protocol} to grpc or http/protobuf, or remove ${endpoint}`,
    ),
  ];
};

const zipkinEnabled: Rule = (settings) =>
  needs(
    settings.given.includes('backend') ? 'backend' : 'enable',
    /^(zipkin|true)$/,
    'zipkin-endpoint',
  )(settings);

const oneFormOfGateways: Rule = ({ given }) => {
  const [single, list] = [/gateway\./, /^(external|local)-gateways$/].map((form) =>
    given.find((key) => form.test(key)),
  );
  if (!single || !list) return undefined;
  return {
    keys: [single],
    message: `net-istio refuses this form of key beside ${list}`,
    remedy: 'list every gateway in external-gateways and local-gateways',
  };
};

/** What Knative, or Kubernetes after it, demands of keys together. */
const RULES: Readonly<Record<string, readonly Rule[]>> = {
  autoscaler: [
    capped('min-scale', 'max-scale'),
    capped('max-scale', 'max-scale-limit'),
    when('max-scale-limit', /^[1-9]/, 'max-scale', /^[1-9]/, 'set max-scale to between 1 and the limit'),
    when(
      'initial-scale',
      /^0$/,
      'allow-zero-initial-scale',
      /^true$/,
      'set allow-zero-initial-scale to true',
    ),
    between(
      ['container-concurrency-target-default', 'container-concurrency-target-percentage'],
      'gives a target below 0.01 requests with',
      // Knative takes a percentage of up to 1 for a fraction.
      (target, share) => target * (share > 1 ? share / 100 : share) < 0.01,
    ),
  ],
  defaults: [
    atMost('revision-timeout-seconds', 'max-revision-timeout-seconds'),
    atMost('revision-response-start-timeout-seconds', 'revision-timeout-seconds'),
    atMost('revision-idle-timeout-seconds', 'revision-timeout-seconds'),
    atMost('container-concurrency', 'container-concurrency-max-limit'),
    ...requestsWithinLimits('revision'),
  ],
  deployment: [
    ...requestsWithinLimits('queue-sidecar'),
    atMost('queue-sidecar-tls-min-version', 'queue-sidecar-tls-max-version'),
  ],
  gc: [atMost('min-non-active-revisions', 'max-non-active-revisions')],
  'leader-election': [
    between(
      ['renew-deadline', 'lease-duration'],
      'must be below',
      (renew, lease) => renew >= lease,
      durationSeconds,
    ),
    between(
      ['renew-deadline', 'retry-period'],
      'must be above 1.2 times',
      (renew, retry) => renew <= 1.2 * retry,
      durationSeconds,
    ),
  ],
  observability: [
    needsNotEmpty('logging.enable-request-log', /^true$/, 'logging.request-log-template'),
    ...['metrics', 'request-metrics', 'tracing'].flatMap(exporter),
  ],
  tracing: [zipkinEnabled],
  istio: [oneFormOfGateways],
  kourier: [
    needs('extauthz-host', /./, 'extauthz-protocol'),
    needsNotEmpty('extauthz-host', /./, 'extauthz-failure-mode-allow'),
    when(
      'extauthz-pack-as-bytes',
      /^true$/,
      'extauthz-protocol',
      /^(grpc)?$/,
      'use grpc, or remove this key',
    ),
  ],
};

export function violations(configMap: string, settings: Settings): Violation[] {
  return (RULES[configMap] ?? []).flatMap((rule) => rule(settings) ?? []);
}
