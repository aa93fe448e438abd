import type { KnativeConfig } from '../../../config/types.js';
import { keyOf, nameOf, ofKind, type Manifest } from '../../../core/manifest.js';
import { componentOf, isFromManifests, isThirdParty } from '../../../core/markers.js';
import { findCollisions, isOnMirror, repositoryOf, type ImagePair } from '../../../core/mirror.js';
import type { KeyPath, Problem } from '../../../core/problem.js';
import { suggest } from '../../../core/suggest.js';
import type { Replacement } from '../../base/customize/images.js';
import { configMapName } from '../../base/edit/config-maps.js';
import { mainContainerOf, settingsKeyOf } from '../../base/edit/containers.js';
import { isTarget } from '../../base/edit/patches.js';
import { EVERY_WORKLOAD } from '../../base/workloads/settings.js';
import { podOwnersIn } from '../../base/workloads/workload.js';
import { podSecurityProblems } from '../../policy/pod-security.js';

export interface Result {
  /** Everything that settings can reach, applied or not. */
  readonly objects: readonly Manifest[];
  /** What patches have left out. */
  readonly deleted: readonly Manifest[];
  readonly images: readonly ImagePair[];
  /** Workloads that are not among the objects, because istioctl makes them or their manifest was not read. */
  readonly otherWorkloads: readonly string[];
  /** Every key of `registry.images` that reaches something. */
  readonly imageKeys: () => readonly string[];
  readonly replacements: readonly Replacement[];
  /** False when a third party's manifest was not read. */
  readonly isWhole: boolean;
}

type Output = Pick<Result, 'objects' | 'images'>;

/** The problems that can be found only once the objects exist. */
export function resultProblems(config: KnativeConfig, result: Result): Problem[] {
  return [
    ...unknownNames(config, result),
    ...unmatchedPatches(config, result),
    ...sharedImages(config, result),
    ...outputProblems(config, result),
  ];
}

/** What an escape hatch can still make wrong. */
export function outputProblems(config: KnativeConfig, output: Output): Problem[] {
  return [
    ...imageProblems(config, output),
    ...repeatedObjects(output),
    ...podSecurityProblems(config, output.objects),
  ];
}

function* unknownNames(
  config: KnativeConfig,
  { objects: all, otherWorkloads, imageKeys }: Result,
): Iterable<Problem> {
  const objects = all.filter((object) => !isFromManifests(object));
  if (config.workloads) {
    const { [EVERY_WORKLOAD]: every, ...named } = config.workloads;
    const names = podOwnersIn(objects).map(({ name }) => name);
    yield* unknown(['workloads'], named, [...names, ...otherWorkloads], 'workload');
  }
  if (config.registry?.images) {
    yield* unknown(['registry', 'images'], config.registry.images, imageKeys(), 'workload or image');
  }
  const configMaps = ofKind(objects, 'ConfigMap')
    .filter((configMap) => !isThirdParty(componentOf(configMap)))
    .map(({ metadata }) => metadata.name)
    .filter((name) => name.startsWith('config-'));
  for (const section of ['config', 'uncheckedConfig'] as const) {
    for (const name of Object.keys(config[section] ?? {}).filter(
      (given) => !configMaps.includes(configMapName(given)),
    )) {
      yield {
        path: [section, name],
        message: `this install has no ConfigMap ${configMapName(name)}`,
        remedy: `turn on the part that it belongs to, or ${suggest(configMapName(name), configMaps)}`,
      };
    }
  }
}

function unknown(path: KeyPath, given: object, known: readonly string[], noun: string): Problem[] {
  const names = [...new Set(known)].sort();
  return Object.keys(given)
    .filter((name) => !names.includes(name))
    .map((name) => ({
      path: [...path, name],
      message: `this install has no ${noun} named "${name}"`,
      remedy: suggest(name, names),
    }));
}

function* unmatchedPatches({ patches = [] }: KnativeConfig, result: Result): Iterable<Problem> {
  const objects = [...result.objects, ...result.deleted];
  for (const [index, { target }] of patches.entries()) {
    if (!result.isWhole || objects.some((object) => isTarget(target, object))) continue;
    const ofThatKind = objects.filter((object) => isTarget({ kind: target.kind }, object));
    const ofThatName = ofThatKind.filter(({ metadata }) => metadata.name === (target.name ?? metadata.name));
    const distinct = (words: string[]): string[] => [...new Set(words)].sort();
    const remedies = [
      ofThatKind.length === 0 && suggest(target.kind, distinct(objects.map(({ kind }) => kind))),
      ofThatName.length === 0 &&
        suggest(target.name ?? '', distinct(ofThatKind.map(({ metadata }) => metadata.name))),
    ];
    yield {
      path: ['patches', index, 'target'],
      message: `the patch matches nothing: this install has no such ${[target.kind, target.name].filter(Boolean).join(' ')}`,
      remedy:
        remedies.find((remedy) => remedy !== false) ??
        `correct the namespace or apiVersion; there is ${ofThatName.map(nameOf).join(', ')}`,
    };
  }
}

/** An image has one entry point, so it can serve a second program only where a container names its own command. */
function* sharedImages({ registry }: KnativeConfig, { objects, replacements }: Result): Iterable<Problem> {
  const withCommand = objects.filter((object) => mainContainerOf(object)?.command).map(settingsKeyOf);
  const users = replacements.filter(({ key }) => !withCommand.includes(key));
  for (const { key, program } of new Map(users.map((user) => [user.key, user])).values()) {
    const first = users.find((other) => registry?.images?.[other.key] === registry?.images?.[key]);
    if (!first || first.key === key || first.program === program) continue;
    yield {
      path: ['registry', 'images', key],
      message: `${first.key} is given the same image, and is another program`,
      remedy: 'give each its own image; registry.mirrors moves them all to a registry of yours',
    };
  }
}

function* imageProblems({ registry = {} }: KnativeConfig, { images }: Output): Iterable<Problem> {
  for (const [first, second] of findCollisions(images)) {
    yield {
      path: ['registry', 'mirrors'],
      message: `${repositoryOf(first.source)} and ${repositoryOf(second.source)} would both become ${repositoryOf(first.target)}`,
      remedy: 'give one of the two registries a mirror path of its own, or set "flatten: true"',
    };
  }
  const unmirrored =
    registry.strict && registry.mirrors ? images.filter(({ target }) => !isOnMirror(target, registry)) : [];
  if (unmirrored.length > 0) {
    yield {
      path: ['registry', 'strict'],
      message: `these images are left on a registry that is not a mirror:${unmirrored.map(({ source }) => `\n    ${source}`).join('')}`,
      remedy: 'add their registries, or "*", to registry.mirrors',
    };
  }
}

function* repeatedObjects({ objects }: Output): Iterable<Problem> {
  const seen = new Set<string>();
  for (const object of objects) {
    const isRepeated = seen.has(keyOf(object));
    if (isRepeated && objects.some((other) => isFromManifests(other) && keyOf(other) === keyOf(object))) {
      yield {
        path: ['manifests'],
        message: `the install has ${nameOf(object)} already`,
        remedy: 'remove it from manifests, and change it with "patches"',
      };
    } else if (isRepeated) {
      yield {
        path: [],
        message: `two parts of this install both hold ${nameOf(object)}`,
        remedy: 'give one of them another name or namespace',
      };
    }
    seen.add(keyOf(object));
  }
}
