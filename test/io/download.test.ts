import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { printableUrl } from '../../io/download/index.js';
import { proxyFor } from '../../io/download/proxy.js';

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
    ['example.com', 'https://files.example.com', true],
    ['.example.com', 'https://example.com', true],
    ['*.example.com', 'https://a.b.example.com', true],
    ['ample.com', 'https://example.com', false],
    ['example.com:443', 'https://example.com', true],
    ['example.com:8443', 'https://example.com', false],
    ['other.example, 192.0.2.0/24', 'https://192.0.2.7', true],
    ['192.0.2.0/99', 'https://192.0.2.7', false],
    ['2.7', 'https://192.0.2.7', false],
    ['2001:db8::1', 'https://[2001:db8::1]:8443', true],
    ['localhost,*', 'https://example.com', true],
  ])('NO_PROXY=%s exempts %s: %s', (NO_PROXY, url, isExempt) => {
    const proxy = proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.example.com:3128', NO_PROXY });
    expect(proxy?.href).toBe(isExempt ? undefined : 'http://proxy.example.com:3128/');
  });

  test('a proxy variable that is no URL is named, and its value is not', () => {
    expect(() => proxyFor(new URL('https://example.com'), { HTTPS_PROXY: 'me:se/cret@proxy' })).toThrow(
      /^HTTPS_PROXY is not the URL of an HTTP proxy$/,
    );
  });
});
