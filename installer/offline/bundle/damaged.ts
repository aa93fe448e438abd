import { Refused } from '../../../core/errors.js';

export class DamagedBundle extends Refused {
  constructor(reason: string) {
    super(
      `the bundle is damaged or unsafe: ${reason}`,
      'Nothing was pushed or written. Copy the file again, or make a new one with `bundle create`.',
    );
  }
}
