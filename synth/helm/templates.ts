import { isKind, type Manifest } from '../../core/manifest.js';
import { VERSION_LABEL } from '../../core/markers.js';
import type { IstioSettings, ResolvedSettings } from '../../core/settings.js';
import { toYamlStream } from '../../core/yaml.js';
import { ISTIOD } from '../../releases/third-parties/istio.js';
import { versionParts } from '../../releases/version.js';
import { CHARTS, type ChartName } from '../folder/charts.js';

/** The subchart that holds a chart's objects. */
export const OBJECTS_CHART = 'objects';

/** Labels and annotations that only describe an object. */
const DESCRIPTIVE =
  /^(app\.kubernetes\.io\/|cdk8s-knative\/|helm\.sh\/|networking\.knative\.dev\/ingress-provider$)/;

/** A Go template's string. Go reads JSON's escapes. */
const quoted = (text: string): string => JSON.stringify(text);

/** Marks an object that the last chart has created in place of an earlier one. */
const DEFERRED_ANNOTATION = 'cdk8s-knative/deferred';

export interface Deferral {
  /** As `deferrable` gives them. */
  readonly deferred: ReadonlyMap<Manifest, boolean>;
  readonly isLastChart: boolean;
}

/** A template that renders as these objects, whatever text they hold. */
export function objectsTemplate(objects: readonly Manifest[], deferral?: Deferral): string {
  return objects
    .map((object) => {
      if (deferral?.deferred.has(object)) return inOneChart(object, deferral);
      return isKind(object, 'Namespace') ? unlessForeign(object, documentOf(object)) : documentOf(object);
    })
    .join('');
}

/** Helm trims a document, which would shorten text that ends it. */
function documentOf(object: Manifest): string {
  return `---\n${literal(toYamlStream([object]))}# end\n`;
}

/** Both charts reach the same answer. `helm template` sees no cluster, not even kube-system, and defers nothing. */
function inOneChart(object: Manifest, { deferred, isLastChart }: Deferral): string {
  const { apiVersion, kind, metadata } = object;
  const isMarked = `dig "metadata" "annotations" "${DEFERRED_ANNOTATION}" "" $live`;
  const isNew = 'and (not $live) (lookup "v1" "Namespace" "" "kube-system")';
  const isDeferred = deferred.get(object) ? `or (${isMarked}) (${isNew})` : isMarked;
  const annotations = { ...metadata.annotations, [DEFERRED_ANNOTATION]: 'true' };
  return [
    `{{ $live := lookup ${[apiVersion, kind, metadata.namespace ?? '', metadata.name].map(quoted).join(' ')} -}}\n`,
    `{{ if ${isLastChart ? isDeferred : `not (${isDeferred})`} -}}\n`,
    documentOf(isLastChart ? { ...object, metadata: { ...metadata, annotations } } : object),
    '{{ end -}}\n',
  ].join('');
}

/** Helm also deletes `<no value>` from what a template gives, in one pass. */
function literal(text: string): string {
  return text.replaceAll('{{', '{{ "{{" }}').replaceAll('<no value>', '<no <no value>value>');
}

/** Helm refuses an object that exists and is not its own. Such a namespace will do, if it has what we would set. */
function unlessForeign({ metadata }: Manifest, document: string): string {
  const { name } = metadata;
  const requirements = (['labels', 'annotations'] as const).flatMap((field) =>
    Object.entries(metadata[field] ?? {})
      .filter(([key]) => !DESCRIPTIVE.test(key))
      .map(([key, value]) =>
        failIf(
          `ne (dig "metadata" "${field}" ${quoted(key)} "" $live) ${quoted(value)}`,
          quoted(
            `the namespace ${name} exists and is not this release's, so Helm cannot change it. Add ${key}=${value} to its ${field}, and run this again.`,
          ),
        ),
      ),
  );
  return [
    `{{ $live := lookup "v1" "Namespace" "" ${quoted(name)} -}}\n`,
    '{{ if and $live (ne (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) .Release.Name) -}}\n',
    ...requirements,
    `{{ else -}}\n${document}{{ end -}}\n`,
  ].join('');
}

/** A template that gives no object, and stops Helm before any write where the chart must not be installed. */
export function checksTemplate(chart: ChartName, { version, namespace, istio }: ResolvedSettings): string {
  const [major, minor] = versionParts(version);
  const has = (text: string, ...values: string[]): string =>
    `(printf ${[quoted(`the cluster has Knative %s, and ${text}`), '$found', ...values].join(' ')})`;
  const isLast = chart === CHARTS.resources;
  return [
    failIf(
      `omit .Values "global" "${OBJECTS_CHART}"`,
      quoted('this chart takes no values. Change knative.yaml, and run `cdk8s-knative synth --format helm`.'),
    ),
    // The CRD outlasts an uninstall, as the stored objects do. The Deployment lags behind it after a failed upgrade.
    '{{ $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "services.serving.knative.dev" -}}\n',
    `{{ $controller := lookup "apps/v1" "Deployment" ${quoted(namespace)} "controller" -}}\n`,
    '{{ range list $crd $controller -}}\n',
    `{{ $found := dig "metadata" "labels" "${VERSION_LABEL}" "" . | regexFind "[0-9]+[.][0-9]+[.][0-9]+" -}}\n`,
    '{{ if $found -}}\n{{ $minor := (semver $found).Minor | int -}}\n',
    failIf(`gt $minor ${minor}`, has(`Knative cannot go back to ${major}.${minor}.`)),
    failIf(
      `lt $minor ${minor - 1}`,
      has(
        `going to ${version} would skip a minor. Set "version: ${major}.%d" in knative.yaml, install those charts, then go on.`,
        '(add1 $minor)',
      ),
    ),
    isLast
      ? failIf(`lt $minor ${minor}`, has(`this chart needs ${version}. Upgrade ${CHARTS.serving} first.`))
      : '',
    '{{ end -}}\n{{ end -}}\n',
    chart === CHARTS.dependencies && istio?.install === 'manifest' ? istioCheck(istio) : '',
  ].join('');
}

/** Istio upgrades one minor at a time, and the official manifests of Knative 1.16 and 1.17 are two apart. */
function istioCheck({ version, namespace, revision }: IstioSettings): string {
  const [major, minor] = versionParts(version);
  const name = revision && revision !== 'default' ? `${ISTIOD}-${revision}` : ISTIOD;
  const message = `the cluster has Istio %s, and going to ${version} would skip a minor. Give ingress.istio.manifest.source a manifest of ${major}.%d, install those charts, then go on.`;
  return [
    `{{ $istiod := lookup "apps/v1" "Deployment" ${quoted(namespace)} ${quoted(name)} -}}\n`,
    '{{ range dig "spec" "template" "spec" "containers" list $istiod -}}\n',
    '{{ $found := .image | regexFind ":[0-9]+[.][0-9]+[.][0-9]+" | trimPrefix ":" -}}\n',
    '{{ if and $found (eq .name "discovery") -}}\n{{ $minor := (semver $found).Minor | int -}}\n',
    failIf(`lt $minor ${minor - 1}`, `(printf ${quoted(message)} $found (add1 $minor))`),
    '{{ end -}}\n{{ end -}}\n',
  ].join('');
}

function failIf(condition: string, message: string): string {
  return `{{ if ${condition} }}{{ fail ${message} }}{{ end -}}\n`;
}
