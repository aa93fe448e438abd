import type { GuardrailsConfig, Resources } from '../../../config/types.js';
import { formatQuantity, parseQuantity } from '../../../core/quantity.js';
import { mergeResources } from '../../base/edit/resources.js';

const MEBIBYTE = 2n ** 20n;

/** A quota's `hard` map: `requests.cpu`, `limits.memory` and so on. */
export function hardLimitsOf(quota: Resources): Record<string, string> {
  const { requests = {}, limits = {} } = mergeResources({}, quota);
  return Object.fromEntries([
    ...Object.entries(requests).map(([resource, amount]) => [`requests.${resource}`, amount] as const),
    ...Object.entries(limits).map(([resource, amount]) => [`limits.${resource}`, amount] as const),
  ]);
}

/** One namespace's part of the quota. Parts are rounded down, so their sum never exceeds the total. */
export function shareOfQuota(
  { namespaces, quota = {}, shares = {} }: GuardrailsConfig,
  namespace: string,
): Record<string, string> {
  const weights = new Map(Object.entries(shares));
  const weightOf = (name: string): bigint => BigInt(weights.get(name) ?? 1);
  const allWeights = [...new Set(namespaces)].reduce((sum, name) => sum + weightOf(name), 0n);

  const partOf = (resource: string, total: string): string => {
    const unitsInOne = resource.endsWith('cpu') ? 1000 : 1;
    const units =
      BigInt(Math.floor(Number((parseQuantity(total) * unitsInOne).toPrecision(15)))) * weightOf(namespace);
    const part = units / allWeights;
    // A part that does not come out even reads better in whole mebibytes.
    const isRagged = unitsInOne === 1 && units % allWeights !== 0n && part > 100n * MEBIBYTE;
    return formatQuantity(resource, Number(isRagged ? part - (part % MEBIBYTE) : part) / unitsInOne);
  };
  return Object.fromEntries(
    Object.entries(hardLimitsOf(quota)).map(([resource, total]) => [resource, partOf(resource, total)]),
  );
}
