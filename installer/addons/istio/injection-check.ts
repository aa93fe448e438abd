import { ofKind, type Manifest } from '../../../core/manifest.js';
import { selects } from '../../../core/selectors.js';
import { listed } from '../../../core/text.js';
import { INJECTION_LABEL, REVISION_LABEL, TAG_LABEL } from '../../../releases/third-parties/istio.js';
import { fail, notApplicable, pass, warn } from '../../engine/check.js';
import { storedInventory } from '../../knative/inventory.js';
import { named } from '../../kube/resources.js';
import { labelsAfterApply, type PlannedCheck, type PlannedInstall } from '../common/checks.js';
import { sidecarNamespaces } from './sidecar.js';

export const istioInjection: PlannedCheck = {
  id: 'istio-injection',
  about:
    'An `existing` Istio has an injector, of the configured revision, for each namespace that is to get sidecars.',
  async run(context) {
    const { istio } = context.settings;
    const names = sidecarNamespaces(context.settings);
    if (istio?.install !== 'existing' || names.length === 0)
      return notApplicable('no existing Istio is to inject sidecars');
    const injectors = (await context.snapshot.list('MutatingWebhookConfiguration')).filter(({ webhooks }) =>
      webhooks?.some(({ name }) => name.endsWith('sidecar-injector.istio.io')),
    );
    const labels = await Promise.all(names.map((name) => injectionLabels(context, name)));

    const overruled = names.filter((_, index) => istio.revision && labels[index]?.[INJECTION_LABEL]);
    if (overruled.length > 0) {
      return fail(
        `the label ${INJECTION_LABEL} on ${listed(overruled)} outranks the revision ${istio.revision}`,
        `Remove it: kubectl label namespace ${overruled.join(' ')} ${INJECTION_LABEL}-`,
      );
    }
    const webhooks = injectors.flatMap((injector) => injector.webhooks ?? []);
    const bare = names.filter(
      (_, index) =>
        !webhooks.some(
          (one) => selects(one.namespaceSelector, labels[index]) && selects(one.objectSelector, {}),
        ),
    );
    if (bare.length === 0) return pass(`Istio injects sidecars in ${listed(names)}`);
    const label = istio.revision ? `${REVISION_LABEL}=${istio.revision}` : `${INJECTION_LABEL}=enabled`;
    const revisions = [...new Set(injectors.flatMap(revisionOf))];
    return (injectors.length > 0 || istio.revision ? fail : warn)(
      `no injector of Istio takes the label ${label}, so pods in ${listed(bare)} would get no sidecar`,
      revisions.length > 0
        ? `Set ingress.istio.revision to one that the cluster has: ${revisions.join(', ')}.`
        : "Install Istio's sidecar injector, or turn the injection off.",
    );
  },
};

function revisionOf({ metadata: { labels } }: Manifest): string[] {
  const revision = labels?.[TAG_LABEL] ?? labels?.[REVISION_LABEL];
  return revision ? [revision] : [];
}

/** A namespace's labels after apply, which takes back the `istio-injection` that an earlier one set. */
async function injectionLabels(context: PlannedInstall, name: string): Promise<Record<string, string>> {
  const labels: Record<string, string> = {
    'kubernetes.io/metadata.name': name,
    ...(await labelsAfterApply(context, name)),
  };
  if (named(ofKind(context.objects, 'Namespace'), name)?.metadata.labels?.[INJECTION_LABEL]) return labels;
  const inventory = await storedInventory(context.snapshot);
  const entry = inventory?.objects.find(
    ({ kind, metadata }) => kind === 'Namespace' && metadata.name === name,
  );
  const field = entry?.fields?.find(({ path }) => path.at(-1) === INJECTION_LABEL);
  const before = inventory?.plan.istio;
  const wasOurs = entry?.fields
    ? field && field.previous === undefined
    : entry && before?.sidecarInjection && !before.revision;
  if (wasOurs) delete labels[INJECTION_LABEL];
  return labels;
}
