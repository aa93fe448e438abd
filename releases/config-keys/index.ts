export {
  CONFIG_MAPS,
  findKeys,
  isOpenEnded,
  keysOf,
  restartedBy,
  rollsUserPods,
  SERVING_KEYS,
  shortName,
} from './catalog.js';
export { RESOURCES } from './define.js';
export { EVENTING_KEYS } from './eventing.js';
export { FLAG } from './features.js';
export { counterpartsOf, type Counterpart, type KeyName } from './renames.js';
export type { Catalog, ConfigKey, Format, Range, ValueType } from './types.js';
