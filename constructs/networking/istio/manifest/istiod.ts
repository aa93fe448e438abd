import { parseImage } from '../../../../core/image.js';
import { containersOf, ofKind, type Manifest, type Typed } from '../../../../core/manifest.js';
import { VERSION_LABEL } from '../../../../core/markers.js';
import { ISTIOD } from '../../../../releases/third-parties/istio.js';
import { globalValuesOf } from './values.js';

export function istiodOf(objects: readonly Manifest[]): Typed<'Deployment'> | undefined {
  return ofKind(objects, 'Deployment').find(
    ({ metadata }) => metadata.name === ISTIOD || metadata.labels?.app === ISTIOD,
  );
}

/** The version of Istio in a manifest, such as `1.29.2`. Undefined when nothing in it tells. */
export function istioVersionOf(objects: readonly Manifest[]): string | undefined {
  const istiod = istiodOf(objects);
  const candidates = [
    istiod && parseImage(containersOf(istiod)[0]?.image ?? '')?.tag,
    globalValuesOf(objects)?.tag,
    istiod?.metadata.labels?.[VERSION_LABEL],
  ];
  return candidates.map((text) => /^v?(\d+\.\d+\.\d+)/.exec(String(text))?.[1]).find(Boolean);
}
