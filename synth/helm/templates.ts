import { isKind, type Manifest } from '../../core/manifest.js';
import { VERSION_LABEL } from '../../core/markers.js';
import type { ResolvedSettings } from '../../core/settings.js';
import { toYamlStream } from '../../core/yaml.js';
import { versionParts } from '../../releases/version.js';
import { CHARTS, type ChartName } from '../folder/charts.js';

/** The subchart that holds a chart's objects. */
export const OBJECTS_CHART = 'objects';

/** Labels and annotations that only describe an object. */
const DESCRIPTIVE =
  /^(app\.kubernetes\.io\/|cdk8s-knative\/|helm\.sh\/|networking\.knative\.dev\/ingress-provider$)/;

/** A Go template's string. Go reads JSON's escapes. */
const quoted = (text: string): string => JSON.stringify(text);

/** A template that renders as these objects, whatever text they hold. */
export function objectsTemplate(objects: readonly Manifest[]): string {
  return objects
    .map((object) => {
      // Helm trims a document, which would shorten text that ends it.
      const document = `---\n${literal(toYamlStream([object]))}# end\n`;
      return isKind(object, 'Namespace') ? unlessForeign(object, document) : document;
    })
    .join('');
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
export function checksTemplate(chart: ChartName, { version, namespace }: ResolvedSettings): string {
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
  ].join('');
}

function failIf(condition: string, message: string): string {
  return `{{ if ${condition} }}{{ fail ${message} }}{{ end -}}\n`;
}
