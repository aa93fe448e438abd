import { keptList } from '../kept.js';
import { ControlPlane, type Saved, type Site } from './control-plane.js';
import { eventually } from './eventually.js';

/** A running etcd and API server that a test file is done with, and what they held at first. */
export interface Spare {
  /** The release and the API server's flags. */
  readonly key: string;
  readonly site: Site;
  readonly first: Saved;
}

export const spares = keptList<Spare>('control planes');

/** A spare of this Jest worker, emptied while no controller or stand-in runs. It has no nodes. */
export async function takeSpare(key: string): Promise<Spare | undefined> {
  const index = spares.findIndex((spare) => spare.key === key);
  const [spare] = index < 0 ? [] : spares.splice(index, 1);
  if (!spare) return undefined;
  const { contents, served } = spare.first;
  const controlPlane = new ControlPlane(spare.site);
  await controlPlane.etcd.restore(
    new Map([...contents].filter(([key]) => !key.startsWith('/registry/minions/'))),
    {
      withoutControllers: (work) => work(),
      hasSpread: () =>
        eventually('the old kinds are gone', async () => (await controlPlane.served()) === served),
      review: async () => undefined,
    },
  );
  await controlPlane.pause();
  return spare;
}
