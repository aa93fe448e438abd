import base from './jest.config.js';

// The tests that need a cluster with real pods. They pack the command line themselves.
export default {
  ...base,
  testMatch: ['**/*.e2e.ts'],
  globalSetup: '<rootDir>/test/e2e/pack.js',
  // The files share one cluster.
  maxWorkers: 1,
  testTimeout: 1_200_000,
  verbose: true,
};
