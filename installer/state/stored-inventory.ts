import { CannotRun } from '../../core/errors.js';
import type { Snapshot } from '../kube/snapshot.js';
import { readInventory, type Inventory } from './inventory.js';

const INVENTORY_TIMEOUT_MS = 20_000;

/** Our record of the install, if there is one that can be read. Checks can do without it. */
export function storedInventory(snapshot: Snapshot): Promise<Inventory | undefined> {
  return snapshot.once('inventory', async () => {
    try {
      return await readInventory(snapshot.cluster.with({ timeoutMs: () => INVENTORY_TIMEOUT_MS }));
    } catch (error) {
      if (error instanceof CannotRun) return undefined;
      throw error;
    }
  });
}
