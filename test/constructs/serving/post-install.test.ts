import { expect, test } from '@jest/globals';
import { PostInstallJobs } from '../../../constructs/serving/post-install.js';
import { built } from '../../support/third-party.js';

test.each([
  ['1.14.2', ['storage-version-migration-serving-1-14-2']],
  ['1.15.0', ['storage-version-migration-serving-1-15-0', 'cleanup-serving-1-15-0']],
])('the Jobs of %s are named by that version', (version, names) => {
  expect(built(PostInstallJobs, { version }).map(({ metadata }) => metadata.name)).toEqual(names);
});
