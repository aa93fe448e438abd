// Knative and one app in a CDK8s app. Install its output with `cdk8s-knative apply --dist dist`.
import { App, Chart } from 'cdk8s';
import { Knative, KnativeApp } from 'cdk8s-knative';

const app = new App();

const platform = new Chart(app, 'platform');
new Knative(platform, 'knative', {
  version: '1.22',
  ingress: { provider: 'kourier' },
  domain: 'apps.example.com',
});

const shop = new Chart(app, 'shop', { namespace: 'default' });
shop.addDependency(platform);

new KnativeApp(shop, 'app', {
  metadata: { name: 'shop' },
  image: 'registry.example.com/shop:1.0.0',
  env: { CURRENCY: 'EUR' },
  resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
  probes: { readiness: { path: '/healthz' } },
  scale: { min: 1, max: 10, target: 50 },
  // To release a new version, change the image and the revision. v1 keeps its 90 percent.
  revision: 'v1',
  traffic: [
    { revision: 'v1', percent: 90 },
    { percent: 10, tag: 'canary' },
  ],
  domains: ['shop.example.com'],
});

app.synth();
