import { CannotRun } from '../../../core/errors.js';
import { invalidAt, InvalidConfiguration } from '../../../core/problem.js';
import { isPublished } from '../../../releases/files/index.js';
import { imagesOf, minorsOf, versionsOf, type ReleasedComponent } from '../../../releases/index.js';
import { atLeast, minorOf } from '../../../releases/version.js';
import { namedRelease } from '../add-on.js';

/** One release of a component: its facts, and the conditions that tell it from the others. */
export class Release {
  readonly version: string;

  constructor(
    readonly component: ReleasedComponent,
    wanted: string,
  ) {
    const version = namedRelease(component, String(wanted));
    if (!version) throw unknownRelease(component, String(wanted));
    this.version = version;
  }

  since(version: string): boolean {
    return atLeast(this.version, version);
  }

  before(version: string): boolean {
    return !this.since(version);
  }

  /** The image of a program, named by the last segment of its path. */
  image(program: string): string {
    const image = imagesOf(this.component, this.version)[program];
    if (image) return image;
    throw new CannotRun(
      `${this.component} ${this.version} has no image "${program}" on record`,
      'Give the workload that uses it a condition on the release.',
    );
  }
}

function unknownRelease(component: ReleasedComponent, wanted: string): InvalidConfiguration {
  const patches = versionsOf(component).filter((version) => minorOf(version) === minorOf(wanted));
  const known = patches.length > 0 ? patches : minorsOf(component);
  return invalidAt(
    ['version'],
    `${component} has no known release "${wanted}"`,
    `use one of: ${known.join(', ')}${isPublished(component) ? '; or write a later release in full' : ''}`,
  );
}

/** The items if the condition holds, to spread into a list. */
export function when<Item>(condition: boolean, ...items: Item[]): Item[] {
  return condition ? items : [];
}
