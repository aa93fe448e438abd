import { isRecord } from '../manifest.js';
import { boolean, count, fields, mapOf, matching, optional, text } from './shapes.js';

const AMOUNT = String.raw`\d+(?:[.,]\d+)?`;
const parts = (units: string): string => [...units].map((unit) => `(?:${AMOUNT}${unit})?`).join('');

export const isoDuration = matching(new RegExp(`^P(?!$)${parts('YMWD')}(?:T(?!$)${parts('HMS')})?$`));

const reference = {
  apiVersion: optional(text),
  group: optional(text),
  kind: optional(text),
  namespace: optional(text),
  name: optional(text),
  address: optional(text),
};

const delivery = fields({
  deadLetterSink: optional(
    fields({
      ref: optional(fields(reference)),
      uri: optional(text),
      CACerts: optional(text),
      audience: optional(text),
    }),
  ),
  retry: optional(count),
  timeout: optional(isoDuration),
  backoffPolicy: optional(matching(/^(exponential|linear)$/)),
  backoffDelay: optional(isoDuration),
  retryAfterMax: optional(isoDuration),
  format: optional(matching(/^(json|binary)$/)),
});

const brokerConfig = { ...reference, delivery: optional(delivery) };

const brokerDefault = fields({
  ...brokerConfig,
  brokerClass: optional(text),
  brokerClasses: optional(mapOf(fields(brokerConfig))),
  disallowDifferentNamespaceConfig: optional(boolean),
});

export const brokerDefaults = fields({
  clusterDefault: optional(brokerDefault),
  namespaceDefaults: optional(mapOf(brokerDefault)),
});

export const channelTemplate = fields({ apiVersion: text, kind: text, spec: optional(isRecord) });

export const channelDefaults = fields({
  clusterDefault: optional(channelTemplate),
  namespaceDefaults: optional(mapOf(channelTemplate)),
});
