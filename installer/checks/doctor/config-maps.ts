import { liveKeyComplaints } from '../../../core/config-keys/index.js';
import { counted, listed } from '../../../core/text.js';
import { CONFIG_MAPS, shortName } from '../../../releases/config-keys/index.js';
import { minorsOf } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { watchedConfigMaps } from '../../../releases/serving.js';
import { minorOf } from '../../../releases/version.js';
import { named } from '../../kube/resources.js';
import { fail, pass, skip, warn } from '../check.js';
import { certManagerKey, hasBuiltInCertManager } from '../shared/release.js';
import type { DoctorCheck } from './context.js';
import { detailsOf, findInLogs } from './log-lines.js';
import { releaseIn } from './release.js';

export const configMaps: DoctorCheck = {
  id: 'config-maps',
  about: "The ConfigMaps exist without which Knative's pods cannot start.",
  async run(context) {
    const { namespace, provider } = context.knative;
    const release = releaseIn(context);
    const usesCertManager =
      hasBuiltInCertManager(release) && certManagerKey(await context.configData('config-network'), release);
    const wanted = [
      ...watchedConfigMaps(release).filter((name) => name !== 'config-certmanager'),
      ...(usesCertManager ? ['config-certmanager'] : []),
      ...(provider ? [PROVIDERS[provider].configMap] : []),
    ];
    const live = await context.snapshot.within(namespace, 'ConfigMap');
    const missing = wanted.filter((name) => !named(live, name));
    if (missing.length === 0) return pass(`all ${wanted.length} are there`);
    const { seen } = await findInLogs(context, new RegExp(`configmaps? "(${missing.join('|')})" not found`));
    return fail(
      `${namespace} lacks the ConfigMap ${listed(missing)}, so the pods that read it exit when they next start`,
      'Run `cdk8s-knative apply`, or create it again from the files of your release.',
      detailsOf(seen),
    );
  },
};

export const configKeys: DoctorCheck = {
  id: 'config-keys',
  about: "The installed release reads every key of Knative's ConfigMaps, and each value is allowed.",
  async run(context) {
    const { namespace, provider, ingressVersion } = context.knative;
    const release = releaseIn(context);
    if (!minorsOf('serving').includes(minorOf(release)))
      return skip(`the keys of Knative ${release} are not known`);
    const found = (await context.snapshot.within(namespace, 'ConfigMap')).flatMap(
      ({ metadata: { name }, data = {} }) => {
        if (name === shortName(name) || !CONFIG_MAPS.has(shortName(name))) return [];
        const isProviders = provider && PROVIDERS[provider].configMap === name;
        return liveKeyComplaints(name, data, (isProviders ? ingressVersion : undefined) ?? release).map(
          ({ key, message, remedy }) => ({ key, line: `${name}, ${key}: ${message}; ${remedy}` }),
        );
      },
    );
    if (found.length === 0) return pass(`Knative ${release} reads every key`);
    return warn(
      `Knative ${release} ignores or refuses ${counted(found.length, 'key')} of its ConfigMaps: ${listed(found.map(({ key }) => key))}`,
      `Correct or remove each where it was set: in your configuration, or with kubectl edit configmap -n ${namespace}`,
      { evidence: found.map(({ line }) => line) },
    );
  },
};
