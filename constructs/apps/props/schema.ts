import { ApiObject, Duration, Lazy } from 'cdk8s';
import * as z from 'zod';
import {
  dnsLabel,
  dnsName,
  domainName,
  labels,
  qualifiedName,
  quantity,
  text,
  wholeNumber,
} from '../../../config/schema/values.js';
import { isRecord } from '../../../core/manifest.js';
import { suggest } from '../../../core/suggest.js';
import { Knative } from '../../knative/index.js';
import type * as container from './container.js';
import type * as app from './types.js';

type Shape<Props> = Record<keyof Props, z.ZodType>;

/** An object schema whose keys the compiler checks against `Props`. */
function fields<Props>(shape: Shape<Props>, ...required: (keyof Props)[]): z.ZodType {
  const entries = Object.entries<z.ZodType>(shape).map(([name, schema]): [string, z.ZodType] => [
    name,
    required.includes(name as keyof Props) ? schema : schema.optional(),
  ]);
  const unknown = z.unknown().superRefine((_, context) => {
    context.addIssue({ code: 'custom', params: { known: Object.keys(shape) } });
  });
  return z.object(Object.fromEntries(entries), 'write an object').catchall(unknown.optional());
}

/** Unlike a union, it reports the problems of the one form that was meant. */
function either(choose: (value: unknown) => z.ZodType): z.ZodType {
  return z.unknown().transform((value, context) => {
    const { data, error } = choose(value).safeParse(value, { reportInput: true, jitless: true });
    context.issues.push(...((error?.issues ?? []) as z.core.$ZodRawIssue[]));
    return data;
  });
}

function oneOf(schema: z.ZodType, names: readonly string[], isNeeded = true): z.ZodType {
  const fits = (value: unknown): boolean => {
    const count = names.filter((name) => isRecord(value) && value[name]).length;
    return count === 1 || (count === 0 && !isNeeded);
  };
  return schema.refine(fits, `give ${isNeeded ? 'exactly' : 'at most'} one of: ${names.join(', ')}`);
}

const construct = (...kinds: string[]): z.ZodType =>
  z.custom(
    (value) => isRecord(value) && typeof value.name === 'string' && kinds.includes(String(value.kind)),
    `give a ${kinds.join(' or a ')}`,
  );
const reference = (kind: string): z.ZodType =>
  either((value) => (typeof value === 'string' ? dnsName : construct(kind)));

const flag = z.boolean('write true or false');
const listOf = (item: z.ZodType): z.ZodType => z.array(item, 'write a list');
const mapOf = (key: z.ZodString, value: z.ZodType): z.ZodType => z.record(key, value, 'write an object');
const lazyText = either((value) => (value instanceof Lazy ? z.unknown() : z.string('write text')));
const path = text(/^\//, 'write a path that starts with "/"');
const port = wholeNumber(1, 65535);
const inSeconds = (value: unknown): unknown =>
  value instanceof Duration ? value.toSeconds({ integral: false }) : value;
const seconds = (min: number): z.ZodType =>
  z.preprocess(
    inSeconds,
    z.custom(
      (value) => wholeNumber(min).safeParse(value).success,
      `give a Duration or a number, of ${min} or more whole seconds`,
    ),
  );

const envSource = oneOf(
  fields<container.AppEnvSource>(
    {
      secret: reference('Secret'),
      configMap: reference('ConfigMap'),
      key: text(/^[-.\w]+$/, 'write a key: letters, digits, "-", "_" and "."'),
      optional: flag,
    },
    'key',
  ),
  ['secret', 'configMap'],
);

const envValue = either((value) => {
  if (value instanceof Lazy || (isRecord(value) && 'valueFrom' in value)) return z.unknown();
  if (isRecord(value)) return envSource;
  return z.union([z.string(), z.number(), z.boolean()], 'write text, or give { secret, key }');
});

const probe = oneOf(
  fields<container.AppProbe>({
    path,
    command: z.array(lazyText, 'write a list').min(1, 'name a program'),
    grpc: flag,
    port,
    initialDelay: seconds(0),
    period: seconds(1),
    timeout: seconds(1),
    failureThreshold: wholeNumber(1),
  }),
  ['path', 'command', 'grpc'],
  false,
);

const volume = oneOf(
  fields<container.AppVolume>({
    secret: reference('Secret'),
    configMap: reference('ConfigMap'),
    claim: reference('PersistentVolumeClaim'),
    emptyDir: fields<container.AppEmptyDir>({ name: dnsLabel, sizeLimit: quantity, memory: flag }),
    subPath: text(/^(?!\/|(.*\/)?\.\.(\/|$))./, 'write a relative path with no ".."'),
    readOnly: flag,
  }),
  ['secret', 'configMap', 'claim', 'emptyDir'],
);

const amounts = mapOf(qualifiedName, quantity);

const containerShape: Shape<container.AppContainer> = {
  image: lazyText,
  command: listOf(lazyText),
  args: listOf(lazyText),
  workingDir: path,
  env: mapOf(z.string().regex(/^[ -<>-~]+$/, 'write a name of ASCII characters, with no "="'), envValue),
  envFrom: listOf(construct('Secret', 'ConfigMap')),
  resources: fields<container.AppResources>({ requests: amounts, limits: amounts }),
  probes: fields<container.AppProbes>({ readiness: probe, liveness: probe, startup: probe }),
  volumes: mapOf(path, volume),
  securityContext: fields<container.AppSecurityContext>({
    user: wholeNumber(0),
    group: wholeNumber(0),
    ensureNonRoot: flag,
    readOnlyRootFilesystem: flag,
    allowPrivilegeEscalation: flag,
    capabilities: listOf(text(/^[A-Z_]+$/, 'write a capability such as NET_BIND_SERVICE')),
  }),
};

const podMetadata = { labels, annotations: mapOf(qualifiedName, lazyText) };
const domain = fields<app.AppDomain>(
  { name: domainName, tlsSecret: reference('Secret'), claim: flag },
  'name',
);
const choice = (...words: [string, ...string[]]): z.ZodType =>
  z.enum(words, { error: ({ input }) => suggest(String(input), words) });

const revisionShape: Shape<app.AppRevision> = {
  ...containerShape,
  podMetadata: fields<app.AppPodMetadata>(podMetadata),
  port,
  protocol: choice('http1', 'h2c'),
  concurrency: wholeNumber(0),
  timeouts: fields<app.AppTimeouts>({
    request: seconds(1),
    responseStart: seconds(0),
    idle: seconds(0),
    ready: seconds(1),
  }),
  scale: fields<app.AppScale>({
    min: wholeNumber(0),
    max: wholeNumber(0),
    initial: wholeNumber(0),
    metric: choice('concurrency', 'rps', 'cpu', 'memory'),
    target: z.number('write a number'),
    utilization: z.number('write a number'),
    window: seconds(0),
    downDelay: seconds(0),
  }),
  sidecars: mapOf(dnsLabel, fields<container.AppSidecar>(containerShape, 'image')),
  serviceAccount: reference('ServiceAccount'),
  imagePullSecrets: listOf(reference('Secret')),
  nodeSelector: labels,
  tolerations: listOf(
    fields<app.AppToleration>({
      key: qualifiedName,
      operator: choice('Equal', 'Exists'),
      value: z.string('write text'),
      effect: choice('NoSchedule', 'PreferNoSchedule', 'NoExecute'),
      tolerationSeconds: wholeNumber(0),
    }),
  ),
  fsGroup: wholeNumber(0),
};

const delivery = fields<app.AppDelivery>({
  retry: wholeNumber(0, 2 ** 31 - 1),
  backoffPolicy: choice('exponential', 'linear'),
  // Knative ignores digits beyond this precision.
  backoffDelay: z.preprocess(
    inSeconds,
    z.custom(
      (value) => typeof value === 'number' && value <= 3600 && /^\d+(\.\d)?$/.test(String(value)),
      'give a Duration or a number, of 0 to 3600 seconds, to a tenth of a second',
    ),
  ),
  deadLetterSink: z.custom(
    (value) =>
      typeof value === 'string'
        ? /^https?:\/\/[^\s/]\S*$/.test(value) && URL.canParse(value)
        : value instanceof ApiObject || (isRecord(value) && value.service instanceof ApiObject),
    'give a KnativeApp, a KnativeService, a Broker, or a URL that starts with http:// or https://',
  ),
});

/** Checks only the types of the props. The rules in ../rules judge their values. */
export const appProps = fields<app.KnativeAppProps>(
  {
    ...revisionShape,
    metadata: fields<app.AppMetadata>({ ...podMetadata, name: dnsLabel, namespace: dnsLabel }),
    visibility: choice('public', 'cluster-local'),
    revision: dnsLabel,
    traffic: listOf(
      fields<app.AppTraffic>({
        revision: dnsLabel,
        percent: wholeNumber(0, 100),
        tag: dnsLabel,
        template: fields<app.AppRevision>(revisionShape, 'image'),
      }),
    ),
    domains: listOf(either((value) => (typeof value === 'string' ? domainName : domain))),
    subscriptions: mapOf(
      dnsLabel,
      fields<app.AppSubscription>(
        {
          broker: reference('Broker'),
          filter: mapOf(
            text(/^[a-z][a-z0-9]*$/, "write a CloudEvents attribute's name: lower-case letters and digits"),
            lazyText,
          ),
          path: text(/^\/(?!\/)\S*$/, 'write a path that starts with one "/", and has no space'),
          delivery,
        },
        'broker',
      ),
    ),
    knative: z.custom((value) => value instanceof Knative, 'give a Knative construct'),
  },
  'image',
);
