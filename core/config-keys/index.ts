export { equivalentKeys } from './carry.js';
export { liveKeyComplaints } from './live.js';
export { configProblems } from './problems.js';
export { translateConfig, type Translation } from './translate.js';
export { configText } from './values.js';
