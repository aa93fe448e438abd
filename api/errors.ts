// Apart from index.ts, which loads every operation.
export { CannotRun, ExplainedError, Refused } from '../core/errors.js';
export { InvalidConfiguration, type KeyPath, type Problem } from '../core/problem.js';
export { ChangeRefused, NoCluster, TimedOut } from '../installer/operations/errors.js';
