import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import fc from 'fast-check';
import { parseYaml, toYaml, toYamlStream } from '../../core/yaml.js';
import { folderWith } from '../support/files.js';
import { kubernetesPrograms } from '../support/programs.js';
import { describeUnless } from '../support/skip.js';
import { GO_NUMBERS, goNumber, numberLike } from './yaml-arbitraries.js';

const programs = kubernetesPrograms();
const WORDS = 'y N yes Off TRUE ~ Null .inf -.Inf +.INF .NaN << = 2020-01-01 2020-1-1T1:2:3Z 12:30'.split(
  ' ',
);

async function readByKubectl(yaml: string) {
  const { stdout } = await execa(
    join(programs.path, 'kubectl'),
    ['patch', '--local', '-f', '-', '--type', 'merge', '-p', '{}', '-o', 'json'],
    { input: yaml, env: { KUBECONFIG: join(folderWith({ config: '' }), 'config') } },
  );
  return JSON.parse(stdout).spec;
}

describeUnless(programs.missing)('kubectl', () => {
  const head = { apiVersion: 'example.com/v1', kind: 'Sample', metadata: { name: 'a' } };

  test('reads any text that we write as that text, as a key and as a value', async () => {
    const samples = fc.sample(fc.oneof(goNumber, numberLike), { seed: 12, numRuns: 10_000 });
    const spec = [...GO_NUMBERS, ...WORDS, '', ...samples].map((text) => ({ [text]: text }));
    expect(await readByKubectl(toYamlStream([{ ...head, spec }]))).toEqual(spec);
  });

  test('reads unquoted text as we do', async () => {
    const samples = fc.sample(fc.oneof(goNumber, numberLike), { seed: 12, numRuns: 10_000 });
    // JSON has no infinity, and the last few are YAML's own marks.
    const words = [...GO_NUMBERS, ...WORDS, ...samples].filter(
      (text) => !/\.(inf|nan)|:$|^(-|<<)$/i.test(text),
    );
    const yaml = `${toYaml(head)}spec:\n${words.map((text) => `- ${text}\n`).join('')}`;
    const [ours, theirs] = [(parseYaml(yaml, 'f')[0] as any).spec, await readByKubectl(yaml)];
    expect(words.filter((_, index) => ours[index] !== theirs[index])).toEqual([]);
  });
});
