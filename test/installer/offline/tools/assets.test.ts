import { describe, expect, test } from '@jest/globals';
import { assetOf, knFor } from '../../../../installer/offline/tools/assets.js';

describe('assets', () => {
  test.each([
    ['istioctl', '1.29.2', 'linux', 'arm64', 'istioctl-1.29.2-linux-arm64.tar.gz'],
    ['istioctl', '1.29.2', 'darwin', 'amd64', 'istioctl-1.29.2-osx-amd64.tar.gz'],
    ['istioctl', '1.18.7', 'darwin', 'amd64', 'istioctl-1.18.7-osx.tar.gz'],
    ['istioctl', '1.18.7', 'darwin', 'arm64', 'istioctl-1.18.7-osx-arm64.tar.gz'],
    ['istioctl', '1.18.7', 'windows', 'amd64', 'istioctl-1.18.7-win.zip'],
    ['kn', '1.22.0', 'darwin', 'arm64', 'kn-darwin-arm64'],
  ] as const)('%s %s for %s/%s is %s', (name, version, os, arch, file) => {
    expect(assetOf({ name, version, os, arch }).file).toBe(file);
  });

  test('a platform with no published binary is refused', () => {
    expect(() => assetOf({ name: 'kn', version: '1.22.0', os: 'windows', arch: 'arm64' })).toThrow(
      /windows\/arm64/,
    );
  });

  test('kn is the nearest patch that exists', () => {
    expect(['1.11.6', '1.12.4', '1.19.3', '1.22.1'].map(knFor)).toEqual([
      '1.11.2',
      '1.12.0',
      '1.19.3',
      '1.22.1',
    ]);
  });
});
