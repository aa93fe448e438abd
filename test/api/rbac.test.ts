import { expect, test } from '@jest/globals';
import { App, Chart } from 'cdk8s';
import fc from 'fast-check';
import { rbac, type RbacOptions } from '../../api/index.js';
import { KnativeApp } from '../../constructs/index.js';
import { allows } from '../../installer/kube/reviews.js';
import { rolesFor } from '../../installer/operations/rbac.js';
import { folderWith } from '../support/files.js';
import { configFile, KOURIER } from '../support/installs.js';
import { EVENTING_STAND_IN } from '../support/third-party.js';

const config = configFile({ ...KOURIER, eventing: EVENTING_STAND_IN });
const rulesOf = async (options: RbacOptions) =>
  (await rbac(options)).items.flatMap(({ rules = [] }: any) => rules);

function folderIn(namespace?: string) {
  const app = new App({ outdir: folderWith() });
  new KnativeApp(new Chart(app, 'apps', { namespace }), 'shop', {
    metadata: { name: 'shop' },
    image: 'example.com/shop:1',
    domains: namespace ? ['shop.example.com'] : [],
  });
  app.synth();
  return app.outdir;
}

test('the roles grant each right that they were made for, and no other', () => {
  const right = fc.record({
    verb: fc.constantFrom('get', 'patch'),
    group: fc.constantFrom('', 'apps'),
    resource: fc.constantFrom('a', 'b'),
    namespace: fc.constantFrom(undefined, 'x', 'y'),
    name: fc.constantFrom(undefined, 'm', 'n'),
  });
  fc.assert(
    fc.property(
      fc.array(right, { maxLength: 20 }),
      fc.array(right, { minLength: 30, maxLength: 30 }),
      (rights, asked) => {
        const roles: any[] = rolesFor(rights, { name: 'job', subjects: [] });
        for (const one of [...rights, ...asked]) {
          const isGranted = roles
            .filter(({ metadata }) => [undefined, one.namespace].includes(metadata.namespace))
            .some(({ rules }) => rules.some((rule: any) => allows(rule, one)));
          const isWanted = rights.some(
            ({ verb, group, resource, namespace = one.namespace, name = one.name }) =>
              JSON.stringify([verb, group, resource, namespace, name]) ===
              JSON.stringify([one.verb, one.group, one.resource, one.namespace, one.name]),
          );
          expect(isGranted).toBe(isWanted);
        }
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test.each(['diff', 'doctor', 'apply'] as const)(
  'the roles for %s have no wildcard, and name each Secret',
  async (job) => {
    const rules = await rulesOf({ for: job, config });
    expect(JSON.stringify(rules)).not.toContain('*');
    const ofSecrets = rules.filter(({ resources }) => resources.includes('secrets'));
    expect(ofSecrets.length > 0).toBe(job === 'apply');
    expect(ofSecrets.filter(({ resourceNames }) => !resourceNames)).toEqual([]);
  },
);

test('the roles for diff only read, and those for doctor write only the probe', async () => {
  const writing = async (job: 'diff' | 'doctor') =>
    (await rulesOf({ for: job, config })).filter(({ verbs }) =>
      verbs.some((verb: string) => !/get|list/.test(verb)),
    );
  expect(await writing('diff')).toEqual([]);
  expect(new Set((await writing('doctor')).map(({ resourceNames }) => String(resourceNames)))).toEqual(
    new Set(['cdk8s-knative-probe']),
  );
});

test("the roles for apps reach beyond the team's namespace only for its domain's claim", async () => {
  const { items } = await rbac({
    for: 'apps',
    dist: folderIn('team'),
    owner: 'a',
    name: 'shop',
    serviceAccount: 'ci:deploy',
  });
  const subjects = [{ kind: 'ServiceAccount', namespace: 'ci', name: 'deploy' }];
  expect(items).toMatchObject([
    {
      kind: 'ClusterRole',
      rules: [{ resources: ['clusterdomainclaims'], resourceNames: ['shop.example.com'] }],
    },
    { kind: 'ClusterRoleBinding', subjects },
    { kind: 'Role', metadata: { name: 'shop', namespace: 'team' } },
    { kind: 'RoleBinding', roleRef: { kind: 'Role', name: 'shop' }, subjects },
  ]);
});

test.each<[string, () => object]>([
  ['there is no job "smoke"', () => ({ for: 'smoke', config })],
  ['Name such a folder', () => ({ for: 'apps', config })],
  ['names no ServiceAccount', () => ({ for: 'diff', config, serviceAccount: 'nightly' })],
  ['none is named by Service shop', () => ({ for: 'apps', dist: folderIn(), owner: 'a' })],
])('it refuses: %s', async (text, options) => {
  const { message, remedy }: any = await rbac(options() as RbacOptions).catch((error) => error);
  expect(`${message} ${remedy}`).toContain(text);
});
