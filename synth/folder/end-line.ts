/** How a comment starts, by the ending of a file's name. JSON has none, and a certificate stays as it was given. */
const COMMENTS: Readonly<Record<string, string>> = { yaml: '#', toml: '#', cfg: '#', zone: ';' };

/**
 * The comment that ends the file at `path`. A truncated file lacks it and an edited one keeps it; a checksum could
 * not tell the two apart.
 * It names the path, so that a user's copy of the file is not taken for ours.
 */
export function endLineOf(path: string): string | undefined {
  const comment = COMMENTS[path.slice(path.lastIndexOf('.') + 1)];
  // Flux's copy of a phase file has the same bytes.
  const name = path.replace(/^extras\/gitops\/([^/]+)\/(?=\1\.yaml$)/, '');
  return comment && `${comment} End of ${name} from cdk8s-knative. Keep this line.`;
}

export function withEndLine(path: string, text: string): string {
  const line = endLineOf(path);
  return line ? `${text}${line}\n` : text;
}

/** True when the end line is anywhere in the text, since an object may have been appended. */
export function hasEndLine(path: string, text: string): boolean {
  const line = endLineOf(path);
  return line !== undefined && text.includes(line);
}
