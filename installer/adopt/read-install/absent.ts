import { isKind, keyOf, nameOf, ofKind, podTemplateOf, type Manifest } from '../../../core/manifest.js';
import { componentOf } from '../../../core/markers.js';
import { listed } from '../../../core/text.js';
import { refTo } from '../../kube/resources.js';
import type { Draft } from './draft.js';
import { targetOf } from './patches.js';

/** An object that the install left out stays out, unless Knative or its next upgrade needs it. */
export async function describeAbsent(draft: Draft): Promise<void> {
  const present = new Set(draft.pairs.map(({ modelled }) => componentOf(modelled)));
  const forUpgrade = rightsOf(draft.postInstall, draft.objects);
  // A finished Job may vanish, and a component with no object at all is one that apply adds.
  const mayStayOut = (object: Manifest): boolean =>
    present.has(componentOf(object)) &&
    !forUpgrade.has(keyOf(object)) &&
    !isKind(object, 'Job') &&
    !isKind(object, 'Namespace');
  const omitted = draft.dispensable(draft.absent.filter(mayStayOut));
  if (omitted.length > 0) {
    const deletions = omitted.map((object) => ({ target: targetOf(object), delete: true }));
    const [problem] = await draft.addWhole({ patches: [...(draft.config.patches ?? []), ...deletions] });
    const names = listed(omitted.map(nameOf));
    draft.notes.push(
      problem
        ? `${names} cannot be left out: ${problem.message}`
        : `the install lacks ${names}; a patch leaves each out, so take it away to have that object`,
    );
  }
  if (draft.absent.length > 0)
    draft.notes.push(`apply will create what is missing: ${listed(draft.absent.map(nameOf))}`);
}

/** The keys of the accounts that the Jobs run as, and of their bindings and roles. A first install may lack those. */
function rightsOf(jobs: readonly Manifest[], objects: readonly Manifest[]): Set<string> {
  const accountKey = (name = 'default', namespace?: string): string =>
    keyOf(refTo('ServiceAccount', { name, namespace }));
  const accountsOf = (owners: readonly Manifest[]): string[] =>
    owners.flatMap((owner) => {
      const pod = podTemplateOf(owner)?.spec;
      return pod ? accountKey(pod.serviceAccountName, owner.metadata.namespace) : [];
    });
  // The rights of a running workload's account are the install's own choice.
  const shared = accountsOf(objects.filter((object) => !isKind(object, 'Job')));
  const accounts = accountsOf(jobs).filter((account) => !shared.includes(account));
  const bindings = ofKind(objects, 'ClusterRoleBinding').filter(({ subjects }) =>
    subjects?.some(({ name, namespace }) => accounts.includes(accountKey(name, namespace))),
  );
  const roles = bindings.map(({ roleRef: { name } }) => refTo('ClusterRole', { name }));
  return new Set([...accounts, ...[...bindings, ...roles].map(keyOf)]);
}
