export { equivalentKeys } from './carry.js';
export { istioGatewaysIn, listedIn, type IstioGatewayEntry } from './gateways.js';
export { meansTheSame } from './meaning.js';
export { liveKeyComplaints } from './live.js';
export { configProblems } from './problems.js';
export { translateConfig, type Translation } from './translate.js';
export { configKey, configText } from './values.js';
