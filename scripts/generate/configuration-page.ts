import { referenceOf, toJsonSchema, type JsonSchema } from '../../config/json-schema.js';

const INTRODUCTION = `# Configuration

<!-- Made from config/schema/ by \`npm run generate\`. Do not edit. -->

Every key of \`knative.yaml\`. Only \`version\` is required, and the library's \`Knative\` construct takes the same
keys as props. [The configuration file](configuration-file.md) says how a file is read.
`;

// Used in many places, so they have one table of their own.
const SHARED = ['Resources', 'ResourceAmounts', 'ManifestSource', 'ProbeConfig'];

/** The reference page: a table for the top level, and one for each section. */
export function configurationPage(): string {
  const root = toJsonSchema();
  const definitions = root.definitions ?? {};

  function rows({ properties = {}, required = [] }: JsonSchema, prefix: string, depth: number): string[] {
    return Object.entries(properties).flatMap(([key, schema]) => {
      const byDefault = required.includes(key) ? 'required' : (schema.byDefault ?? '');
      const row = `| \`${prefix}${key}\` | ${typeOf(schema)} | ${schema.description ?? ''} | ${byDefault} |`;
      const inner = depth > 0 ? innerSection(schema) : undefined;
      return [
        row,
        ...(inner ? rows(definitions[inner.name] ?? {}, `${prefix}${key}${inner.step}.`, depth - 1) : []),
      ];
    });
  }

  const section = (title: string, lines: readonly string[]): string =>
    [`## ${title}\n`, '| Key | Type | Meaning | Default |', '| --- | --- | --- | --- |', ...lines, ''].join(
      '\n',
    );
  const sections = Object.entries(root.properties ?? {}).flatMap(([key, schema]) => {
    const inner = innerSection(schema);
    return inner ? section(key, rows(definitions[inner.name] ?? {}, `${key}${inner.step}.`, Infinity)) : [];
  });
  const shared = SHARED.map((name) => section(name, rows(definitions[name] ?? {}, '', 0)));
  return [INTRODUCTION, section('Top level', rows(root, '', 0)), ...sections, ...shared].join('\n');
}

/** The section that a key holds, directly or as the items of a list or map. */
function innerSection(schema: JsonSchema): { name: string; step: string } | undefined {
  const values = typeof schema.additionalProperties === 'object' ? schema.additionalProperties : undefined;
  const name = referenceOf(schema.items ?? values ?? schema.anyOf?.find(referenceOf) ?? schema);
  if (!name || SHARED.includes(name)) return undefined;
  return { name, step: schema.items ? '[]' : values ? '.<name>' : '' };
}

function typeOf(schema: JsonSchema): string {
  const reference = referenceOf(schema);
  if (reference)
    return SHARED.includes(reference) ? `[${reference}](#${reference.toLowerCase()})` : 'section';
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (typeof schema.additionalProperties === 'object') return `map of ${typeOf(schema.additionalProperties)}`;
  return [schema.type ?? 'any'].flat().join(' or ').replace('string', 'text');
}
