// These are not in index.ts, because importing that loads every operation.
export { CannotRun, ExplainedError, Refused } from '../core/errors.js';
export { InvalidConfiguration, type KeyPath, type Problem } from '../core/problem.js';
export { ChangeRefused, NoCluster, TimedOut } from '../installer/operations/errors.js';
