import { App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import type { ComponentProps } from '../../constructs/base/customize/props.js';
import { NetCertManager } from '../../constructs/tls/net-certmanager.js';
import { NetContour } from '../../constructs/networking/contour/net-contour.js';
import { NetGatewayApi } from '../../constructs/networking/gateway-api/index.js';
import { NetHttp01 } from '../../constructs/tls/net-http01.js';
import { NetIstio } from '../../constructs/networking/istio/net-istio.js';
import { NetKourier } from '../../constructs/networking/kourier/index.js';
import { PostInstallJobs } from '../../constructs/serving/post-install.js';
import { ServingCore } from '../../constructs/serving/core/index.js';
import { ServingCrds } from '../../constructs/serving/crds/index.js';
import { ServingHpa } from '../../constructs/serving/hpa.js';
import type { Manifest } from '../../core/manifest.js';
import { type ReleasedComponent } from '../../releases/index.js';
import { PROVIDERS } from '../../releases/providers/index.js';
import type { OfficialRelease } from './folder.js';
import { compareWithOfficial, type Difference } from './parity.js';

type ComponentClass = new (scope: Construct, id: string, props: ComponentProps) => Construct;

const CONSTRUCTS: Readonly<Record<ReleasedComponent, readonly ComponentClass[]>> = {
  serving: [ServingCrds, ServingCore, ServingHpa, PostInstallJobs],
  'net-istio': [NetIstio],
  'net-kourier': [NetKourier],
  'net-contour': [NetContour],
  'net-gateway-api': [NetGatewayApi],
  'net-certmanager': [NetCertManager],
  'net-http01': [NetHttp01],
};

/** What CDK8s emits for every construct of a component. */
export function modelledObjects(component: ReleasedComponent, props: ComponentProps): Manifest[] {
  const chart = new Chart(new App(), component);
  for (const Class of CONSTRUCTS[component]) new Class(chart, Class.name, props);
  return chart.toJson() as Manifest[];
}

/** Where the model, given only a version, departs from that release's files. */
export function differencesFrom({ component, version, objects }: OfficialRelease): Difference[] {
  return compareWithOfficial(modelledObjects(component, { version }), objects, PROVIDERS.istio.ingressClass);
}
