export {
  CONFIG_MAPS,
  findKeys,
  isOpenEnded,
  keysOf,
  restartedBy,
  rollsUserPods,
  shortName,
} from './catalog.js';
export { RESOURCES } from './define.js';
export { counterpartsOf, type Counterpart, type KeyName } from './renames.js';
export type { ConfigKey, Format, Range, ValueType } from './types.js';
