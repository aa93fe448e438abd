// The tests that need nothing but Node and this checkout. jest.cluster.config.js has the rest.
export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts', '!**/*.cluster.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.\\.?/.*)\\.js$': '$1' },
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023', experimental: { keepImportAttributes: true } } }],
  },
  testEnvironment: '<rootDir>/test/support/environment.js',
  testEnvironmentOptions: { globalsCleanup: 'off' },
  globalSetup: '<rootDir>/test/support/global-setup.js',
  // Generous, because a limit here only catches a hang: speed is measured in bench/.
  testTimeout: 300_000,
  maxWorkers: 2,
};
