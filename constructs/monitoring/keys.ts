import type { KnativeConfig, TracingConfig } from '../../config/types.js';
import type { Problem } from '../../core/problem.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { OTEL } from '../../releases/minors.js';
import { atLeast, minorOf } from '../../releases/version.js';
import type { DerivedKey } from '../base/feature.js';

const OBSERVABILITY = 'config-observability';
const OTLP_PORTS = { grpc: '4317', http: '4318' };

/** The keys that turn metrics and tracing on at a release. */
export function monitoringKeys({ monitoring }: KnativeConfig, { version }: ResolvedSettings): DerivedKey[] {
  const isOtel = atLeast(version, OTEL);
  return [
    ...(monitoring?.prometheus ? metricsKeys(isOtel) : []),
    ...(monitoring?.tracing ? tracingKeys(monitoring.tracing, isOtel) : []),
  ];
}

function keysOf(configMap: string, from: string, data: Record<string, string | undefined>): DerivedKey[] {
  return Object.entries(data).map(([key, value]) => ({ configMap, key, value, from }));
}

function metricsKeys(isOtel: boolean): DerivedKey[] {
  return keysOf(
    OBSERVABILITY,
    'monitoring.prometheus',
    isOtel
      ? {
          'metrics-protocol': 'prometheus',
          'request-metrics-protocol': 'prometheus',
          // The monitors rely on the default ports.
          'metrics-endpoint': undefined,
          'request-metrics-endpoint': undefined,
        }
      : {
          'metrics.backend-destination': 'prometheus',
          'metrics.request-metrics-backend-destination': 'prometheus',
        },
  );
}

function tracingKeys({ endpoint, protocol, sampleRate = 0.1 }: TracingConfig, isOtel: boolean): DerivedKey[] {
  const from = 'monitoring.tracing';
  const rate = String(sampleRate);
  if (!isOtel)
    return keysOf('config-tracing', from, {
      backend: 'zipkin',
      'zipkin-endpoint': endpoint,
      'sample-rate': rate,
    });
  return keysOf(OBSERVABILITY, from, {
    'tracing-protocol': protocol ?? (urlOf(endpoint)?.port === OTLP_PORTS.grpc ? 'grpc' : 'http/protobuf'),
    'tracing-endpoint': endpoint,
    'tracing-sampling-rate': rate,
  });
}

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

/** A collector that speaks the other protocol would drop every trace without a word. */
export function* tracingProblems(
  { monitoring }: KnativeConfig,
  { version }: ResolvedSettings,
): Iterable<Problem> {
  if (!monitoring?.tracing) return;
  const { endpoint, protocol } = monitoring.tracing;
  const { pathname = '', port = '' } = urlOf(endpoint) ?? {};
  const path = ['monitoring', 'tracing', 'endpoint'];
  const release = `Knative ${minorOf(version)}`;
  if (atLeast(version, OTEL)) {
    if (!/\/api\/v[12]\/spans\/?$/.test(pathname)) return;
    yield {
      path,
      message: `${release} sends traces by OTLP, and this is a Zipkin endpoint`,
      remedy: "use your collector's OTLP endpoint, such as http://collector.tracing:4318/v1/traces",
    };
  } else if (protocol) {
    yield {
      path: ['monitoring', 'tracing', 'protocol'],
      message: `${release} sends traces only to Zipkin`,
      remedy: `remove this key, or use Knative ${OTEL} or later`,
    };
  } else if (pathname.endsWith('/v1/traces') || Object.values(OTLP_PORTS).includes(port)) {
    yield {
      path,
      message: `${release} sends traces only to Zipkin, and this is an OTLP endpoint`,
      remedy: "use your collector's Zipkin endpoint, such as http://collector.tracing:9411/api/v2/spans",
    };
  }
}
