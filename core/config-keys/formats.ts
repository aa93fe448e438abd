import ipaddr from 'ipaddr.js';
import type { Format } from '../../releases/config-keys/index.js';
import { yamlIn } from '../embedded-yaml.js';
import { isRecord } from '../manifest.js';
import { QUANTITY_PATTERN } from '../quantity.js';
import { brokerDefaults, channelDefaults, channelTemplate, isoDuration } from './eventing-shapes.js';
import { DURATION_PATTERN } from './numbers.js';
import { boolean, fields, listOf, mapOf, matching, optional, scalar, type Shape } from './shapes.js';

interface TextFormat {
  readonly expected: string;
  readonly accepts: (text: string) => boolean;
}

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = String.raw`${LABEL}(\.${LABEL})*`;
const HOST_AND_PORT = String.raw`(?:[\w.-]+|\[[\da-fA-F:.]+\]):(\d+)`;

export const isDomain = matching(new RegExp(`^${SUBDOMAIN}$`));
const isHostname = matching(new RegExp(String.raw`^${SUBDOMAIN}\.?$`));
const isNamespacedName = matching(new RegExp(`^${LABEL}/${SUBDOMAIN}$`));

const words = optional(listOf(scalar));
const labels = optional(mapOf(optional(scalar)));
const labelSelector = optional(
  fields({
    matchLabels: labels,
    matchExpressions: optional(
      listOf(fields({ key: scalar, operator: matching(/^(In|NotIn|Exists|DoesNotExist)$/), values: words })),
    ),
  }),
);

const istioGateways = listOf(
  fields({ name: scalar, namespace: scalar, service: isHostname, labelSelector }),
  (gateways) =>
    gateways.length === 0 || gateways.filter((it) => isRecord(it) && !it.labelSelector).length === 1,
);

const apiGateways = listOf(
  fields({
    class: scalar,
    gateway: isNamespacedName,
    service: optional(isNamespacedName),
    'supported-features': words,
    'proxy-protocol-enabled': optional(boolean),
  }),
  (gateways) => gateways.length <= 1,
);

const envoy = fields({ class: scalar, service: scalar });
const header = matching(/^[\w!#$%&'*+.^`|~-]+$/);
const corsPolicy = fields({
  allowOrigin: listOf(scalar, (origins) => origins.length > 0),
  allowMethods: listOf(header, (methods) => methods.length > 0),
  allowHeaders: optional(listOf(header)),
  exposeHeaders: optional(listOf(header)),
  allowCredentials: optional(boolean),
  allowPrivateNetwork: optional(boolean),
  maxAge: optional(matching(DURATION_PATTERN)),
});

const yaml = (expected: string, shape: Shape): TextFormat => ({
  expected: `YAML text ${expected}`,
  // Invalid YAML gives a symbol, which no shape accepts.
  accepts: (text) => shape(yamlIn(text, Symbol('not YAML'))),
});

const withPort = (expected: string, pattern: string): TextFormat => ({
  expected,
  accepts: (text) => Number(new RegExp(`^${pattern}$`).exec(text)?.[1]) <= 65535,
});

export const FORMATS: Readonly<Record<Format, TextFormat>> = {
  text: { expected: 'any text', accepts: () => true },
  nonEmptyText: { expected: 'text that is not empty', accepts: (text) => text.trim() !== '' },
  quantity: { expected: 'a quantity such as 500m, 2 or 256Mi', accepts: matching(QUANTITY_PATTERN) },
  hostname: { expected: 'a DNS name such as gateway.istio-system.svc.cluster.local', accepts: isHostname },
  namespacedName: { expected: 'NAMESPACE/NAME', accepts: isNamespacedName },
  hostAndPort: withPort('HOST:PORT', HOST_AND_PORT),
  hostPortAndPath: withPort('HOST:PORT/PATH, with no scheme', String.raw`${HOST_AND_PORT}(?:/\S*)?`),
  urlWithPort: withPort(
    'a URL with a port, such as http://collector:4317',
    String.raw`\w+://${HOST_AND_PORT}(?:/\S*)?`,
  ),
  ipAddresses: {
    expected: 'IP addresses with commas between them',
    accepts: (text) => text.split(',').every(isIp),
  },
  json: { expected: 'a JSON object as text', accepts: isJsonObject },
  template: { expected: 'a Go template with every {{ closed', accepts: (text) => isTemplate(text) },
  domainTemplate: {
    expected: 'a Go template for a host name, over .Name, .Namespace, .Domain, .Annotations and .Labels',
    accepts: (text) =>
      isTemplate(text, ['Name', 'Namespace', 'Domain', 'Annotations', 'Labels']) &&
      /^[^/]+$/.test(text.replace(ACTION, 'x')),
  },
  tagTemplate: {
    expected: 'a Go template over .Name and .Tag',
    accepts: (text) => isTemplate(text, ['Name', 'Tag']),
  },
  labelSelector: yaml('with matchLabels or matchExpressions, or {} for every namespace', labelSelector),
  domainSelector: yaml(
    'such as "selector: {app: shop}", or "" for the default domain',
    optional(fields({ selector: labels, type: optional(scalar) })),
  ),
  runtimeClasses: yaml(
    'that maps each RuntimeClass to {} or to {selector: {LABEL: VALUE}}',
    optional(mapOf(optional(fields({ selector: labels })), optional(isDomain))),
  ),
  issuerRef: yaml(
    'such as "{kind: ClusterIssuer, name: letsencrypt}"',
    fields({ name: scalar, kind: optional(scalar), group: optional(scalar) }),
  ),
  istioGateways: yaml(
    'that lists gateways by name, namespace and service, all but one with a labelSelector',
    optional(istioGateways),
  ),
  apiGateways: yaml(
    'that lists one gateway: class, gateway (NAMESPACE/NAME), and optionally service and supported-features',
    optional(apiGateways),
  ),
  contourVisibility: yaml(
    'with ExternalIP and ClusterLocal, each with class and service',
    fields({ ExternalIP: envoy, ClusterLocal: envoy }),
  ),
  corsPolicy: yaml(
    "with Contour's CORS fields, the lists allowOrigin and allowMethods among them",
    corsPolicy,
  ),
  url: { expected: 'a URL such as https://issuer.example.com', accepts: matching(/^https?:\/\/\S+$/) },
  isoDuration: { expected: 'an ISO 8601 duration such as PT30S', accepts: isoDuration },
  referenceTemplate: {
    expected: 'a Go template for a URL, over .Name, .Namespace, .SystemNamespace and .UID',
    accepts: (text) => isTemplate(text, ['Name', 'Namespace', 'SystemNamespace', 'UID']),
  },
  brokerDefaults: yaml(
    'with clusterDefault or namespaceDefaults, each with brokerClass, a reference (apiVersion, kind, name, namespace) or delivery (retry, backoffPolicy, backoffDelay such as PT0.2S, deadLetterSink)',
    brokerDefaults,
  ),
  channelDefaults: yaml(
    'with clusterDefault or namespaceDefaults, each with apiVersion, kind and optionally spec',
    channelDefaults,
  ),
  channelTemplate: yaml('with apiVersion, kind and optionally spec', channelTemplate),
};

function isIp(text: string): boolean {
  return ipaddr.IPv4.isValidFourPartDecimal(text.trim()) || ipaddr.IPv6.isValid(text.trim());
}

function isJsonObject(text: string): boolean {
  try {
    return isRecord(JSON.parse(text));
  } catch {
    return false;
  }
}

const ACTION = /\{\{.*?\}\}/gs;

/** Finds only an unclosed `{{` and unknown variables. Knative's webhook checks the rest. */
function isTemplate(text: string, variables?: readonly string[]): boolean {
  if (text.replace(ACTION, '').includes('{{')) return false;
  const changesScope = /\{\{-?\s*(with|range)\b/.test(text);
  if (!variables || changesScope) return true;
  return [...text.matchAll(/\{\{-?\s*\.(\w+)/g)].every(([, name = '']) => variables.includes(name));
}
