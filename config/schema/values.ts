import * as z from 'zod';
import { parseImage, parseRegistryPrefix } from '../../core/image.js';
import { QUANTITY_PATTERN } from '../../core/quantity.js';
import { suggest } from '../../core/suggest.js';

/** An optional key with its documentation, which becomes the JSON Schema, the types and the reference page. */
export function key<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
  byDefault = 'none',
): z.ZodOptional<Schema> {
  return schema.optional().meta({ description, byDefault });
}

/** A key that must be there. */
export function required<Schema extends z.ZodType>(schema: Schema, description: string): Schema {
  return schema.meta({ description });
}

/** A map with fixed keys. `id` names its TypeScript type. */
export function section<Shape extends z.ZodRawShape>(
  id: string,
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape).meta({ id });
}

/** A section that `true` turns on with its defaults. */
export function switchOr<Section extends z.ZodObject>(schema: Section): z.ZodUnion<[z.ZodBoolean, Section]> {
  return z.union([z.boolean(), schema], 'write true or false, or keys and values on the lines below');
}

/** Text of one form. `expected` is the remedy, so it says what to write. */
export function text(form: RegExp | ((value: string) => boolean), expected: string): z.ZodString {
  return form instanceof RegExp
    ? z.string().trim().regex(form, expected)
    : z.string().trim().refine(form, expected);
}

export function wholeNumber(min: number, max = 2 ** 31 - 1): z.ZodNumber {
  const expected =
    max === 2 ** 31 - 1
      ? `write a whole number, ${min} or more`
      : `write a whole number from ${min} to ${max}`;
  return z.number(expected).int({ error: expected, abort: true }).min(min, expected).max(max, expected);
}

const LABEL = '[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?';

export const dnsLabel = text(
  new RegExp(`^${LABEL}$`),
  'write a Kubernetes name: at most 63 lower-case letters, digits and "-", with a letter or digit at each end',
);

export const dnsName = text(
  new RegExp(`^(?=.{1,253}$)${LABEL}(?:\\.${LABEL})*$`),
  'write a DNS name such as apps.example.com: lower-case letters, digits, "-" and ".", with no wildcard, scheme or port',
);

/** DNS ignores case and a final dot, so both are read. */
export const domainName = z
  .string()
  .overwrite((value) => value.trim().toLowerCase().replace(/\.$/, ''))
  .check(...(dnsName.def.checks ?? []));

export const namespacedName = text(
  new RegExp(`^${LABEL}/${LABEL}(?:\\.${LABEL})*$`),
  'write it as namespace/name',
);

const isIp = (value: string): boolean => z.regexes.ipv4.test(value) || z.ipv6().safeParse(value).success;

export const ipAddress = text(isIp, 'write one IPv4 or IPv6 address, with no port or prefix length');

export const addressRange = text(
  (value) => z.cidrv4().safeParse(value).success || z.cidrv6().safeParse(value).success,
  'write a range with its prefix length, such as 203.0.113.0/24; one address is 203.0.113.7/32',
);

export const hostOrAddress = text(
  (value) => isIp(value) || (domainName.safeParse(value).success && !/^[\d.]+$/.test(value)),
  'write a DNS name or an IP address, with no scheme or port',
);

export const httpUrl = text(
  (value) => /^https?:\/\/\S+$/.test(value) && URL.canParse(value),
  'write a URL that starts with http:// or https://',
);

export const version = text(/^(knative-)?[vV]?\d+\.\d+(\.\d+)?$/, 'write a version such as 1.22 or 1.22.1');

export const exactVersion = text(/^[vV]?\d+\.\d+\.\d+(-[\w.]+)?$/, 'write a full version, such as 1.29.2');

export const imageReference = text(
  (value) => parseImage(value) !== undefined,
  'write an image reference, such as registry.example.com/team/name:tag',
);

export const registryPrefix = text(
  (value) => parseRegistryPrefix(value) !== undefined,
  'write a registry as host[:port][/path]; the host needs a dot or a port, and the path is lower case',
);

const A_QUANTITY = 'write a Kubernetes quantity, such as 500m, 2 or 256Mi';
export const quantity = z.union(
  [text(QUANTITY_PATTERN, A_QUANTITY), z.number().min(0, A_QUANTITY)],
  A_QUANTITY,
);

const bytes = quantity.refine(
  (value) => !/\dm$/.test(String(value)),
  '"m" means thousandths of a byte; write Mi for mebibytes, as in 256Mi',
);

const A_SHARE = 'write a whole number of pods, or a percentage such as 25%';
export const countOrPercent = z.union(
  [text(/^(100|\d{1,2})%$/, A_SHARE), z.number().int(A_SHARE).min(0, A_SHARE)],
  A_SHARE,
);

/** A surge may be more than all the pods. */
export const surge = z.union([text(/^\d+%$/, A_SHARE), z.number().int(A_SHARE).min(0, A_SHARE)], A_SHARE);

const NAME = '[A-Za-z0-9](?:[-\\w.]{0,61}[A-Za-z0-9])?';

export const qualifiedName = text(
  new RegExp(`^(?:${LABEL}(?:\\.${LABEL})*/)?${NAME}$`),
  'write a Kubernetes key: an optional DNS name and "/", then at most 63 letters, digits, "-", "_" and "."',
);

export const labels = z.record(
  qualifiedName,
  text(new RegExp(`^(?:${NAME})?$`), 'write a label value: at most 63 letters, digits, "-", "_" and "."'),
);

export const annotations = z.record(qualifiedName, z.string());

/** Resources that a device plugin or the kernel offers. */
const EXTENDED_RESOURCE = /^(.+\/|hugepages-)./;

const standardAmounts = {
  cpu: key(quantity, 'Cores, such as `500m` or `2`.', 'unchanged'),
  memory: key(bytes, 'Memory, such as `256Mi`.', 'unchanged'),
  'ephemeral-storage': key(bytes, 'Local disk, such as `1Gi`.', 'unchanged'),
};

const amounts = z
  .object(standardAmounts)
  .catchall(quantity.optional())
  .superRefine((given, context) => {
    const known = Object.keys(standardAmounts);
    for (const name of Object.keys(given).filter(
      (each) => !known.includes(each) && !EXTENDED_RESOURCE.test(each),
    ))
      context.addIssue({
        code: 'invalid_key',
        origin: 'record',
        issues: [],
        path: [name],
        message: suggest(name, known),
      });
  })
  .meta({ id: 'ResourceAmounts' });

export const resources = section('Resources', {
  requests: key(
    amounts,
    'What is reserved. An extended resource, such as `example.com/card`, may stand beside the usual ones.',
    'unchanged',
  ),
  limits: key(amounts, 'The most that may be used.', 'unchanged'),
});

export const configMaps = z.record(
  z.string(),
  z.record(
    text(/^[-._a-zA-Z0-9]{1,253}$/, 'write a ConfigMap key: letters, digits, "-", "_" and "."'),
    z.union(
      [z.string(), z.number(), z.boolean()],
      'write text, a number or a boolean; put nested YAML in a block after "|"',
    ),
  ),
);

export const checksum = text(
  /^(sha256:)?[0-9a-fA-F]{64}$/,
  'write the 64 hexadecimal digits that sha256sum prints',
);

export const manifestSource = section('ManifestSource', {
  source: key(
    z.string().min(1, 'write a path or a URL'),
    'A path or URL. `{version}` stands for the release.',
    'the official URL',
  ),
  sha256: key(
    checksum,
    'The checksum that the file must have.',
    'ours for the official URL, where we know it',
  ),
});

/** Kubernetes' own structure, passed on as it is. */
export const anyMap = z.record(z.string(), z.unknown());
