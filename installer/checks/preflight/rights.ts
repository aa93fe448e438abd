import { isShared } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { fail, pass, warn } from '../../engine/check.js';
import { filterAsync } from '../../kube/lists.js';
import { rightsToApply } from '../rights/install.js';
import { missingRights, remedyForRights } from '../rights/missing.js';
import { describeRights, rightsByName } from '../../kube/rights.js';
import type { PreflightCheck } from './context.js';

export const rights: PreflightCheck = {
  id: 'rights',
  about:
    'You may write every object of this install, the lock and the inventory, and grant the roles that it brings.',
  async run(context) {
    const { snapshot, objects, postInstall } = context;
    // A user's namespace is created only where it is missing.
    const absent = await filterAsync(
      objects.filter(isShared),
      async ({ metadata }) => !(await snapshot.mayHave(metadata.name)),
    );
    const { needed, others } = await missingRights(
      snapshot.cluster,
      [...rightsToApply(context), ...rightsByName(['create'], absent)],
      [...objects, ...postInstall],
    );
    if (needed.length > 0) {
      return fail(
        `you lack rights that this install needs, on ${listed(needed.map(({ resource }) => resource))}`,
        remedyForRights('apply'),
        {
          evidence: [
            ...describeRights(needed),
            ...describeRights(others).map((line) => `${line}, which some runs need`),
          ],
        },
      );
    }
    if (others.length === 0) return pass('you have every right that this install needs');
    return warn(
      'you may write every object, but pruning, proving images or a check may be forbidden',
      remedyForRights('apply'),
      {
        evidence: describeRights(others),
      },
    );
  },
};
