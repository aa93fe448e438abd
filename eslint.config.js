import eslint from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

// scripts/lint/ checks the layout: who may import what.
export default defineConfig(
  { ignores: ['lib/', 'dist/', 'imports/', 'coverage/', 'test/fixtures/consumer/'] },
  eslint.configs.recommended,
  typescript.configs.strict,
  {
    files: ['**/*.ts'],
    ignores: ['test/**', 'examples/**'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'max-lines': ['error', { max: 300, skipBlankLines: true, skipComments: true }],
    },
  },
  { files: ['config/types.ts'], rules: { 'max-lines': 'off' } },
  {
    rules: {
      '@typescript-eslint/no-dynamic-delete': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
);
