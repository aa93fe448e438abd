import { expect, test } from '@jest/globals';
import { accessOf } from '../../../installer/knative/stages/access.js';
import { magicDomainOf } from '../../../installer/knative/domains.js';

const gateway = (...ingress: object[]): any => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'gateway' },
  status: { loadBalancer: { ingress } },
});
const config = (data: object): any => ({ data });
const records = (plan: object, live: any, data = {}) =>
  accessOf(
    { clusterDomain: 'cluster.local', ...plan } as any,
    live,
    'example.com',
    config(data),
  ).dnsRecords.map((record) => Object.values(record).join(' '));

test('a host name gets one CNAME, and the edge comes before the gateway', () => {
  const named = gateway({ hostname: 'a.example.net' }, { hostname: 'b.example.net' });
  expect(records({}, named)).toEqual(['*.example.com CNAME a.example.net']);
  expect(records({ edgeAddress: '2001:db8::1' }, named)).toEqual(['*.example.com AAAA 2001:db8::1']);
});

test("domains chosen by label get a record too, but not the cluster's own", () => {
  expect(
    records({}, gateway({ ip: '192.0.2.1' }), { 'example.org': 'selector: {}', 'svc.cluster.local': '' }),
  ).toEqual(['*.example.com A 192.0.2.1', '*.example.org A 192.0.2.1']);
});

test('the sslip.io domain changes only when the gateway has moved', () => {
  const inUse = config({ '192.0.2.2.sslip.io': '' });
  expect(magicDomainOf(gateway({ ip: '192.0.2.1' }, { ip: '192.0.2.2' }), inUse)).toBe('192.0.2.2.sslip.io');
  expect(magicDomainOf(gateway(), inUse)).toBe('192.0.2.2.sslip.io');
  expect(magicDomainOf(gateway({ ip: '2001:db8::1' }, { ip: '192.0.2.3' }), inUse)).toBe(
    '192.0.2.3.sslip.io',
  );
});
