import { expect, test } from '@jest/globals';
import { unnamedSecrets } from '../../../../installer/checks/preflight/pull-accounts.js';
import { Snapshot } from '../../../../installer/kube/snapshot.js';
import { installWith } from '../../../support/network.js';

const secrets = (...names: string[]) => ({ imagePullSecrets: names.map((name) => ({ name })) });
const account = (name: string, ...names: string[]) => ({
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  metadata: { name, namespace: 'team' },
  ...secrets(...names),
});
const revision = (spec: object) => ({
  kind: 'Deployment',
  metadata: { name: 'shop' },
  spec: { template: { spec } },
});
const injecting = (install: string) => ({ ingress: { istio: { install, injectNamespaces: ['team'] } } });
const GOOD = account('default', 'other', 'login');

test.each([
  ['an account with another Secret', {}, [account('default', 'other')], /ServiceAccount team\/default/],
  ['an account that names it', {}, [GOOD, revision({})], undefined],
  ['an account of manifests', { manifests: [GOOD] }, [account('default')], undefined],
  ["a Service's own account", {}, [GOOD, account('a'), revision({ serviceAccountName: 'a' })], /team\/a /],
  [
    'a Service that names it',
    {},
    [GOOD, revision({ serviceAccountName: 'a', ...secrets('login') })],
    undefined,
  ],
  ['a Service that names another', {}, [GOOD, revision(secrets('other'))], /Deployment team\/shop/],
  ['our injector', injecting('istioctl'), [], undefined],
  ["someone else's injector", injecting('existing'), [], /team\/default/],
])('whether queue-proxy gets the pull secret, given %s', async (_, config, live, cause) => {
  const { installation } = await installWith({ registry: { pullSecrets: ['login'] } }, config);
  const snapshot = new Snapshot({
    scan: async (kind: string) => live.filter((each) => each.kind === kind),
  } as any);
  expect(await unnamedSecrets({ ...installation, snapshot } as any, 'team')).toEqual(
    cause ? [expect.stringMatching(cause)] : [],
  );
});
