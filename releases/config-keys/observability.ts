import { OTEL } from '../minors.js';
import {
  anyCase,
  BOOLEAN,
  choice,
  duration,
  format,
  FRACTION,
  having,
  integer,
  key,
  or,
  orEmpty,
  TEXT,
} from './define.js';
import { knativeDeployments } from './readers.js';
import type { ConfigKey, ValueType } from './types.js';

const LEVEL = orEmpty(choice('debug', 'info', 'warn', 'error', 'dpanic', 'panic', 'fatal'));
const LOGGERS = ['activator', 'autoscaler', 'controller', 'hpaautoscaler', 'webhook'];

const levels = (type: ValueType): ConfigKey[] => [
  key('loglevel.queueproxy', type, { rollsUserPods: true }),
  ...[...LOGGERS, '*'].map((logger) => key(`loglevel.${logger}`, type)),
];

export const LOGGING = [
  key('zap-logger-config', orEmpty(format('json')), {
    readAtStartBy: knativeDeployments,
    rollsUserPods: true,
  }),
  ...having({ removed: '1.21' }, levels(LEVEL)),
  ...having({ since: '1.21' }, levels(or(LEVEL, 'warning'))),
];

const BACKEND = anyCase(choice('prometheus', 'opencensus', 'none'));

const OPEN_CENSUS = having({ removed: OTEL }, [
  key('logging.revision-url-template', TEXT),
  key('metrics.backend-destination', BACKEND),
  key('metrics.opencensus-require-tls', orEmpty(BOOLEAN), { unlisted: true }),
  ...having({ rollsUserPods: true }, [
    key('metrics.opencensus-address', TEXT, { unlisted: true }),
    key('metrics.reporting-period-seconds', orEmpty(integer())),
    key('metrics.request-metrics-backend-destination', orEmpty(BACKEND)),
    key('metrics.request-metrics-reporting-period-seconds', integer()),
    key('profiling.enable', BOOLEAN),
  ]),
]);

const metrics = (prefix: string): ConfigKey[] => [
  key(`${prefix}-protocol`, choice('prometheus', 'grpc', 'http/protobuf', 'none'), { byDefault: 'none' }),
  key(`${prefix}-endpoint`, TEXT),
  key(`${prefix}-export-interval`, duration()),
];

// queue-proxy gets the whole ConfigMap in one variable, so a change of any key restarts users' pods.
const OPEN_TELEMETRY = having({ since: OTEL, rollsUserPods: true }, [
  key('logging.revision-url-template', TEXT),
  key('runtime-profiling', choice('enabled', 'disabled')),
  ...metrics('request-metrics'),
  ...having({ readAtStartBy: knativeDeployments }, [
    ...metrics('metrics'),
    key('runtime-export-interval', duration(), { unlisted: true }),
    key('tracing-protocol', choice('grpc', 'http/protobuf', 'stdout', 'none'), { byDefault: 'none' }),
    key('tracing-endpoint', TEXT),
    key('tracing-sampling-rate', FRACTION),
  ]),
]);

export const OBSERVABILITY = [
  ...having({ rollsUserPods: true }, [
    key('logging.enable-var-log-collection', BOOLEAN),
    key('logging.enable-request-log', BOOLEAN),
    key('logging.enable-probe-request-log', BOOLEAN),
    key('logging.request-log-template', format('template')),
  ]),
  ...OPEN_CENSUS,
  ...OPEN_TELEMETRY,
];

export const TRACING = having({ removed: OTEL, rollsUserPods: true }, [
  key('backend', choice('zipkin', 'none')),
  key('enable', BOOLEAN, { unlisted: true }),
  key('zipkin-endpoint', TEXT),
  key('debug', BOOLEAN),
  key('sample-rate', FRACTION),
]);
