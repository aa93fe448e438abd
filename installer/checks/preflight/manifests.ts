import { groupOf, nameOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { isFromManifests } from '../../../core/markers.js';
import { counted } from '../../../core/text.js';
import { ISTIO } from '../../../releases/third-parties/istio.js';
import { fail, notApplicable, pass } from '../../engine/check.js';
import { named } from '../../kube/resources.js';
import type { PreflightCheck, PreflightContext } from './context.js';

export const ownManifests: PreflightCheck = {
  id: 'manifests',
  about:
    'Each object of `manifests` has a kind and a namespace that the cluster has, or that the install brings.',
  async run(context) {
    const own = context.objects.filter(isFromManifests);
    if (own.length === 0) return notApplicable('the configuration has no manifests');
    const faults = await Promise.all(
      own.map(async (object) => {
        const fault = (await kindFault(context, object)) ?? (await namespaceFault(context, object));
        return fault ? [`${nameOf(object)}: ${fault}`] : [];
      }),
    );
    const evidence = faults.flat();
    if (evidence.length === 0)
      return pass(`the cluster can take the ${counted(own.length, 'object')} of manifests`);
    return fail(
      `${counted(evidence.length, 'object')} of manifests cannot be applied here`,
      'Correct apiVersion, kind or metadata.namespace; or add the CRD or the Namespace to manifests, or install it first.',
      { evidence },
    );
  },
};

async function kindFault(
  { snapshot, objects, istioOperator }: PreflightContext,
  object: Manifest,
): Promise<string | undefined> {
  const { apiVersion, kind, metadata } = object;
  if (istioOperator && groupOf(object).endsWith(`.${ISTIO.apiDomain}`)) return undefined;
  const crd = ofKind(objects, 'CustomResourceDefinition').find(
    ({ spec }) => spec.group === groupOf(object) && spec.names.kind === kind,
  );
  if (crd) {
    const isServed = crd.spec.versions.some(({ name, served }) => served && apiVersion.endsWith(`/${name}`));
    return isServed ? undefined : `its CRD does not serve ${apiVersion}`;
  }
  const served = (await snapshot.discover(apiVersion)).find((resource) => resource.kind === kind);
  if (!served) return `the cluster does not serve ${kind} in ${apiVersion}`;
  return served.namespaced && !metadata.namespace
    ? 'its kind needs a namespace, and it names none'
    : undefined;
}

async function namespaceFault(
  { snapshot, objects }: PreflightContext,
  { metadata: { namespace } }: Manifest,
): Promise<string | undefined> {
  if (!namespace || named(ofKind(objects, 'Namespace'), namespace)) return undefined;
  if (await snapshot.mayHave(namespace)) return undefined;
  return `the namespace ${namespace} does not exist`;
}
