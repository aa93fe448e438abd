import process from 'node:process';
import Environment from '../environment.js';

const shared = [];

/** One sandbox for all files of a worker, so that the modules which runtime.js keeps belong to it. */
export default class SharedEnvironment extends Environment {
  constructor(config, context) {
    if (shared.length > 0) return shared[0];
    super(config, context);
    // In watch mode the source changes between runs.
    this.isShared = !config.globalConfig.watch && !config.globalConfig.watchAll;
    if (this.isShared) shared.push(this);
  }

  async teardown() {
    if (!this.isShared) return super.teardown();
    // The sandbox has a copy of the variables, which tests change freely.
    const { env } = this.global.process;
    for (const name of Object.keys(env)) delete env[name];
    Object.assign(env, process.env);
    // Jest would add the next file's handlers to these, and report each test twice.
    this.global[Symbol.for('EVENT_HANDLERS')] = undefined;
  }
}
