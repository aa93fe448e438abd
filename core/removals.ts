import { nameOf } from './manifest.js';

/** A line for each object that a run deletes or disowns, so that none goes unnamed. */
export function describeRemovals({ changes }: { readonly changes: readonly NamedChange[] }): string[] {
  return changes.flatMap(({ action, kind, namespace, name, reason }) => {
    const verb = VERBS[action];
    const object = nameOf({ apiVersion: '', kind, metadata: { name, namespace } });
    return verb ? `${verb} ${object}${reason ? `: ${reason}` : ''}.` : [];
  });
}

interface NamedChange {
  readonly action: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly reason?: string;
}

const VERBS: Readonly<Record<string, string>> = { prune: 'Deletes', replace: 'Replaces', release: 'Disowns' };
