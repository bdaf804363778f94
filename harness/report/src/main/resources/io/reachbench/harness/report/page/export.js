// Takes the place of dom.js and chart.js where there is no browser. It collects the page's charts and tables as plain
// data, for FigureSet. An element is just its text.

const pageData = JSON.parse(host.data());
const exported = {about: [], charts: [], tables: []};
const document = {body: {append() {}}};
const drawn = new Map();

/** Where the charts that are described next belong: a subfolder, and words to add to their titles. */
let place = {folder: '', name: ''};

const textOf = (...parts) => parts.flat(Infinity).filter(part => part != null && part !== false).map(String).join('');

function el(selector, ...children) {
  if (children[0]?.constructor === Object) children.shift();
  const text = textOf(children);
  return selector === 'small' ? ` [${text}]` : selector === 'span.badge' ? ` (${text})` : selector === 'br' ? ' ' : text;
}

const swatch = () => '';
const picker = () => '';

/** Gives its name to the tables that it holds, which were described just before. */
function section(id, title) {
  exported.tables.filter(each => !each.title).forEach(each => Object.assign(each, {title, file: fileName(title)}));
  return {id, firstChild: {}};
}

function table(columns, rows) {
  const filled = filledColumns(columns, rows);
  if (filled.length === 0) return '';
  exported.tables.push({table: {
    headings: filled.map(({name, numeric, prose}) => ({name, numeric: !!numeric, prose: !!prose})),
    rows: rows.map((_, i) => filled.map(column => textOf(column.cells[i]).trim())),
  }});
  return '';
}

function chart(spec) {
  const series = shownSeries(spec);
  if (series.length === 0) return null;
  const data = series.flatMap(each => each.data);
  const values = [...data.flatMap(datum => [datum.y, datum.low, datum.high]), spec.reference?.y].filter(Number.isFinite);
  const title = [spec.title, place.name].filter(Boolean).join(', ');
  exported.charts.push({
    title,
    file: place.folder + [place.name, spec.title].filter(Boolean).map(fileName).join('-'),
    notes: [spec.note].flat().filter(Boolean),
    legend: spec.legend !== false,
    reference: spec.reference ? spec.reference.y : null,
    x: exportedAxis(spec.x, data.map(datum => datum.x), true),
    y: exportedAxis(spec.y, values, false),
    series: series.map(({name, kind, hollow, look, data}) => ({
      name, kind, hollow: !!hollow, look: exportedLook(look),
      data: data.map(datum => ({
        x: datum.x, y: datum.y, low: datum.low, high: datum.high, look: datum.look && exportedLook(datum.look),
        label: datum.note ? 'withheld' : kind === 'bar' && datum.y != null ? spec.y.format(datum.y) : datum.label ?? '',
      })),
    })),
  });
  return '';
}

const SYMBOL_CORNERS = new Map([['rect', '1 1 9 1 9 9 1 9'], ['triangle', '5 0 10 10 0 10'], ['diamond', '5 -1 11 5 5 11 -1 5']]);

/** A symbol is its corners in a square of 10, or none for a circle. */
const exportedLook = ({color, symbol, decal, dash}) => ({
  color,
  corners: ((SYMBOL_CORNERS.get(symbol) ?? symbol).match(/-?\d+/g) ?? []).map(Number),
  outlined: symbol === 'emptyCircle',
  hatch: decal?.rotation,
  dotted: decal?.symbol === 'circle',
  dash: Array.isArray(dash) ? dash : [],
});

/** With this few x values, each gets a tick. */
const MAX_VALUE_TICKS = 10;

function exportedAxis({name = '', categories, format, log, base, max, steps}, values, isX) {
  if (categories) {
    const ticks = categories.map((label, value) => ({value, label}));
    return {name, min: -0.5, max: categories.length - 0.5, log: false, categorical: true, ordered: !!steps, ticks};
  }
  const positive = values.filter(value => value > 0);
  const isLog = !!log && positive.length > 0;
  const shown = distinct(isLog ? positive : values).sort((a, b) => a - b);
  const [low, high] = [shown[0], shown[shown.length - 1]];
  const axis = (ticks, min, max, label = format) =>
    ({name, min, max, log: isLog, categorical: false, ordered: true, ticks: ticks.map(value => ({value, label: label(value)}))});
  if (isX && shown.length > 1 && shown.length <= MAX_VALUE_TICKS && shown.every(value => Number(value.toPrecision(4)) === value)) {
    const margin = isLog ? (high / low) ** 0.05 : (high - low) * 0.05;
    const label = value => high < 10000 || value % 1000 !== 0 ? String(value) : format(value);
    return isLog ? axis(shown, low / margin, high * margin, label) : axis(shown, low - margin, high + margin, label);
  }
  const ticks = isLog ? logTicks(low, high, base) : linearTicks(Math.min(0, low), max ?? high);
  return axis(ticks, ticks[0], ticks[ticks.length - 1]);
}

function linearTicks(low, high) {
  const span = high > low ? high - low : 1;
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = power * [1, 2, 5, 10].find(factor => span / (factor * power) <= 6);
  const first = Math.floor(low / step);
  return Array.from({length: Math.ceil((low + span) / step - 1e-9) - first + 1}, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

function logTicks(low, high, base = 10) {
  const factors = base === 10 && high / low < 100 ? [1, 2, 5] : [1];
  const exponent = value => Math.floor(Math.log(value) / Math.log(base));
  const all = Array.from({length: exponent(high) - exponent(low) + 4}, (_, i) => base ** (exponent(low) - 1 + i))
    .flatMap(power => factors.map(factor => factor * power));
  const first = all.findLastIndex(tick => tick <= low);
  return all.slice(first, Math.max(first + 1, all.findIndex(tick => tick >= high)) + 1);
}
