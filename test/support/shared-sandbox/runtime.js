import { URL } from 'node:url';
import Runtime from 'jest-runtime';

const TESTS = new URL('../..', import.meta.url);
const runtimes = new WeakMap();

/**
 * Keeps the product and its dependencies loaded from one file to the next. Loading them, and running them before the
 * optimizing compiler has, is most of what a short file costs. Jest's own modules and all below test/ are loaded anew.
 */
export default class SharedRuntime extends Runtime {
  constructor(config, environment, ...others) {
    if (runtimes.has(environment)) return runtimes.get(environment);
    super(config, environment, ...others);
    if (environment.isShared) runtimes.set(environment, this);
  }

  teardown() {
    if (!runtimes.has(this._environment)) return super.teardown();
    this.restoreAllMocks();
    this.registries.getInternalCjsRegistry().clear();
    const modules = this.registries.getActiveEsmRegistry();
    for (const [key, { status = 'evaluated' }] of modules) {
      const isOfTest = key.startsWith(TESTS.href) || key.startsWith('@jest/globals/');
      if (isOfTest || status !== 'evaluated') modules.delete(key);
    }
    // Between tests Jest refuses an `import()`, but the next file may have one at its top.
    this.enterTestCode();
  }
}
