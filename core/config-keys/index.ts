export { equivalentKeys } from './carry.js';
export { configProblems } from './problems.js';
export { translateConfig, type Translation } from './translate.js';
export { configText } from './values.js';
