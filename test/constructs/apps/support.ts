import { Chart, Testing } from 'cdk8s';
import { Knative, KnativeApp } from '../../../constructs/index.js';

export const IMAGE = 'registry.example.com/shop:1';

/** An app named shop in the namespace team. With `install`, a Knative follows it in another chart. */
export function shop(props: any = {}, install?: any) {
  const root = Testing.app();
  const chart = new Chart(root, 'apps', { namespace: 'team' });
  const given = typeof props === 'function' ? props(chart) : props;
  const app = new KnativeApp(chart, 'shop', { image: IMAGE, metadata: { name: 'shop' }, ...given });
  const addKnative = (keys: any, id = 'platform') =>
    new Knative(new Chart(root, id), 'knative', {
      version: '1.23',
      ingress: { provider: 'kourier' },
      ...keys,
    });
  const knative = install && addKnative(install);
  return { root, chart, app, knative, addKnative };
}

/** The prop that each problem names. */
export const pathsOf = (app: KnativeApp) => app.node.validate().map((problem) => problem.split(': ')[0]);
