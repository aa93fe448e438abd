import { expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { Knative } from '../../../constructs/index.js';
import { describeUnless } from '../../support/skip.js';
import { synthesized } from '../../support/synth.js';
import { EVENTING_OFFICIAL, find, standIn } from '../../support/third-party.js';
import { noUpstream } from '../../support/upstream.js';

const BASE = { version: '1.23', ingress: { provider: 'kourier' } } as const;
const IMAGES = 'eventing-integrations-images';

describeUnless(noUpstream)('eventing.connectors: false', () => {
  const registry = { mirrors: { '*': 'registry.example.com' }, strict: true };
  const built = (eventing) =>
    synthesized(JSON.stringify({ ...BASE, registry, eventing: { ...EVENTING_OFFICIAL, ...eventing } }));
  const sourcesOf = ({ settings }) => settings.images.map(({ source }) => source);

  test('leaves out their images alone, and keeps each key, without which the controller would not start', async () => {
    const [whole, lean] = [await built({}), await built({ connectors: false })];
    const gone = sourcesOf(whole).filter((image) => !sourcesOf(lean).includes(image));
    expect(gone).toHaveLength(11);
    expect(gone.filter((image) => !/(source|sink|transformer|jsonata)@/.test(image))).toEqual([]);
    const keys = Object.keys(whole.find('ConfigMap', IMAGES).data);
    expect(lean.find('ConfigMap', IMAGES).data).toEqual(
      Object.fromEntries(keys.map((key) => [key, 'eventing.connectors=false'])),
    );
  });

  test('takes back one that eventing.config names', async () => {
    const lean = await built({
      connectors: false,
      config: { [IMAGES]: { 'log-sink': 'example.com/log-sink:1' } },
    });
    expect(sourcesOf(lean)).toContain('example.com/log-sink:1');
  });
});

test('connectors: false is a prop too', () => {
  const props = { ...BASE, eventing: { connectors: false }, thirdParty: { eventing: standIn('eventing') } };
  const { manifests } = new Knative(Testing.chart(), 'knative', props).eventing!;
  expect(find(manifests, 'ConfigMap', IMAGES).data).toEqual({ 'timer-source': 'eventing.connectors=false' });
});
