import { keyOf, type ObjectRef } from '../../../core/manifest.js';
import { counted, listed, qualified } from '../../../core/text.js';
import { failureOf, ignoring } from '../../kube/api-error.js';
import type { Cluster } from '../../kube/cluster.js';
import { conditionOf, type CustomObject } from '../../kube/resources.js';
import { ifReadable } from '../../kube/snapshot.js';
import { bothOf, slashName } from '../../knative/gateways.js';
import { fail, pass, skip, warn } from '../check.js';
import type { DoctorCheck } from './context.js';
import { referencesOf } from './references.js';

export const references: DoctorCheck = {
  id: 'references',
  about:
    "What Knative's ConfigMaps and Deployments name is there: issuers, Secrets, ConfigMaps, Istio's Gateways, Services and classes.",
  async run(context) {
    const { snapshot, knative } = context;
    const [configMaps, accounts = [], gateways] = await Promise.all([
      snapshot.within(knative.namespace, 'ConfigMap'),
      ifReadable(snapshot.within(knative.namespace, 'ServiceAccount')),
      context.gateways(),
    ]);
    // gateway-endpoints judges these.
    const judged = bothOf(gateways).map(slashName);
    const all = referencesOf({ knative, configMaps, accounts }).filter(
      ({ to }) => to.kind !== 'Service' || !judged.includes(qualified(to)),
    );
    const results = await Promise.all(
      all.map(async ({ from, to }) => {
        const read = snapshot.once(`fault of ${keyOf(to)}`, () => faultOf(snapshot.cluster, to));
        const error = await failureOf(read);
        const target = `${to.kind} ${to.metadata.namespace ? qualified(to) : to.metadata.name}`;
        return { from, to, target, error, fault: error ? undefined : await read };
      }),
    );
    const broken = results.filter(({ fault }) => fault);
    if (broken.length === 0) {
      const error = results.find((result) => result.error)?.error;
      return error ? skip(error.message) : pass(`none of ${counted(all.length, 'reference')} is broken`);
    }
    // Without its Gateway, no request reaches a Service.
    return (broken.some(({ to }) => to.kind === 'Gateway') ? fail : warn)(
      `Knative's configuration names what is missing or not Ready: ${listed(broken.map(({ target }) => target))}`,
      'Create or mend each, or correct the name where it is set. `cdk8s-knative apply` restores what it installed.',
      { evidence: broken.map(({ from, target, fault }) => `${from}: ${target} ${fault}`) },
    );
  },
};

async function faultOf(cluster: Cluster, ref: ObjectRef): Promise<string | undefined> {
  if (ref.kind === 'Secret') return (await hasSecret(cluster, ref)) ? undefined : 'does not exist';
  const object = await cluster.get<CustomObject>(ref);
  if (!object) return 'does not exist';
  const ready = conditionOf(object, 'Ready');
  return ready?.status === 'False' ? `is not Ready: ${ready.message ?? ready.reason}` : undefined;
}

/** As a table with no object, so that neither its data nor an annotation that copies it is sent. */
async function hasSecret(cluster: Cluster, ref: ObjectRef): Promise<boolean> {
  const table = cluster.request<object>({
    action: `read the name of the Secret ${qualified(ref)}`,
    method: 'GET',
    path: (await cluster.locate(ref)).path,
    query: { includeObject: 'None' },
    accept: 'application/json;as=Table;g=meta.k8s.io;v=v1',
  });
  return (await ignoring(['NotFound'], table)) !== undefined;
}
