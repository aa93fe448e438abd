import { describe, expect, test } from '@jest/globals';
import { edgeFiles } from '../../../synth/extras/edge.js';
import { problemsOf, synthesized } from '../../support/synth.js';

const EDGE = { address: '192.0.2.10', nodes: ['192.0.2.21'] };
const config = (more: object = {}, service: object = { nodePorts: { http: 30080, https: 30443 } }) =>
  JSON.stringify({
    version: '1.22.0',
    domain: 'apps.example.com',
    ingress: { provider: 'kourier', service },
    edge: EDGE,
    ...more,
  });

describe('edge', () => {
  test.each([undefined, 'sslip.io'])('needs no zone for the domain %s', async (domain) => {
    const paths = Object.keys((await synthesized(config({ domain }))).files());
    expect(paths.filter((path) => /haproxy|zone/.test(path))).toEqual(['extras/haproxy.cfg']);
  });

  test.each(['a\n  use_backend other', 'a b', 'a#b', '${HOME}', 'unix@/run/a', 'a;b'])(
    'the name %j reaches neither file',
    async (name) => {
      const { installation } = await synthesized(config());
      for (const edge of [{ nodes: [name] }, { address: name }, { bind: name }].map((part) => ({
        ...EDGE,
        ...part,
      }))) {
        expect(() => edgeFiles({ version: '1.22.0', edge }, installation)).toThrow(/not a DNS name/);
        expect(await problemsOf(config({ edge }))).toEqual([expect.stringMatching(/edge\./)]);
      }
    },
  );

  test.each([
    [config({}, {}), /edge: needs fixed node ports.*\n.*\{http: 30080, https: 30443\}/],
    [config({}, { nodePorts: { http: 31000 } }), /\{http: 31000, https: 30443\}/],
    [config({}, { type: 'ClusterIP' }), /ingress\.service\.type: .*no node ports/],
    [config({ ingress: { provider: 'gateway-api' } }), /edge: .*Gateway API/],
    [config({ edge: { ...EDGE, ports: { http: 443 } } }), /edge\.ports: HTTP and HTTPS both use 443/],
    [
      config({ edge: { ...EDGE, address: 'lb.apps.example.com' } }),
      /edge\.address: .*within apps\.example\.com/,
    ],
  ])('refuses %s', async (yaml, problem) => {
    expect(await problemsOf(yaml)).toEqual([expect.stringMatching(problem)]);
  });
});
