import { liveKeyComplaints } from '../../../core/config-keys/index.js';
import { withOwnKeys } from '../../../core/config-keys/own-keys.js';
import { keyOf } from '../../../core/manifest.js';
import type { NamespacedName } from '../../../core/settings.js';
import { counted, listed } from '../../../core/text.js';
import { CONFIG_MAPS, SERVING_KEYS, shortName } from '../../../releases/config-keys/index.js';
import { isKnown, isKnownMinor } from '../../../releases/index.js';
import { PROVIDERS } from '../../../releases/providers/index.js';
import { watchedConfigMaps } from '../../../releases/serving.js';
import { EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { releaseIn } from '../../addons/common/checks.js';
import { detailsOf, findInLogs } from '../../addons/common/log-lines.js';
import { eventingKeyProblems } from '../../addons/eventing/config-maps.js';
import { ADD_ONS } from '../../addons/index.js';
import { fail, pass, warn } from '../../engine/check.js';
import { storedInventory } from '../../knative/inventory.js';
import { filterAsync, groupBy } from '../../kube/lists.js';
import { named, refTo } from '../../kube/resources.js';
import { DoctorContext, type DoctorCheck } from './context.js';

export const configMaps: DoctorCheck = {
  id: 'config-maps',
  about: "The ConfigMaps exist without which Knative's pods cannot start.",
  async run(context) {
    const { namespace, provider } = context.knative;
    const release = releaseIn(context);
    const wanted = [
      ...watchedConfigMaps(release).filter((name) => name !== 'config-certmanager'),
      ...(provider ? [PROVIDERS[provider].configMap] : []),
    ];
    const expected = [
      ...wanted.map((name) => ({ namespace, name })),
      ...(await Promise.all(ADD_ONS.flatMap((addOn) => addOn.configMaps?.(context) ?? []))).flat(),
    ];
    const absent = await filterAsync(
      expected,
      async (one) => !named(await context.snapshot.within(one.namespace, 'ConfigMap'), one.name),
    );
    const lost = isKnownMinor('serving', release) ? absent : await stillNeeded(context, absent);
    if (lost.length === 0) return pass(`all ${expected.length - absent.length} are there`);
    const missing = lost.map(({ name }) => name);
    const { seen } = await findInLogs(context, new RegExp(`configmaps? "(${missing.join('|')})" not found`));
    const lacks = [...groupBy(lost, (one) => one.namespace)].map(
      ([home, all]) => `${home} lacks the ConfigMap ${listed(all.map(({ name }) => name))}`,
    );
    return fail(
      `${lacks.join(', and ')}, so the pods that read it exit when they next start`,
      'Run `cdk8s-knative apply`, or create it again from the files of your release.',
      detailsOf(seen),
    );
  },
};

/** A minor that we do not know may have dropped a ConfigMap, so it counts only if we applied it or a pod asks for it. */
async function stillNeeded(context: DoctorContext, absent: NamespacedName[]): Promise<NamespacedName[]> {
  if (absent.length === 0) return absent;
  const recorded = new Set((await storedInventory(context.snapshot))?.objects.map(keyOf));
  const { seen } = await findInLogs(context, /configmaps? "[^"]+" not found/);
  return absent.filter(
    (one) =>
      recorded.has(keyOf(refTo('ConfigMap', one))) || seen.some(({ text }) => text.includes(`"${one.name}"`)),
  );
}

export const configKeys: DoctorCheck = {
  id: 'config-keys',
  about: "The installed release reads every key of Knative's ConfigMaps, and each value is allowed.",
  async run(context) {
    const { namespace, provider, ingressVersion } = context.knative;
    const release = releaseIn(context);
    const live = (await context.snapshot.within(namespace, 'ConfigMap')).filter(
      ({ metadata: { name } }) => name !== shortName(name) && CONFIG_MAPS.has(shortName(name)),
    );
    // As for Eventing, only the values of known keys can be judged in a release that we do not know.
    const isModelled = isKnown('serving', release);
    const catalog = isModelled ? SERVING_KEYS : withOwnKeys(SERVING_KEYS, live, release);
    const found = live.flatMap(({ metadata: { name }, data = {} }) => {
      const isProviders = provider && PROVIDERS[provider].configMap === name;
      return liveKeyComplaints(
        name,
        data,
        (isProviders ? ingressVersion : undefined) ?? release,
        catalog,
      ).map(({ key, message, remedy }) => ({ key, line: `${name}, ${key}: ${message}; ${remedy}` }));
    });
    found.push(...(await eventingKeyProblems(context)));
    if (found.length === 0)
      return pass(
        isModelled
          ? `Knative ${release} reads every key`
          : `the keys of Knative ${release} are not known, and those of earlier releases have allowed values`,
      );
    return warn(
      `Knative ${release} ignores or refuses ${counted(found.length, 'key')} of its ConfigMaps: ${listed(found.map(({ key }) => key))}`,
      `Correct or remove each where it was set: in your configuration, or with kubectl edit configmap -n ${found.every(({ line }) => line.startsWith(EVENTING_NAMESPACE)) ? EVENTING_NAMESPACE : namespace}`,
      { evidence: found.map(({ line }) => line) },
    );
  },
};
