// Numbers, and the words for the figures.

const NONE = '–';

/** A table's columns, which are {name, cell, numeric, prose}, with their cells. One that is empty in every row is left out. */
const filledColumns = (columns, rows) => columns
  .map(column => ({...column, cells: rows.map(column.cell)}))
  .filter(({cells}) => cells.some(cell => cell != null && cell !== '' && cell !== NONE && cell.length !== 0));

/** A chart's series that have a value or say why not. None if there is no value at all. */
function shownSeries({series}) {
  const hasValue = each => each.data.some(datum => datum.y != null);
  return !series.some(hasValue) ? [] : series
    .filter(each => hasValue(each) || each.data.some(datum => datum.note))
    .map(each => hasValue(each) ? each : {...each, name: `${each.name} (withheld)`});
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

const fileName = title => title.toLowerCase().replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '').slice(0, 80) || 'chart';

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
const whole = orNone(value => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ','));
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
