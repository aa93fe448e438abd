import base from './jest.config.js';

// The tests that need a control plane, a server, an installed program or the packed library.
export default {
  ...base,
  testMatch: ['**/*.cluster.test.ts'],
  // Much of a control-plane test is waiting for controllers.
  maxWorkers: 4,
  testEnvironment: '<rootDir>/test/support/shared-sandbox/environment.js',
  runtime: '<rootDir>/test/support/shared-sandbox/runtime.js',
  testSequencer: '<rootDir>/test/support/sequencer.js',
};
