// Not the package's index, which also loads its high-level constructs and slows every start.
export * as k8s from 'cdk8s-plus-27/lib/imports/k8s.js';
