import type { LoadedConfig } from '../config/load.js';
import { withoutKnockOns } from '../constructs/knative/rules/knock-ons.js';
import { formatPath, InvalidConfiguration, sortProblems, type Problem } from '../core/problem.js';

/** The file's own problems and those of its meaning, in one error, each with its place. */
export function invalidConfiguration(loaded: LoadedConfig, found: readonly Problem[]): InvalidConfiguration {
  // Several rules may object to one ConfigMap or key. The first knows most.
  const firsts = found.filter((problem) => {
    const first = found.find(({ path }) => formatPath(path) === formatPath(problem.path));
    return first === problem || problem.path[0] !== 'config';
  });
  // A problem with no key of its own, such as a repeated object, mostly follows from another.
  const keyed = firsts.filter(({ path }) => path.length > 0);
  const located = withoutKnockOns(keyed.length > 0 ? keyed : firsts, loaded.leftOut).map((problem) => ({
    location: loaded.locate(problem.path),
    ...problem,
  }));
  return new InvalidConfiguration(sortProblems([...loaded.problems, ...located]));
}
