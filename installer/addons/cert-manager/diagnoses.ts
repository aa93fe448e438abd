import type { NamespacedName } from '../../../core/settings.js';
import { CERT_MANAGER } from '../../../releases/third-parties/cert-manager.js';
import { fail, pass, skip } from '../../engine/check.js';
import { named } from '../../kube/resources.js';
import { releaseIn, type LiveCheck, type LiveInstall } from '../common/checks.js';
import { API_FAILURE, detailsOf, findInLogs } from '../common/log-lines.js';
import { certManagerKey, hasBuiltInCertManager } from './switches.js';

export const liveCertManager: LiveCheck = {
  id: 'cert-manager',
  about: "With TLS turned on, cert-manager's CRDs are there, and so is the add-on that the release needs.",
  async run(context) {
    const network = await context.configData('config-network');
    const logged = await findInLogs(context, /Please install cert-manager/);
    const seen = logged.seen.filter(({ text }) => !API_FAILURE.test(text));
    const key = certManagerKey(network, releaseIn(context));
    if (seen.length === 0 && !key) {
      return skip('TLS through cert-manager is not turned on');
    }
    if (seen.length > 0 || !(await context.snapshot.serves(CERT_MANAGER.apiGroup))) {
      return fail(
        "TLS is turned on in config-network, but cert-manager's CRDs are missing",
        'Install cert-manager, or set tls.certManager.install: manifest. Then restart the controller and the activator.',
        detailsOf(seen),
      );
    }
    const isNeeded = !hasBuiltInCertManager(releaseIn(context));
    return isNeeded && !named(context.knative.deployments, 'net-certmanager-controller')
      ? fail(
          'TLS is turned on, but before 1.15 it needs net-certmanager, which is not installed',
          'Set tls.provider: cert-manager and apply, or install net-certmanager of the same minor.',
        )
      : pass("cert-manager's CRDs are there");
  },
};

/** Knative's controller reads `config-certmanager` only where it calls cert-manager. */
export async function certManagerConfigMaps(context: LiveInstall): Promise<NamespacedName[]> {
  const release = releaseIn(context);
  const isRead =
    hasBuiltInCertManager(release) && certManagerKey(await context.configData('config-network'), release);
  return isRead ? [{ namespace: context.knative.namespace, name: 'config-certmanager' }] : [];
}
