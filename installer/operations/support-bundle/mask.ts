import { redact, REDACTED, type WithheldValues } from '../../../core/disclosure/redact.js';
import { disclosed, mapTexts } from '../../../core/disclosure/rule.js';
import { isKind, type Manifest } from '../../../core/manifest.js';
import type { CheckResult } from '../../checks/check.js';

/** Fields that name things. The bundle is of no use without them, even if a variable has the same value. */
const NAMING_FIELDS = new Set<unknown>([
  'apiVersion',
  'kind',
  'name',
  'namespace',
  'status',
  'type',
  'reason',
  'image',
]);

/** What a user's container printed, and a finding, Knative or the kubelet repeats: it may hold a Secret's value. */
const CONTAINER_OUTPUT =
  /(Container failed with:| printed:|probe (?:failed|errored|warning):(?! HTTP probe failed with statuscode: \d+$| Get "| dial tcp)|hook .*?failed)[^]*/;

/** A line in which a controller or webhook quotes a pod's spec, perhaps of a Service that is gone by now. */
const QUOTED_SPEC =
  /EnvVar|PatchBytes|\(-\w+,? \+\w+\)|\\*"(env|args|command|httpHeaders|diff)\\*"\s*:|\b(Value|Args|Command):\s*(\\*"|\[)/;

const withoutOutput = (text: string): string => text.replace(CONTAINER_OUTPUT, `$1 ${REDACTED}`);

/** An object with only the values that are known to be harmless. */
export function maskObject(object: Manifest): unknown {
  const { managedFields, ...metadata } = object.metadata;
  const { _example, ...data } = isKind(object, 'ConfigMap') ? (object.data ?? {}) : {};
  return disclosed(object, [], { ...object, metadata, ...(_example && { data }) }, REDACTED);
}

export function maskLog(withheld: WithheldValues, log: string): string {
  const lines = log
    .split('\n')
    .map((line) =>
      QUOTED_SPEC.test(line) ? `${REDACTED} (this line quotes a workload)` : withoutOutput(line),
    );
  // Masked as one text, since a private key spans lines.
  return redact(lines.join('\n'), withheld);
}

/** A finding has masked what it quotes. Its evidence may still hold what a container printed, or a value of a Revision that is gone. */
export function maskFinding(withheld: WithheldValues, finding: CheckResult): CheckResult {
  return finding.evidence
    ? { ...finding, ...(maskData(withheld, { evidence: finding.evidence }) as object) }
    : finding;
}

/** Masked objects, without the values that their messages repeat. */
export function maskData(withheld: WithheldValues, value: unknown): unknown {
  return mapTexts(value, [], (text, path) => {
    const field = path.findLast((step) => typeof step === 'string');
    if (NAMING_FIELDS.has(field)) return text;
    return (field === 'message' || field === 'evidence') && QUOTED_SPEC.test(text)
      ? REDACTED
      : redact(withoutOutput(text), withheld);
  });
}
