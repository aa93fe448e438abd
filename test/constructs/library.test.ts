import { expect, test } from '@jest/globals';
import { App, Chart, Yaml } from 'cdk8s';
import { join } from 'node:path';
import ts from 'typescript';
import {
  InvalidConfiguration,
  Knative,
  NetIstio,
  NetKourier,
  ServingCore,
  ServingCrds,
} from '../../constructs/index.js';
import { keyOf } from '../../core/manifest.js';
import { readDist } from '../../synth/folder/read.js';
import { folderWith, ROOT } from '../support/files.js';
import { synthesized } from '../support/synth.js';

const ISTIO_FILE = join(ROOT, 'test/fixtures/istio.yaml');

function installationOf(define: (chart: Chart) => void, chartProps = {}) {
  const outdir = folderWith();
  const app = new App({ outdir });
  define(new Chart(app, 'platform', chartProps));
  app.synth();
  return readDist(outdir);
}

const byKey = ({ objects, ...rest }) => ({
  ...rest,
  objects: Object.fromEntries(objects.map((object) => [keyOf(object), object])),
});

test.each([
  { version: '1.22', ingress: { istio: { sidecarInjection: true } }, domain: 'a.example.com' },
  { version: '1.11', ingress: { istio: { install: 'existing' }, service: { externalIPs: ['192.0.2.1'] } } },
  { version: '1.22', ingress: { istio: { install: 'manifest', manifest: { source: ISTIO_FILE } } } },
] as const)(
  "an app's output is the same install as synth's, in a chart with a namespace too: %j",
  async (props) => {
    const fromApp = installationOf(
      (chart) => new Knative(chart, 'knative', { ...props, thirdParty: { istio: Yaml.load(ISTIO_FILE) } }),
      { namespace: 'mine' },
    );
    expect(byKey(fromApp)).toEqual(byKey((await synthesized(JSON.stringify(props))).installation));
  },
);

test('single components make an install that apply can read', () => {
  const common = { version: '1.21', namespace: 'kn', registry: { mirrors: { '*': 'm.example.com' } } };
  const { settings } = installationOf((chart) => {
    new ServingCrds(chart, 'crds', common);
    new ServingCore(chart, 'core', {
      ...common,
      ingressProvider: 'kourier',
      config: { domain: { 'a.example.com': '' } },
    });
    new NetKourier(chart, 'kourier', { ...common, gatewayNamespace: 'edge' });
  });
  expect(settings).toMatchObject({
    version: '1.21.3',
    namespace: 'kn',
    domain: 'a.example.com',
    ingress: { provider: 'kourier', version: '1.21.1', gateway: { namespace: 'edge', name: 'kourier' } },
  });
  expect(new Set(settings.images.map(({ target }) => target.split('/')[0]))).toEqual(
    new Set(['m.example.com']),
  );
});

test.each(['1.11', '1.22'])(
  "single components at %s tell apply of an existing Istio's gateway",
  (version) => {
    const gateway = { service: 'edge', selector: { istio: 'edge' } };
    const { settings } = installationOf((chart) => {
      new ServingCore(chart, 'core', { version });
      new NetIstio(chart, 'net', { version, istioNamespace: 'mesh', gateway });
    });
    expect(settings.istio).toMatchObject({ install: 'existing', namespace: 'mesh', gateway });
  },
);

test('bad props throw, with every problem at once', () => {
  const make = () =>
    new Knative(new Chart(new App(), 'c'), 'k', {
      version: '1.22',
      ingress: { provider: 'contour' },
      tls: { selfSigned: true },
    });
  expect(make).toThrow(InvalidConfiguration);
  expect(make).toThrow(/TLS needs a domain[^]*thirdParty.contour/);
});

test("a single component's bad settings fail the app's synth", () => {
  const workloads = { activator: { resources: { requests: { cpu: 9 } } } };
  expect(() =>
    installationOf((chart) => new ServingCore(chart, 'core', { version: '1.22', workloads })),
  ).toThrow('above the default limit');
});

test('every prop is documented, and every optional one states its default', () => {
  const entry = join(ROOT, 'constructs/index.ts');
  const program = ts.createProgram([entry], {
    module: ts.ModuleKind.NodeNext,
    types: [],
    skipLibCheck: true,
  });
  const checker = program.getTypeChecker();
  const props = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!)
    .filter(
      ({ name }) =>
        /(Props|Config)$/.test(name) && !/^(KnativeService|DomainMapping|Broker|Trigger)/.test(name),
    )
    .flatMap((type) =>
      checker
        .getDeclaredTypeOfSymbol(type)
        .getProperties()
        .filter((prop) => !prop.getJsDocTags().some(({ name }) => name === 'internal'))
        .map((prop) => ({ name: `${type.name}.${prop.name}`, prop })),
    );
  expect(props.length).toBeGreaterThan(200);
  const lacking = props.filter(({ prop }) => {
    const statesDefault = prop.getJsDocTags().some(({ name }) => name === 'default');
    return (
      prop.getDocumentationComment(checker).length === 0 ||
      (prop.flags & ts.SymbolFlags.Optional && !statesDefault)
    );
  });
  expect(lacking.map(({ name }) => name)).toEqual([]);
});
