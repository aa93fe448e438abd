import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

const BUILT_INS =
  'Array, Boolean, JSON, Map, Math, Number, Object, Promise, Reflect, RegExp, Set, String, Symbol';

// See kept.ts.
const keptAcrossFiles = {};

/** In Jest's sandbox each read of a global is a slow call into Node. A constant of the same name is read directly. */
export default class Environment extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    this.global.keptAcrossFiles = keptAcrossFiles;
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.getVmContext());
  }
}
