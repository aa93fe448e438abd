import { toJsonSchema } from '../../config/json-schema.js';
import * as library from '../../api/library.js';
import { allCommands } from '../../cli/program.js';

/** The names that users' programs and files rely on. */
export function publicNames() {
  const { definitions, ...file } = toJsonSchema();
  return [
    ...Object.keys(library).map((name) => `export ${name}`),
    ...Object.entries({ file, ...definitions }).flatMap(([section, { properties = {} }]) =>
      Object.keys(properties).map((key) => `key ${section}.${key}`),
    ),
    ...allCommands().flatMap(({ words, command }) =>
      command.options.map(({ long }) => `command ${words.join(' ')} ${long}`),
    ),
  ];
}
