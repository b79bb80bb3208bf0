/** @typedef {import('../protocol').PatchStep} PatchStep */

/**
 * @param {any} node
 * @param {string[]} path
 * @param {PatchStep} step
 * @returns {any}
 */
function changed(node, [key, ...rest], step) {
  if (key === undefined) return step.value;
  const op = rest.length > 0 ? 'replace' : step.op;
  const value = changed(node[key], rest, step);
  if (Array.isArray(node)) {
    const items = node.slice();
    const index = key === '-' ? node.length : Number(key);
    items.splice(index, op === 'add' ? 0 : 1, ...(op === 'remove' ? [] : [value]));
    return items;
  }
  const members = {...node, [key]: value};
  if (op === 'remove') delete members[key];
  return members;
}

/**
 * Applies the add, remove and replace steps of RFC 6902. The result shares what is unchanged.
 * @template T
 * @param {T} value
 * @param {PatchStep[]} steps
 * @returns {T}
 */
export function patched(value, steps) {
  return steps.reduce((node, step) => {
    const path = step.path.split('/').slice(1);
    return changed(node, path.map(key => key.replace(/~1/g, '/').replace(/~0/g, '~')), step);
  }, value);
}
