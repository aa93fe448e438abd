import { expect, test } from '@jest/globals';
import { keyOf } from '../../../core/manifest.js';
import { SERVICES_CRD } from '../../../installer/knative/progress.js';
import { releaseIn } from '../../../installer/knative/release.js';

const [OLD, NEW] = ['1.21.0', '1.22.0'];
const record = (state: string, version: string, settledVersion = version, more = {}): any => ({
  state,
  plan: { version, namespace: 'ns' },
  settledVersion,
  ...more,
});
const FROM = { 'cdk8s-knative/upgrading-from': OLD };
const MIGRATED = { 'cdk8s-knative/migration-started': NEW };

test.each<[string, any, string[], object, string, string]>([
  ['an older record', record('ready', OLD), [NEW, NEW], {}, NEW, NEW],
  ['a newer record', record('ready', NEW), [OLD, OLD], {}, OLD, OLD],
  ['the record of an uninstall', record('uninstalled', OLD), [NEW, NEW], {}, NEW, NEW],
  [
    'the record of a step that has since finished',
    record('applying', NEW, OLD),
    [NEW, NEW],
    MIGRATED,
    NEW,
    NEW,
  ],
  [
    'the record of a later migration',
    record('applying', NEW, OLD, { migratedVersion: NEW }),
    [OLD, OLD],
    {},
    OLD,
    OLD,
  ],
  ['a step that has just begun', record('applying', NEW, OLD), [OLD, OLD], FROM, NEW, OLD],
  ['a step that only the record shows', record('applying', NEW, OLD), [NEW, NEW], {}, NEW, OLD],
  ['no record, between two workloads', undefined, [NEW, OLD], {}, NEW, OLD],
  ['no record, before the migration', undefined, [NEW, NEW], FROM, NEW, OLD],
  ['a newer record, before the migration', record('ready', NEW), [NEW, NEW], FROM, NEW, OLD],
  ['a rollback that has just begun', record('applying', OLD), [NEW, NEW], FROM, NEW, OLD],
  ['no workload', record('ready', OLD), [], {}, OLD, OLD],
])('the release with %s', (_name, inventory, versions, annotations, current, settled) => {
  const workloads = versions.map((version, index) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: {
      name: ['controller', 'activator'][index],
      namespace: 'ns',
      labels: { 'app.kubernetes.io/version': version },
    },
  }));
  const crd = { ...SERVICES_CRD, metadata: { ...SERVICES_CRD.metadata, annotations } };
  const live = new Map<string, any>([...workloads, crd].map((object) => [keyOf(object), object]));
  expect(releaseIn(inventory, live, workloads[0])).toEqual({ current, settled });
});
