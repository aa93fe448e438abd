import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { join } from 'node:path';
import { readTree, ROOT } from '../support/files.js';
import { settingsFrom } from './settings.js';

const NAMED = { E2E_KUBECONFIG: '/spare/kubeconfig', E2E_CONTEXT: 'spare' };
const REFUSAL = /never use the current context.*E2E_KUBECONFIG and E2E_CONTEXT/;

test.each([
  { KUBECONFIG: '/production/kubeconfig' },
  { KUBECONFIG: '/production/kubeconfig', E2E_CONTEXT: 'spare' },
  { E2E_KUBECONFIG: '/spare/kubeconfig' },
  { ...NAMED, E2E_CONTEXT: '' },
  { ...NAMED, E2E_KUBECONFIG: '' },
])('%j names no cluster', (env) => {
  expect(() => settingsFrom(env)).toThrow(REFUSAL);
});

test('a named cluster becomes flags, and a release must be known', () => {
  expect(settingsFrom({ ...NAMED, E2E_FROM: '1.22.0' })).toMatchObject({
    clusterFlags: ['--kubeconfig=/spare/kubeconfig', '--context=spare'],
    from: '1.22.0',
  });
  expect(() => settingsFrom({ ...NAMED, E2E_TO: '0.9' })).toThrow('0.9 is not a release');
});

test('every file of test:e2e reads these settings before its first test', () => {
  const files = Object.entries(readTree(join(ROOT, 'test/e2e'))).filter(([name]) => name.endsWith('.e2e.ts'));
  expect(files.length).toBeGreaterThan(1);
  expect(files.filter(([, text]) => !text.includes("from './cluster.js'")).map(([name]) => name)).toEqual([]);
});

test('with no cluster named, test:e2e fails before its first test', async () => {
  const env = { E2E_KUBECONFIG: '', E2E_CONTEXT: '', KUBECONFIG: '/nonexistent', npm_config_offline: 'true' };
  const { exitCode, stderr } = await execa('npm', ['run', 'test:e2e', '--', 'knative.e2e'], {
    cwd: ROOT,
    env,
    reject: false,
  });
  expect(stderr).toMatch(REFUSAL);
  expect(stderr).toMatch(/Tests: +0 total/);
  expect(exitCode).toBe(1);
});
