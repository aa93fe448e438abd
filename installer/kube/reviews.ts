import type { ResourceAttributes } from 'kubernetes-types/authorization/v1.js';
import type { RunResult } from '../../io/program.js';
import { Unreadable, type Snapshot } from './snapshot.js';

const AUTHORIZATION = 'authorization.k8s.io/v1';

// A review holds for one namespace. In one that has no bindings, it shows the cluster-wide rules alone.
const UNBOUND_NAMESPACE = 'cdk8s-knative-rights-review';

interface ResourceRule {
  readonly verbs: string[];
  readonly apiGroups?: string[];
  readonly resources?: string[];
  readonly resourceNames?: string[];
}

/** Those of `wanted` that the current user may not do. Reviews store nothing. */
export async function deniedAmong(
  snapshot: Snapshot,
  wanted: readonly ResourceAttributes[],
): Promise<ResourceAttributes[]> {
  const rules = await clusterWideRules(snapshot);
  const doubtful = wanted.filter((action) => !rules.some((rule) => allows(rule, action)));
  if (doubtful.length === 0) return [];

  // The rules leave out RoleBindings and a cloud's own authorizer, so the rest is asked one by one.
  const items = doubtful.map((resourceAttributes) => ({
    apiVersion: AUTHORIZATION,
    kind: 'SelfSubjectAccessReview',
    spec: { resourceAttributes },
  }));
  const result = await snapshot.attempt(
    ['create', '--filename=-', '--validate=false', '--output=jsonpath={.status.allowed}{"\\n"}'],
    { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) },
  );
  if (!result.ok) throw new Unreadable('your rights', result);
  const answers = result.stdout.split('\n');
  return doubtful.filter((_, index) => answers[index] !== 'true');
}

/** Sends an object through admission, and stores nothing. */
export function dryRunCreate(snapshot: Snapshot, path: string, object: object): Promise<RunResult> {
  return post(snapshot, `${path}?dryRun=All`, object);
}

function post(snapshot: Snapshot, path: string, object: object): Promise<RunResult> {
  return snapshot.attempt(['create', '--raw', path, '--filename=-'], { input: JSON.stringify(object) });
}

/** The current user's rules that hold in every namespace; none when the cluster does not tell. */
export function clusterWideRules(snapshot: Snapshot): Promise<ResourceRule[]> {
  return snapshot.once('rules', async () => {
    const { ok, stdout } = await post(snapshot, `/apis/${AUTHORIZATION}/selfsubjectrulesreviews`, {
      apiVersion: AUTHORIZATION,
      kind: 'SelfSubjectRulesReview',
      spec: { namespace: UNBOUND_NAMESPACE },
    });
    if (!ok) return [];
    return (JSON.parse(stdout) as { status: { resourceRules?: ResourceRule[] } }).status.resourceRules ?? [];
  });
}

function allows(rule: ResourceRule, { verb = '', group = '', resource = '' }: ResourceAttributes): boolean {
  const has = (list: string[] | undefined, item: string): boolean =>
    list?.some((entry) => entry === '*' || entry === item) ?? false;
  return (
    !rule.resourceNames?.length &&
    has(rule.verbs, verb) &&
    has(rule.apiGroups, group) &&
    has(rule.resources, resource)
  );
}
