import type { Api } from '../../../support/cluster/api.js';

interface Flags {
  readonly force?: boolean;
  readonly dryRun?: boolean;
}

/** Applies objects in turn, on the server and under strict validation. Like an engine, it needs no kubectl. */
export async function applyAs(
  api: Api,
  manager: string,
  objects: readonly any[],
  { force, dryRun }: Flags = {},
) {
  const query = new URLSearchParams({
    fieldManager: manager,
    fieldValidation: 'Strict',
    ...(force && { force: 'true' }),
    ...(dryRun && { dryRun: 'All' }),
  });
  for (const object of objects)
    await api.request(
      'PATCH',
      `${await api['pathFor'](object)}?${query}`,
      object,
      'application/apply-patch+yaml',
    );
}

export const readBack = (api: Api, objects: readonly any[]) =>
  Promise.all(objects.map(async (object) => api.request('GET', await api['pathFor'](object))));
