import { knativeConfig } from '../../config/schema/index.js';
import { placesOf } from '../../config/schema/validate.js';
import type { KnativeConfig } from '../../config/types.js';
import type { Pins } from '../../core/lock.js';
import { InvalidConfiguration, type KeyPath, type Problem } from '../../core/problem.js';
import { requestedRelease } from '../../core/release-choice.js';
import { nearestWord } from '../../core/suggest.js';
import type { ManifestReader } from '../base/customize/props.js';
import type { ThirdPartyManifests } from '../base/feature.js';
import { propsAt } from '../base/props/at-release.js';
import { checkProps } from '../base/props/check.js';

export interface KnativeProps extends KnativeConfig {
  /**
   * The manifests for each `install: manifest`, as `Yaml.load` returns them. Constructs read no file or URL,
   * so `manifest.source`, `manifest.sha256` and `releaseFiles` are for the command line only.
   * @default none
   */
  readonly thirdParty?: ThirdPartyManifests;
  /**
   * Gives the objects of a manifest that `thirdParty` lacks, and of a release that we do not know.
   * Each step of an upgrade then gets its own release's.
   * @default none
   */
  readonly readManifest?: ManifestReader;
  /**
   * The checksums of what `thirdParty` and `readManifest` give, and the digests of floating tags. `false` for none.
   * @default those that `cdk8s-knative lock --app` has written to `knative.lock` in the working folder
   */
  readonly lock?: Pins | false;
  /**
   * The props are a file's: they have been checked, and name the release to build.
   * @default false
   * @internal
   */
  readonly isFromFile?: boolean;
}

interface ReadProps {
  /** Without the bad values, and at the release that the app is told to build. */
  readonly config: KnativeConfig;
  readonly problems: readonly Problem[];
  readonly leftOut: readonly KeyPath[];
  readonly warnings: readonly string[];
}

/** An app may pass a parsed `knative.yaml`, or its chart's props. */
const IGNORED = /^(\$schema|formatVersion|x-.*|labels|disableResourceNameHashes)$/;

/**
 * The keys that are often written at the top by mistake. Other sections' keys are common words that a wrapper may use.
 */
const MISPLACED = /^(ingress|registry|extensions|highAvailability)\.\w+$/;

/** Checks props by the file's schema. It throws only when they name no release, without which nothing can be built. */
export function readProps(all: KnativeProps): ReadProps {
  const { thirdParty, readManifest, lock, isFromFile, ...given } = all;
  if (isFromFile) return { config: given, problems: [], leftOut: [], warnings: [] };
  const entries = Object.entries(given).filter(([key]) => !IGNORED.test(key));
  const foreign = entries.map(([key]) => key).filter(isForeign);
  const ours = Object.fromEntries(entries.filter(([key]) => !foreign.includes(key))) as typeof given;
  const { props, problems, leftOut } = checkProps(ours, knativeConfig);
  if (!props.version) throw new InvalidConfiguration(problems);

  const choice = requestedRelease();
  const warnings = [
    ...foreign.map((key) => `"${key}" is not a prop of Knative, and has no effect.`),
    ...(choice ? [`CDK8S_KNATIVE_RELEASE is set, so this is Knative ${choice.version}.`] : []),
  ];
  return { config: choice ? propsAt(props, choice) : props, problems, leftOut, warnings };
}

/** A construct that wraps `Knative` often passes its own props on. A misspelt or misplaced key of ours is not one. */
function isForeign(key: string): boolean {
  const nearest = nearestWord(key, [...Object.keys(knativeConfig.shape), 'thirdParty']);
  // Any short word is near another, as `tags` is to `tls`.
  if (key === 'extends' || (nearest && (key.length > 4 || key.length === nearest.length))) return false;
  return !placesOf(key, knativeConfig).some((place) => MISPLACED.test(place));
}
