/** Major, minor and patch. A missing patch is 0; a prefix such as `v` and a suffix such as `-eks` are ignored. */
export function versionParts(version: string): [number, number, number] {
  const [, major = '0', minor = '0', patch = '0'] = /(\d+)\.(\d+)(?:\.(\d+))?/.exec(version) ?? [];
  return [Number(major), Number(minor), Number(patch)];
}

export function compareVersions(left: string, right: string): number {
  const [a, b] = [versionParts(left), versionParts(right)];
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}

export function atLeast(version: string, minimum: string): boolean {
  return compareVersions(version, minimum) >= 0;
}

/** `1.22` for `1.22.1`. */
export function minorOf(version: string): string {
  return versionParts(version).slice(0, 2).join('.');
}

/** `1.23` for `1.22.1`. */
export function nextMinor(version: string): string {
  const [major, minor] = versionParts(version);
  return `${major}.${minor + 1}`;
}

/** `1.21` for `1.22.1`. */
export function previousMinor(version: string): string {
  const [major, minor] = versionParts(version);
  return `${major}.${minor - 1}`;
}

/** How many minors `to` is ahead of `from`; negative when it is behind. */
export function minorDistance(from: string, to: string): number {
  return versionParts(to)[1] - versionParts(from)[1];
}

/** Drops the prefix of a release tag: `knative-v1.22.1` and `v1.22.1` are `1.22.1`. */
export function bareVersion(text: string): string {
  return text.trim().replace(/^(knative-)?v?/i, '');
}
