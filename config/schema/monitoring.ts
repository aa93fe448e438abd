import * as z from 'zod';
import { httpUrl, key, labels, required, section } from './values.js';

const A_SHARE = 'write a number from 0 to 1, such as 0.1';

const prometheus = section('PrometheusConfig', {
  labels: key(labels, 'The labels by which your Prometheus selects monitors and rules.'),
});

export const monitoring = section('MonitoringConfig', {
  prometheus: key(
    z.union([z.boolean(), prometheus], 'write true, or a map with "labels"'),
    'Turns metrics on, and adds monitors and alerts for the Prometheus Operator.',
    'false',
  ),
  dashboards: key(z.boolean(), "Adds a dashboard, as a ConfigMap that Grafana's sidecar loads.", 'false'),
  tracing: key(
    section('TracingConfig', {
      endpoint: required(httpUrl, "The collector's URL: for OTLP from Knative 1.19, and for Zipkin before."),
      protocol: key(
        z.enum(['grpc', 'http/protobuf']),
        "OTLP's transport.",
        '`grpc` for port 4317, and else `http/protobuf`',
      ),
      sampleRate: key(
        z.number(A_SHARE).min(0, A_SHARE).max(1, A_SHARE),
        'The share of requests that are traced.',
        '0.1',
      ),
    }),
    'Where Knative sends traces.',
  ),
});
