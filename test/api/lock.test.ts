import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { App, Chart, Testing } from 'cdk8s';
import { lock } from '../../api/index.js';
import { Knative } from '../../api/library.js';
import { LockFile, lockText } from '../../config/lock-file.js';
import { LOCKING_VARIABLE } from '../../core/lock.js';
import { imagesOf } from '../../releases/index.js';
import { folderWith, ROOT } from '../support/files.js';
import { podOf, standIn } from '../support/third-party.js';

afterEach(() => process.chdir(ROOT));

const propsWith = (certManager: any[]) =>
  ({
    version: '1.23.0',
    ingress: { provider: 'gateway-api' },
    domain: 'example.com',
    tls: { selfSigned: true, certManager: { install: 'manifest' } },
    thirdParty: { certManager },
  }) as const;

/** In place of a process that loads the library: it gives what the app writes while `lock` runs it. */
function appWith(props: any) {
  const outdir = folderWith();
  process.env[LOCKING_VARIABLE] = 'true';
  const app = new App({ outdir });
  new Knative(new Chart(app, 'platform'), 'knative', props);
  app.synth();
  delete process.env[LOCKING_VARIABLE];
  return `test -n "$${LOCKING_VARIABLE}" && cp '${outdir}'/* "$CDK8S_OUTDIR"`;
}

test('an app obeys the lock of its folder, with no change to its code', async () => {
  process.chdir(folderWith());
  const objects = standIn('cert-manager');
  const { locks } = await lock({ app: appWith(propsWith(objects)) });
  expect(Object.keys(locks[0]!.files)).toEqual(['cert-manager/1.18.0']);

  const build = (props: any) => new Knative(Testing.chart(), 'knative', props);
  expect(build(propsWith(objects)).warnings).toEqual([]);
  const changed = propsWith([
    ...objects,
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'more' } },
  ]);
  expect(() => build(changed)).toThrow('not those that knative.lock has a checksum for');
  expect(build({ ...changed, lock: false }).version).toBe('1.23.0');
  expect((await lock({ app: appWith(changed) })).locks[0]!.changed).toEqual(['cert-manager/1.18.0']);
  await expect(lock({ app: appWith({ ...changed, lock: false }) })).rejects.toThrow('would not read a lock');
});

test("an app's floating tag gets the lock's digest, and one that has none is named", () => {
  const [envoy, digest] = [imagesOf('net-kourier', '1.23.0').envoy!, `sha256:${'a'.repeat(64)}`];
  const build = (images: any) =>
    new Knative(Testing.chart(), 'knative', {
      version: '1.23.0',
      ingress: { provider: 'kourier' },
      domain: 'example.com',
      lock: { complete: true, images },
    });
  const { ingress, warnings } = build({ [envoy]: digest });
  expect([podOf(ingress.manifests, '3scale-kourier-gateway').containers[0].image, warnings]).toEqual([
    `${envoy}@${digest}`,
    [],
  ]);
  expect(build({}).warnings).toEqual([expect.stringContaining(`no entry for ${envoy}`)]);
});

test('a lock of format 1 opens whole, and is written again byte for byte', () => {
  const path = join(ROOT, 'test/fixtures/formats/1/knative.lock');
  const file = new LockFile(path);
  const sections = new Map(['prod.yaml', undefined].map((owner) => [owner, file.pinsOf(owner)!]));
  expect(lockText(sections)).toBe(readFileSync(path, 'utf8'));
});
