import { expect, test } from '@jest/globals';
import { lacksNewAccount } from '../../../installer/engine/dry-run.js';

// As Knative 1.23.0 words it.
const REJECTION =
  'admission webhook "validation.webhook.serving.knative.dev" denied the request: validation callback failed: dry run failed with pods "dry-run-validation" is forbidden: error looking up service account team/shop: serviceaccount "shop" not found: spec.template';
const object = (kind: string, name: string) => ({ apiVersion: 'v1', kind, metadata: { name } });

test('a missing service account is no reason to refuse, if the same apply creates it', () => {
  expect(lacksNewAccount(REJECTION, [object('ServiceAccount', 'shop')])).toBe(true);
  expect(lacksNewAccount(REJECTION, [object('ServiceAccount', 'blog'), object('Secret', 'shop')])).toBe(
    false,
  );
  expect(lacksNewAccount('denied the request', [object('ServiceAccount', 'shop')])).toBe(false);
});
