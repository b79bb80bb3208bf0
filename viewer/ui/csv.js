/** @param {string|number|null} value */
function cell(value) {
  if (typeof value !== 'string') return value === null ? '' : String(value);
  // A spreadsheet would run text that begins like a formula, even in quotes.
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return `"${text.replace(/"/g, '""')}"`;
}

/** @param {(string|number|null)[][]} rows */
export function csvOf(rows) {
  return rows.map(row => `${row.map(cell).join(',')}\r\n`).join('');
}
