import type { IConstruct } from 'constructs';
import { indexOn, isInTree } from '../base/tree-index.js';
import type { Knative } from './index.js';

const knativesBelow = (scope: IConstruct): Knative[] => indexOn(scope, 'knatives', () => []);

export function registerKnative(knative: Knative): void {
  for (const scope of knative.node.scopes) knativesBelow(scope).push(knative);
}

/** The `Knative` constructs in the smallest scope around `construct` that has any. */
export function nearestKnatives({ node: { scope } }: IConstruct): Knative[] {
  if (!scope) return [];
  const found = knativesBelow(scope).filter(isInTree);
  return found.length > 0 ? found : nearestKnatives(scope);
}
