export function isUrl(source: string): boolean {
  return /^https?:\/\//i.test(source);
}

/** A URL without its user, password and query, any of which may be a credential. It need not be valid. */
export function printableUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped slash, "?" or "#" in a password makes the parser take the user for the host.
  const isAmbiguous = !parsed?.host || /^[^/]*\/\/[^/?#@]*:.*[/\\?#].*@/.test(url);
  if (isAmbiguous) return url.replace(/^(\w+:\/\/)?.*@/s, '$1').replace(/[?#].*/s, '');
  return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
}

/** The `Authorization` header for a URL's user and password, if it has them. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(`${unescaped(username)}:${unescaped(password)}`).toString('base64')}`;
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
