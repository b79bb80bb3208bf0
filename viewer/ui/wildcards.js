/**
 * Tests names as the server does: a name fits if it equals the pattern, or matches it as a shell's
 * wildcard with `*`, `?` and `[...]`.
 * @param {string} pattern
 * @returns {(name: string) => boolean}
 */
export function wildcardTest(pattern) {
  const source =
      pattern.replace(/\[([!^]?)(\]?[^\]]*)\]|\*+|\\?[^]/gu, (token, negated, members) => {
        if (members) return `[${negated ? '^' : ''}${members.replace(/[\\\]]/g, '\\$&')}]`;
        if (token[0] === '*') return '.*';
        if (token === '?') return '.';
        return token.replace(/^\\(?=[^])/, '').replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
      });
  try {
    const expression = new RegExp(`^${source}$`, 'su');
    return name => name === pattern || expression.test(name);
  } catch (error) {
    // A backward range such as [z-a] matches nothing.
    return name => name === pattern;
  }
}
