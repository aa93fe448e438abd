import { ofKind } from '../../../core/manifest.js';
import { listed } from '../../../core/text.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { CONTOUR } from '../../../releases/third-parties/contour.js';
import { fail, notApplicable, pass, warn } from '../../engine/check.js';
import { liveIn } from '../../knative/discover.js';
import { bothOf, contourServices, slashName } from '../../knative/gateways.js';
import { named } from '../../kube/resources.js';
import type { AddOn } from '../common/add-on.js';
import type { PlannedCheck } from '../common/checks.js';
import { reference, type ConfigData, type KnativeFacts, type Reference } from '../common/references.js';

const existingContour: PlannedCheck = {
  id: 'contour',
  about: 'An `existing` Contour has its CRDs, and the Envoy Services that `config-contour` names.',
  async run({ snapshot, settings, objects }) {
    if (settings.contour?.install !== 'existing')
      return notApplicable('this install uses no existing Contour');
    if (!(await snapshot.serves(CONTOUR.apiGroup))) {
      return fail(
        "ingress.contour.install is existing, but Contour's CRDs (projectcontour.io) are missing",
        'Install Contour first, or set ingress.contour.install: manifest.',
      );
    }
    const wanted = bothOf(contourServices(ofKind(objects, 'ConfigMap')));
    const found = await Promise.all(
      wanted.map(async ({ namespace, name }) => named(await liveIn(snapshot, namespace, 'Service'), name)),
    );
    const missing = wanted.filter((_, index) => !found[index]).map(slashName);
    if (missing.length === 0) return pass(`Contour's Services ${listed(wanted.map(slashName))} are there`);
    return warn(
      `Contour has no Envoy Service ${listed(missing)}, so no Knative Service would get Ready`,
      "Name your Contour's classes and Services in config.contour.visibility, or set ingress.contour.install: manifest.",
    );
  },
};

function contourReferences(data: ConfigData, { provider }: KnativeFacts): Reference[] {
  if (provider !== 'contour') return [];
  const { configMap } = PROVIDERS.contour;
  const [namespace, name] = data(configMap)['default-tls-secret']?.trim().split('/') ?? [];
  return reference(`${configMap}, default-tls-secret`, 'Secret', name, namespace);
}

export const contour: AddOn = {
  checks: [existingContour],
  references: contourReferences,
  watchedKinds: { 'net-contour-controller': { 'projectcontour.io/v1': ['HTTPProxy'] } },
};
