import type { Resources } from '../../../config/types.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { parseQuantity } from '../../../core/quantity.js';

/** Requests and limits, with every quantity as text. */
export interface Requirements {
  requests?: Record<string, string>;
  limits?: Record<string, string>;
}

/** `given` over `defaults`, amount by amount. */
export function mergeResources(
  defaults: Requirements | undefined,
  given: Resources | undefined,
): Requirements {
  const merged = { ...defaults };
  for (const side of ['requests', 'limits'] as const) {
    for (const [resource, amount] of Object.entries(given?.[side] ?? {})) {
      if (amount !== undefined) merged[side] = { ...merged[side], [resource]: String(amount) };
    }
  }
  return merged;
}

/** Each request that is above its limit, counting the defaults. `path` leads to `given`. */
export function resourceProblems(
  defaults: Requirements | undefined,
  given: Resources | undefined,
  path: KeyPath,
): Problem[] {
  const { requests = {}, limits = {} } = mergeResources(defaults, given);
  return Object.entries(requests).flatMap(([resource, request]) => {
    const limit = limits[resource];
    if (limit === undefined || parseQuantity(request) <= parseQuantity(limit)) return [];
    const isGiven = (side: keyof Resources): boolean => resource in (given?.[side] ?? {});
    const kind = (side: keyof Resources): string => (isGiven(side) ? '' : 'default ');
    return {
      path: [...path, isGiven('requests') ? 'requests' : 'limits', resource],
      message: `the ${kind('requests')}${resource} request of ${request} is above the ${kind('limits')}limit of ${limit}`,
      remedy: `set limits.${resource} to ${request} or more, or requests.${resource} to ${limit} or less`,
    };
  });
}
