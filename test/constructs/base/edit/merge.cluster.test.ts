import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import fc from 'fast-check';
import { mergePatch } from '../../../../constructs/base/edit/merge.js';
import { toYamlStream } from '../../../../core/yaml.js';
import { kubernetesPrograms } from '../../../support/programs.js';
import { describeUnless } from '../../../support/skip.js';

const programs = kubernetesPrograms();
const word = fc.constantFrom('a', 'b', 'c');
const number = fc.constantFrom(1, 2, 3);
const some = (fields: object, ...requiredKeys: string[]) => fc.record<any>(fields, { requiredKeys });
const listBy = (key: string, fields: object, ...required: string[]) =>
  fc.uniqueArray(some(fields, key, ...required), {
    selector: (item: any) => item[key],
    minLength: 1,
    maxLength: 3,
  });
const words = fc.uniqueArray(word, { minLength: 1 });

/** The fields of each kind. In a patch, a value may be null. */
function kinds(isPatch: boolean) {
  const value = (arbitrary: fc.Arbitrary<unknown>) => (isPatch ? fc.option(arbitrary) : arbitrary);
  // kubectl keeps a null inside an item that is new, so items have none.
  const containers = listBy('name', {
    name: word,
    image: word,
    args: words,
    env: listBy('name', { name: word, value: word }),
    envFrom: listBy('prefix', { prefix: word }),
    ports: listBy('containerPort', { containerPort: number, hostPort: number }),
    volumeMounts: listBy('mountPath', { mountPath: word, name: word, subPath: word }, 'name'),
    volumeDevices: listBy('devicePath', { devicePath: word, name: word }, 'name'),
  });
  const pod = some({
    containers,
    initContainers: value(containers),
    priorityClassName: value(word),
    volumes: listBy('name', { name: word, hostPath: some({ path: word, type: word }, 'path') }),
    imagePullSecrets: listBy('name', { name: word }),
    hostAliases: value(listBy('ip', { ip: word, hostnames: words })),
    tolerations: listBy('key', { key: word, value: word }),
    topologySpreadConstraints: listBy('topologyKey', { topologyKey: word, maxSkew: number }),
  });
  const metadata = some(
    {
      name: fc.constant('x'),
      finalizers: words,
      ownerReferences: listBy('uid', { uid: word, name: word }, 'name'),
    },
    'name',
  );
  const whole = (fields: object) => fc.record<any>({ metadata, ...fields });
  return {
    'apps/v1 Deployment': whole({ spec: fc.record({ template: fc.record({ spec: pod }) }) }),
    'v1 Service': whole({
      spec: some({ ports: listBy('port', { port: number, nodePort: number }), externalIPs: value(words) }),
    }),
    'v1 ServiceAccount': whole({ secrets: listBy('name', { name: word, namespace: word }) }),
    'networking.k8s.io/v1 NetworkPolicy': whole({
      spec: some({ ingress: fc.tuple(fc.record({ ports: listBy('port', { port: number }) })) }),
    }),
  };
}

/** kubectl puts a patch's items first, and we put them last. */
function unordered(value: any): any {
  if (Array.isArray(value)) return value.map((item) => JSON.stringify(unordered(item))).sort();
  if (typeof value !== 'object' || !value) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, unordered(value[key])]),
  );
}

describeUnless(programs.missing)('a merge', () => {
  test.each([
    ['apps/v1 Deployment', 12],
    ['v1 Service', 4],
    ['v1 ServiceAccount', 2],
    ['networking.k8s.io/v1 NetworkPolicy', 2],
  ] as const)('gives a %s the items that `kubectl patch --local` does', async (type, numRuns) => {
    const [apiVersion, kind] = type.split(' ');
    // One start of kubectl tries a patch on many objects.
    const bases = fc.array(kinds(false)[type], { minLength: 20, maxLength: 20 });
    await fc.assert(
      fc.asyncProperty(bases, kinds(true)[type], async (fields, patch) => {
        const objects = JSON.parse(JSON.stringify(fields.map((each) => ({ apiVersion, kind, ...each }))));
        const { stdout } = await execa(
          join(programs.path, 'kubectl'),
          ['patch', '--local', '-f', '-', '-o', 'json', '-p', JSON.stringify(patch)],
          { input: toYamlStream(objects), env: { KUBECONFIG: '/dev/null' } },
        );
        expect(objects.map((object: any) => unordered(mergePatch(object, patch)))).toEqual(
          stdout.split(/(?<=^\})\n/m).map((text) => unordered(JSON.parse(text))),
        );
      }),
      { seed: 13, numRuns, endOnFailure: true },
    );
  });
});
