import pMap from 'p-map';
import { WithheldValues } from '../../../core/disclosure/redact.js';
import { keyOf, type Files, type Manifest } from '../../../core/manifest.js';
import { APPLICATION, NAME_LABEL, REVISION_LABEL } from '../../../core/markers.js';
import { toYaml } from '../../../core/yaml.js';
import { EVENTING, EVENTING_NAMESPACE } from '../../../releases/third-parties/eventing.js';
import { liveConfigMaps } from '../../addons/eventing/config-maps.js';
import type { CheckResult } from '../../checks/check.js';
import type { DoctorContext } from '../../checks/doctor/context.js';
import { ApiError } from '../../kube/api-error.js';
import { conditionOf, isReady, RESOURCES, type ReadKind } from '../../kube/resources.js';
import type { LogRequest } from '../../kube/snapshot.js';
import { servingWebhooks } from '../../knative/leftovers.js';
import { statusesOf } from '../../kube/pods.js';
import { listEventingObjects } from '../../addons/eventing/objects.js';
import { maskObject, maskData, maskFinding, maskLog } from './mask.js';

const LOG_LINES = 500;
const MOST_LOGS = 80;
const LOGS_AT_ONCE = 6;

const SYSTEM_KINDS = ['Service', 'EndpointSlice', 'NetworkPolicy', 'PodDisruptionBudget', 'Lease'] as const;
const USER_KINDS = ['Route.knative', 'Ingress.knative', 'DomainMapping.knative'] as const;

/** The contents of a bundle, by path. Nothing is kept until every literal of users' workloads is known. */
export class Collection {
  private readonly withheld = new WithheldValues();
  private readonly objects = new Map<string, unknown>();
  private readonly logs = new Map<string, string>();
  private readonly gaps = new Set<string>();
  private readonly eventingObjects: Manifest[] = [];

  constructor(private readonly context: DoctorContext) {}

  async files(checks: readonly CheckResult[], report: (checks: CheckResult[]) => string): Promise<Files> {
    const [known] = await Promise.all([
      Promise.all([this.addUserWorkloads(), this.addEventing()]),
      this.addCluster(),
      this.addSystem(),
    ]);
    if (known.every(Boolean)) await Promise.all([this.addEvents(), this.addLogs()]);
    else this.gaps.add("events and logs are left out: users' values could not be read, and so not be masked");

    const { withheld } = this;
    const findings = checks.map((check) => maskFinding(withheld, check));
    return Object.fromEntries([
      [
        'findings.json',
        `${JSON.stringify({ checks: findings, kubernetes: this.context.versions }, null, 2)}\n`,
      ],
      ['findings.txt', `${report(findings)}\n`],
      ...[...this.objects].map(([path, objects]) => [`${path}.yaml`, toYaml(maskData(withheld, objects))]),
      ...[...this.logs].map(([path, log]) => [path, `${maskLog(withheld, log)}\n`]),
      ...(this.gaps.size > 0
        ? [['not-collected.txt', `${maskLog(withheld, [...this.gaps].sort().join('\n'))}\n`]]
        : []),
    ]) as Files;
  }

  /** Notes what cannot be read, and goes on. */
  private async attempt<Value>(read: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.gaps.add(error.message);
      return undefined;
    }
  }

  private async add(path: string, read: () => Promise<readonly Manifest[]>): Promise<boolean> {
    const objects = await this.attempt(read);
    for (const object of objects ?? []) this.withheld.learn(object);
    if (objects?.length) this.objects.set(path, objects.map(maskObject));
    return objects !== undefined;
  }

  private async addUserWorkloads(): Promise<boolean> {
    const { snapshot } = this.context;
    const path = (kind: ReadKind): string => `users/${RESOURCES[kind].plural}`;
    // Only Revisions that are not Ready are kept, but the values of all are noted for masking.
    const troubled = (kind: 'Revision.knative' | 'Configuration.knative'): Promise<boolean> =>
      this.add(path(kind), async () => {
        const kept = await snapshot.scan(kind, {}, (object) => {
          this.withheld.learn(object);
          return conditionOf(object, 'Ready')?.status === 'True' ? [] : [object];
        });
        return kept.flat();
      });
    const [known] = await Promise.all([
      Promise.all([
        this.add(path('Service.knative'), () => this.context.userServices()),
        troubled('Configuration.knative'),
        troubled('Revision.knative'),
        this.add(path('Pod'), async () => {
          const pods = await snapshot.list('Pod', { labelSelector: REVISION_LABEL });
          for (const pod of pods) this.withheld.learn(pod);
          return pods.filter((pod) => !isReady(pod));
        }),
      ]),
      ...USER_KINDS.map((kind) => this.add(path(kind), () => snapshot.list(kind))),
    ]);
    return known.every(Boolean);
  }

  /** False when the bundle would hold Eventing's logs, and the values that they may repeat are not known. */
  private async addEventing(): Promise<boolean> {
    const { snapshot, settings } = this.context;
    const isOurs = settings?.eventing !== undefined;
    if (!isOurs && !(await this.attempt(() => snapshot.serves(EVENTING.apiGroup)))) return true;
    const [isKnown] = await Promise.all([
      this.add('users/eventing', async () => {
        const objects = await listEventingObjects(snapshot.cluster);
        for (const object of objects) this.eventingObjects.push(object);
        return objects;
      }),
      this.add('system/eventing-configmaps', () => liveConfigMaps(snapshot)),
    ]);
    // Someone else's Eventing is among the system's pods too, where no settings say otherwise.
    const namespaces = await this.attempt(() => this.context.namespaces());
    return isKnown || !(isOurs || namespaces?.includes(EVENTING_NAMESPACE));
  }

  private async addCluster(): Promise<void> {
    const { snapshot } = this.context;
    await Promise.all([
      this.add('cluster/nodes', async () =>
        (await snapshot.list('Node')).map((node) => ({
          ...node,
          status: { ...node.status, images: undefined },
        })),
      ),
      this.add('cluster/namespaces', () => snapshot.list('Namespace')),
      this.add('cluster/webhooks', async () =>
        (await servingWebhooks(snapshot)).map(({ configuration }) => configuration),
      ),
      this.add('cluster/peerauthentications', () => snapshot.list('PeerAuthentication.istio')),
    ]);
  }

  private async addSystem(): Promise<void> {
    const { context } = this;
    await Promise.all([
      this.add('system/workloads', () => context.workloads()),
      this.add('system/pods', async () => (await context.systemPods()).map(({ pod }) => pod)),
      // Someone's own ConfigMap may be in the same namespace.
      this.add('system/configmaps', async () =>
        (await context.system('ConfigMap')).filter(
          ({ metadata }) => metadata.labels?.[NAME_LABEL] === APPLICATION,
        ),
      ),
      ...SYSTEM_KINDS.map((kind) => this.add(`system/${RESOURCES[kind].plural}`, () => context.system(kind))),
    ]);
  }

  /** Those of what the bundle holds. Others' events may repeat values that we have not seen. */
  private async addEvents(): Promise<void> {
    const { context } = this;
    const owners = [
      ...((await this.attempt(() => context.workloads())) ?? []),
      ...(await context.userServices()),
      ...this.eventingObjects,
    ];
    const prefixes = new Set(owners.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`));
    const isKnown = ({ namespace, name = '' }: { namespace?: string; name?: string }): boolean =>
      name
        .split('-')
        .some((_, index, words) => prefixes.has(`${namespace}/${words.slice(0, index + 1).join('-')}`));
    await this.add('events', async () => {
      const system = await context.system('Event');
      const warnings = await this.attempt(() =>
        context.snapshot.list('Event', { fieldSelector: 'type=Warning' }),
      );
      const all = new Map([...system, ...(warnings ?? [])].map((event) => [keyOf(event), event]));
      return [...all.values()].filter(({ involvedObject }) => isKnown(involvedObject));
    });
  }

  /** Of system pods only: a user's container may print anything. Pods that are not Ready come first. */
  private async addLogs(): Promise<void> {
    const pods = ((await this.attempt(() => this.context.systemPods())) ?? []).map(({ pod }) => pod);
    const requests = pods
      .sort((a, b) => Number(isReady(a)) - Number(isReady(b)))
      .flatMap((pod): LogRequest[] =>
        statusesOf(pod).flatMap(({ name: container, restartCount }) =>
          (restartCount > 0 ? [false, true] : [false]).map((previous) => ({
            pod,
            container,
            previous,
            lines: LOG_LINES,
          })),
        ),
      );
    if (requests.length > MOST_LOGS) this.gaps.add(`${requests.length - MOST_LOGS} more logs`);
    const read = async (request: LogRequest): Promise<void> => {
      const { pod, container, previous } = request;
      const log = await this.attempt(() => this.context.snapshot.log(request));
      const path = `logs/${pod.metadata.namespace}/${pod.metadata.name}/${container}${previous ? '.previous' : ''}.log`;
      if (log) this.logs.set(path, log);
    };
    await pMap(requests.slice(0, MOST_LOGS), read, { concurrency: LOGS_AT_ONCE });
  }
}
