export { equivalentKeys } from './carry.js';
export { istioGatewaysIn, listedIn, type IstioGatewayEntry } from './gateways.js';
export { withOwnKeys } from './own-keys.js';
export { configProblems, liveKeyComplaints } from './problems.js';
export { translateConfig, type Translation } from './translate.js';
export { configKey, configText, meansTheSame } from './values.js';
