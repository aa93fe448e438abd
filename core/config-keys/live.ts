import { findKeys, type ValueType } from '../../releases/config-keys/index.js';
import { expectation } from './expectation.js';
import { nameComplaint, OR_UNCHECKED } from './names.js';
import type { Complaint } from './types.js';
import { readValue } from './values.js';

/** The keys of a live ConfigMap that a release ignores or cannot read. No value is repeated. */
export function liveKeyComplaints(
  configMap: string,
  data: Readonly<Record<string, string>>,
  version: string,
): (Complaint & { readonly key: string })[] {
  return Object.entries(data).flatMap(([key, value]) => {
    if (key === '_example') return [];
    const complaint = nameComplaint(configMap, key, version);
    if (complaint) return [{ key, ...complaint, remedy: complaint.remedy.replace(` ${OR_UNCHECKED}`, '') }];
    const [entry] = findKeys(configMap, key, version);
    return !entry || isReadable(entry.type, value)
      ? []
      : [{ key, message: 'its value is not allowed', remedy: `use ${expectation(entry.type)}` }];
  });
}

/** A configuration file may say `true` for `enabled`, and `yes` for `true`. Knative knows neither. */
function isReadable(type: ValueType, value: string): boolean {
  const text = readValue(type, value);
  if (text === undefined) return false;
  const word = value.trim().toLowerCase();
  if (type.kind === 'choice') return text.toLowerCase() === word;
  return type.kind !== 'boolean' || !/^(yes|no|on|off)$/.test(word);
}
