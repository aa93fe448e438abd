import { PROVIDERS } from '../providers/index.js';
import {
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
  UINT32_MAX,
} from './define.js';

export const ISTIO = [
  key('gateway.*', format('hostname')),
  key('local-gateway.*', format('hostname')),
  key('external-gateways', format('istioGateways'), { since: '1.14' }),
  key('local-gateways', format('istioGateways'), { since: '1.14' }),
];

const UINT32 = integer({ min: 0, max: UINT32_MAX });

export const KOURIER = [
  key('enable-service-access-logging', BOOLEAN),
  key('enable-proxy-protocol', BOOLEAN),
  key('enable-cryptomb', BOOLEAN),
  key('cluster-cert-secret', TEXT),
  key('cipher-suites', TEXT),
  key('stream-idle-timeout', duration()),
  key('trusted-hops-count', UINT32),
  key('traffic-isolation', orEmpty(choice('port')), { removed: '1.12' }),
  key('tracing-collector-full-endpoint', orEmpty(format('hostPortAndPath')), {
    unlisted: true,
    since: '1.12',
    removed: '1.21',
  }),
  key('use-remote-address', BOOLEAN, { since: '1.16' }),
  key('disable-envoy-server-header', BOOLEAN, { since: '1.17' }),
  ...having({ since: '1.19' }, [
    key('service-access-log-template', TEXT),
    key('certs-secret-name', TEXT),
    key('certs-secret-namespace', TEXT),
    // The controller tells Envoy where the authorization server is only once.
    ...having({ readAtStartBy: () => [PROVIDERS.kourier.controller] }, [
      key('extauthz-host', orEmpty(format('hostAndPort'))),
      key('extauthz-protocol', choice('grpc', 'http', 'https')),
    ]),
    key('extauthz-failure-mode-allow', orEmpty(BOOLEAN)),
    key('extauthz-max-request-body-bytes', UINT32),
    key('extauthz-timeout', integer()),
    key('extauthz-path-prefix', TEXT),
    key('extauthz-pack-as-bytes', BOOLEAN, { unlisted: true }),
  ]),
  ...having({ since: '1.21' }, [
    key('listen-ip-addresses', format('ipAddresses'), { unlisted: true }),
    key('tracing-endpoint', orEmpty(format('urlWithPort'))),
    key('tracing-protocol', orEmpty(choice('grpc', 'http/protobuf'))),
    key('tracing-sampling-rate', orEmpty(FRACTION)),
    key('tracing-service-name', TEXT),
  ]),
];

export const CONTOUR = [
  key('visibility', format('contourVisibility')),
  key('default-tls-secret', format('namespacedName')),
  key('timeout-policy-idle', or(duration(), 'infinity')),
  key('timeout-policy-response', or(duration(), 'infinity')),
  key('cors-policy', format('corsPolicy'), { since: '1.14' }),
];

export const GATEWAY = having({ since: '1.14' }, [
  key('external-gateways', format('apiGateways')),
  key('local-gateways', format('apiGateways')),
]);
