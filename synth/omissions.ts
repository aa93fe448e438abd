import type { KnativeConfig } from '../config/types.js';
import { nameOf } from '../core/manifest.js';
import { MAGIC_DOMAIN, type Installation } from '../core/settings.js';
import { listed } from '../core/text.js';
import { extraFiles } from './files.js';

/** What a configuration asks for and a bare list of its objects cannot carry, a sentence each. */
export function* omissionsOf(config: KnativeConfig, installation: Installation): Iterable<string> {
  const { istioOperator, foreignFields, settings } = installation;
  if (istioOperator)
    yield 'Istio comes through istioctl, so neither it nor its settings are among these objects. `apply` installs it.';
  if (foreignFields.length > 0)
    yield `The settings for ${listed(foreignFields.map(nameOf))}, which something else installed, are not among these objects. \`apply\` sets them, and \`synth --dist\` writes them to a file.`;
  if (settings.domain === MAGIC_DOMAIN)
    yield `These objects set no domain: only \`apply\` can compute ${MAGIC_DOMAIN} from the load balancer's address.`;
  const files = Object.keys(extraFiles(config, installation));
  if (files.length > 0) yield `Only \`synth --dist\` writes ${listed(files)}.`;
}
