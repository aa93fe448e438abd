import {
  anyCase,
  BOOLEAN,
  choice,
  duration,
  format,
  having,
  integer,
  key,
  or,
  orEmpty,
  QUANTITY,
  RESOURCES,
  seconds,
  TEXT,
} from './define.js';
import type { ValueType } from './types.js';

export const DEFAULTS = [
  key('revision-timeout-seconds', integer(), { byDefault: '300' }),
  key('max-revision-timeout-seconds', integer(), { byDefault: '600' }),
  key('revision-response-start-timeout-seconds', integer()),
  key('revision-idle-timeout-seconds', integer()),
  ...RESOURCES.flatMap((resource) => [
    key(`revision-${resource}-request`, QUANTITY),
    key(`revision-${resource}-limit`, QUANTITY),
  ]),
  key('container-name-template', format('template')),
  key('init-container-name-template', format('template')),
  key('container-concurrency', integer()),
  key('container-concurrency-max-limit', integer({ min: 1 }), { byDefault: '1000' }),
  key('allow-container-concurrency-zero', BOOLEAN),
  key('enable-service-links', orEmpty(anyCase(or(BOOLEAN, 'default')))),
];

const TLS_VERSION = orEmpty(choice('1.2', '1.3'));

export const DEPLOYMENT = [
  key('registries-skipping-tag-resolving', TEXT, { alias: 'registriesSkippingTagResolving' }),
  key('digest-resolution-timeout', duration({ above: 0 }), { alias: 'digestResolutionTimeout' }),
  key('progress-deadline', seconds({ above: 0 }), { alias: 'progressDeadline' }),
  key('pod-is-always-schedulable', BOOLEAN, { since: '1.21' }),
  ...having({ rollsUserPods: true }, [
    key('queue-sidecar-image', format('nonEmptyText'), { alias: 'queueSidecarImage' }),
    key('queue-sidecar-cpu-request', QUANTITY, { alias: 'queueSidecarCPURequest', byDefault: '25m' }),
    key('queue-sidecar-cpu-limit', QUANTITY, { alias: 'queueSidecarCPULimit' }),
    key('queue-sidecar-memory-request', QUANTITY, { alias: 'queueSidecarMemoryRequest' }),
    key('queue-sidecar-memory-limit', QUANTITY, { alias: 'queueSidecarMemoryLimit' }),
    key('queue-sidecar-ephemeral-storage-request', QUANTITY, {
      alias: 'queueSidecarEphemeralStorageRequest',
    }),
    key('queue-sidecar-ephemeral-storage-limit', QUANTITY, { alias: 'queueSidecarEphemeralStorageLimit' }),
    key('queue-sidecar-token-audiences', TEXT),
    key('queue-sidecar-rootca', TEXT),
    key('default-affinity-type', choice('none', 'prefer-spread-revision-over-nodes'), {
      since: '1.15',
      unlisted: true,
    }),
    key('runtime-class-name', format('runtimeClasses'), { since: '1.15' }),
    ...having({ since: '1.21.2' }, [
      key('queue-sidecar-tls-min-version', TLS_VERSION),
      key('queue-sidecar-tls-max-version', TLS_VERSION),
      key('queue-sidecar-tls-cipher-suites', TEXT),
      key('queue-sidecar-tls-curve-preferences', TEXT),
    ]),
  ]),
];

const orDisabled = (type: ValueType): ValueType => orEmpty(anyCase(or(type, 'disabled')));

export const GC = [
  key('retain-since-create-time', orDisabled(duration())),
  key('retain-since-last-active-time', orDisabled(duration())),
  key('min-non-active-revisions', integer(), { byDefault: '20' }),
  key('max-non-active-revisions', orDisabled(integer()), { byDefault: '1000' }),
];
