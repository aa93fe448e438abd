import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { App, Chart, JsonPatch, Testing } from 'cdk8s';
import { Broker, KnativeApp, KnativeService, Manifests, Trigger } from '../../../constructs/index.js';
import { parseManifests } from '../../../core/yaml.js';
import { GO_NUMBERS } from '../../core/yaml-arbitraries.js';
import { folderWith } from '../../support/files.js';

test('a typed class keeps a field that it does not know, from its props or from a patch', () => {
  const spec = { broker: 'a', later: { x: [1] }, subscriber: { caCerts: 'pem', newer: false } };
  const expected = { broker: 'a', later: { x: [1] }, subscriber: { CACerts: 'pem', newer: false } };
  expect(new Trigger(Testing.chart(), 'a', { spec }).toJson().spec).toEqual(expected);
  expect(Trigger.manifest({ spec }).spec).toEqual(expected);

  const broker = new Broker(Testing.chart(), 'a', { spec: { delivery: { retry: 1 } } });
  broker.addJsonPatch(JsonPatch.add('/spec/delivery/later', 'x'));
  expect(broker.toJson().spec).toEqual({ delivery: { retry: 1, later: 'x' } });

  const containers: any = [{ image: 'a', resources: { limits: { cpu: '1' } }, later: 1 }];
  const service = new KnativeService(Testing.chart(), 'a', { spec: { template: { spec: { containers } } } });
  expect(service.toJson().spec.template.spec.containers).toEqual(containers);
});

test('text that kubectl would take for a number is quoted in what an app writes', () => {
  const outdir = folderWith({});
  const app = new App({ outdir });
  const chart = new Chart(app, 'a');
  const data = Object.fromEntries(GO_NUMBERS.map((text, index) => [`k${index}`, text]));
  const configMap = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'a' }, data };
  new Manifests(chart, 'own', { objects: [configMap] });
  new Broker(chart, 'broker', { metadata: { annotations: { mode: '0o17' } } });
  const shop = new KnativeApp(chart, 'shop', { image: 'example.com/shop:1', env: { MASK: '0X1F' } });
  app.synth();

  const [own, broker, service]: any[] = parseManifests(readFileSync(join(outdir, 'a.k8s.yaml'), 'utf8'), 'f');
  expect(own.data).toEqual(data);
  expect(broker.metadata.annotations).toEqual({ mode: '0o17' });
  expect(service.spec.template.spec.containers[0].env).toEqual([{ name: 'MASK', value: '0X1F' }]);
  expect(JSON.parse(JSON.stringify(shop.service.toJson()))).toEqual(service);
});

test('such text as a key is refused', () => {
  const app = new App({ outdir: folderWith({}) });
  new Broker(new Chart(app, 'a'), 'broker', { metadata: { labels: { '0X1F': 'a' } } });
  expect(() => app.synth()).toThrow('writes the key 0X1F as a number');
});
