import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { printableUrl } from '../../io/download/index.js';
import { proxyOptions } from '../../io/download/proxy.js';

test('prints no password, whatever characters it has', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), (before, after) => {
      const printed = printableUrl(`https://me:${before}SECRET${after}@example.com/file`);
      expect(printed).toBe('https://example.com/file');
    }),
    { seed: 1, numRuns: 2000 },
  );
});

describe('proxies', () => {
  test.each([
    ['other.example, 192.0.2.0/24', 'https://192.0.2.7', true],
    ['192.0.2.0/99', 'https://192.0.2.7', false],
    ['2001:db8::/32', 'https://192.0.2.7', false],
    ['2001:db8::1', 'https://[2001:db8::1]:8443', true],
  ])('NO_PROXY=%s exempts the address of %s: %s', (NO_PROXY, url, isExempt) => {
    const options = proxyOptions(new URL(url), { HTTPS_PROXY: 'proxy.example.com:3128', NO_PROXY });
    expect(options.httpsProxy).toBe('http://proxy.example.com:3128');
    expect(options.noProxy.split(',').includes(new URL(url).hostname)).toBe(isExempt);
  });

  test('a proxy variable that is no URL is named, and its value is not', () => {
    expect(() => proxyOptions(new URL('https://example.com'), { HTTPS_PROXY: 'me:se/cret@proxy' })).toThrow(
      /^HTTPS_PROXY is not the URL of an HTTP proxy$/,
    );
  });
});
