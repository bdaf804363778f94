// Elements, numbers and the words for the figures. Text reaches the page only through el(), and so never as markup.

const NONE = '–';

/** el('p.note', {title: 'x'}, 'text', child). Children that are null, false or empty are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(node, children.shift());
  node.append(...children.flat(Infinity).filter(child => child != null && child !== false && child !== ''));
  return node;
}

function section(id, title, lead, ...children) {
  return el('section', {id}, el('h2', title), lead && el('p.lead', lead), children);
}

/** Columns are {name, cell, numeric}. One that is empty in every row is left out. */
function table(columns, rows) {
  const filled = columns
    .map(column => ({...column, cells: rows.map(column.cell)}))
    .filter(({cells}) => cells.some(cell => cell != null && cell !== '' && cell !== NONE && cell.length !== 0));
  const kind = column => column.numeric ? '.number' : column.prose ? '.prose' : '';
  return el('div.scroll', {tabIndex: 0}, el('table',
    el('thead', el('tr', filled.map(column => el('th' + kind(column), {scope: 'col'}, column.name)))),
    el('tbody', rows.map((_, i) => el('tr', filled.map(column => el('td' + kind(column), column.cells[i])))))));
}

/** A labelled drop-down list that calls back with the index chosen. */
function picker(label, names, chosen, onChange) {
  const select = el('select', names.map(name => el('option', name)));
  select.selectedIndex = chosen;
  select.onchange = () => onChange(select.selectedIndex);
  return el('label.picker', label, select);
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const distinct = items => [...new Set(items)];
const largest = numbers => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = numbers => numbers.reduce((a, b) => Math.min(a, b), Infinity);
const plural = (n, word) => `${n} ${word}${n === 1 ? '' : 's'}`;
const capital = text => text.charAt(0).toUpperCase() + text.slice(1);
const shorten = (text, limit) => text.length > limit ? text.slice(0, limit - 1) + '…' : text;
const identifierWords = name => name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_]/g, ' ').toLowerCase()
  .replace(/\b(cpu|gc|jit|wal)\b/g, word => word.toUpperCase());

const orNone = format => value => typeof value === 'number' ? format(value) : NONE;
const threeDigits = value => String(Number(value.toPrecision(3)));
const scaled = (base, units) => orNone(value => {
  let unit = 0;
  for (; Math.abs(value) >= base - 0.5 && unit < units.length - 1; unit++) value /= base;
  return threeDigits(value) + units[unit];
});
const compact = scaled(1000, ['', ' K', ' M', ' G', ' T']);
const micros = scaled(1000, [' µs', ' ms', ' s']);
const bytes = scaled(1024, [' B', ' KB', ' MB', ' GB', ' TB']);
const whole = orNone(value => Math.round(value).toLocaleString('en-US'));
const percent = orNone(value => threeDigits(100 * value) + '%');
const times = orNone(value => value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0) + '×');
const rate = orNone(value => compact(value) + ' op/s');

const MODES = new Map([
  ['simulated', {
    name: 'Simulated rack',
    meaning: 'The same code in virtual time, as a rack with a machine for each server would run it.',
  }],
  ['uncapped', {name: 'Uncapped', meaning: 'Run flat out: the real throughput of this machine.'}],
  ['capped', {
    name: 'Capped (emulated capacity)',
    meaning: 'Every server is held to one rate, to show how a rack behaves when its servers are the limit.',
  }],
  ['rotation', {
    name: 'Server rotation',
    meaning: 'The busiest server runs beside each other one in turn, and the rounds are summed to a rack.',
  }],
]);
const NORMALIZED = {
  name: 'Normalized',
  meaning: 'Operations for each request at the busiest server: what balance is worth. It is counted, not timed.',
};
