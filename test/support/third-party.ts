import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Testing } from 'cdk8s';
import { parseManifests } from '../../core/yaml.js';
import { testedIstio } from '../../releases/index.js';
import { thirdPartyNamed } from '../../releases/third-parties/index.js';
import { ROOT } from './files.js';
import { upstreamPath, upstreamVersions } from './upstream.js';

type Name = 'istio' | 'contour' | 'cert-manager' | 'eventing';

/** A manifest's `source`. */
export const standInPath = (name: Name) =>
  join(ROOT, 'test/fixtures', thirdPartyNamed(name).manifestFiles ? `${name}/{file}` : `${name}.yaml`);

export const standIn = (name: Name): any[] =>
  (thirdPartyNamed(name).manifestFiles?.({}) ?? ['']).flatMap((file) =>
    parseManifests(readFileSync(standInPath(name).replace('{file}', file), 'utf8'), name),
  );

/** The key `eventing`, with the stand-in's files or the official ones. */
export const EVENTING_STAND_IN = { manifest: { source: standInPath('eventing') } };
export const EVENTING_OFFICIAL = { manifest: { source: upstreamPath('eventing/{version}/{file}') } };

/** One net-istio release for each Istio version in the official files. */
export function officialIstios() {
  const releases = upstreamVersions('net-istio').filter((version) =>
    existsSync(upstreamPath('net-istio', version, 'istio.yaml')),
  );
  return [...new Map(releases.map((release) => [testedIstio(release)!, release]))].map(
    ([istio, release]) => ({ istio, release }),
  );
}

/** The finished objects of a component. */
export const built = <Props>(Type: new (scope: any, id: string, props: Props) => any, props: Props): any[] =>
  new Type(Testing.chart(), 'part', props).manifests;

export const find = (objects: readonly any[], kind: string, name: string) =>
  objects.find((object) => object.kind === kind && object.metadata.name === name);

export const podOf = (objects: readonly any[], name: string, kind = 'Deployment') =>
  find(objects, kind, name).spec.template.spec;

export const injectorValues = (objects: readonly any[]) =>
  JSON.parse(find(objects, 'ConfigMap', 'istio-sidecar-injector').data.values).global;
