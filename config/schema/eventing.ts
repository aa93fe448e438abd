import * as z from 'zod';
import { checksum, configMaps, key, section, version } from './values.js';

export const eventing = section('EventingConfig', {
  version: key(version, "Eventing's release, of Serving's minor.", "the newest known of Serving's minor"),
  broker: key(
    z.enum(['in-memory', 'none']),
    '`in-memory` adds the in-memory channel and the channel-based broker to the core.',
    'in-memory',
  ),
  connectors: key(
    z.boolean(),
    'With `false`, the images of the optional sources, sinks and transformers are left out, and those cannot start.',
    'true',
  ),
  manifest: key(
    section('EventingManifestSource', {
      source: key(
        z.string().min(1, 'write a path or a URL'),
        "A path or URL. `{version}` stands for the release, and `{file}` for each file's published name.",
        'the official URL',
      ),
      sha256: key(
        z.record(z.string(), checksum),
        'The checksum that a file must have, by its published name.',
      ),
    }),
    "Where the release's files come from.",
    'the official files',
  ),
  config: key(
    configMaps,
    "Keys of Eventing's ConfigMaps, named with or without `config-`, checked against the release's files.",
  ),
});
