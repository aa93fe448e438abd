import type { KeyPath } from '../../../core/problem.js';
import type { AppRevision, KnativeAppProps } from '../props/types.js';
import { PodWriter } from './pod.js';
import { templateOf, type AppName, type ServiceManifest } from './service.js';

/** A Revision's template, and the props that it was written from. */
export interface WrittenRevision {
  readonly props: AppRevision;
  readonly template: ServiceManifest['spec']['template'];
  readonly writer: PodWriter;
}

/** An earlier Revision that a share of `traffic` describes. */
export interface DescribedRevision extends WrittenRevision {
  /** Of the share. */
  readonly index: number;
  /** Where its props stand. */
  readonly path: KeyPath;
}

export function describedRevisions({ traffic = [] }: KnativeAppProps, app: AppName): DescribedRevision[] {
  return traffic.flatMap(({ revision, template: props }, index) => {
    if (!props) return [];
    const writer = new PodWriter(app.namespace);
    const template = templateOf({ ...props, revision }, app.name, writer);
    return [{ index, path: ['traffic', index, 'template'], props, template, writer }];
  });
}
