// The result files as flat lists of points, figures and runs, and the choice of the charts' x axis.

const files = pageData;
const severalFiles = files.length > 1;

/** The varied name under which a listed point has its own text. */
const LABEL = 'label';

const settingsText = (point, names = Object.keys(point)) =>
  names.map(name => (name === LABEL ? '' : name + '=') + point[name]).join(', ');
const pointKey = point => JSON.stringify(Object.entries(point ?? {}).sort());

const points = files.flatMap(file => file.points.map(point =>
  ({...point, file, key: pointKey(point.point), label: point.label || settingsText(point.point)})));

const figures = points.flatMap(point => (point.figures ?? []).map(figure => ({
  ...figure,
  point,
  file: point.file,
  baseline: point.file.gains?.[0]?.baseline ?? point.figures[0].binding,
})));

const runs = files
  .flatMap(file => file.runs.map(run => ({...run, file})))
  .map((run, index) => {
    const key = pointKey(run.point);
    const point = points.find(point => point.file === run.file && point.key === key);
    return {...run, number: index + 1, label: point?.label ?? settingsText(run.point ?? {})};
  });

const simulatedFirst = (a, b) => (b === 'simulated') - (a === 'simulated');
const modes = distinct(figures.map(figure => figure.mode)).sort(simulatedFirst);
const searchedModes = new Set(modes.filter(mode => runs.some(run => run.search)
  && runs.every(run => run.mode !== mode || run.search)));
const bindings = distinct([...figures, ...runs].map(each => each.binding));
const hasGain = figure => figure.gain?.median != null || (figure.binding !== figure.baseline && !!figure.gainWithheld);
const hasNormalized = figure => figure.binding !== figure.baseline
  && (figure.normalizedGain != null || (!!figure.normalizedWithheld && !/not.measured/.test(figure.normalizedWithheld)));

function modeOf(mode) {
  const {name, meaning} = MODES.get(mode) ?? {name: mode, meaning: ''};
  return searchedModes.has(mode)
    ? {name: `${name}, within a p99 limit`, meaning: 'The highest rate at which the p99 latency stayed within its limit.'}
    : {name, meaning};
}

/** A median with its confidence interval or, where the repeats are too few for one, with their range. */
function spread(estimate) {
  const {median, low, high, min, max} = estimate ?? {};
  if (low != null && high != null) return {y: median, low, high, span: '95% interval'};
  return min < max ? {y: median, low: min, high: max, span: 'Range'} : {y: median};
}

/** The binding, and its file where there are several. */
const nameOf = each => severalFiles ? `${each.binding} (${each.file.name})` : each.binding;

// Marks, and reasons for withholding, are RunMark's. The page decides none of them.
const glossary = new Map(Object.entries(files[0].glossary));
const markWords = id => glossary.get(id)?.words ?? String(id).replace(/_/g, ' ');
const whyWithheld = id => glossary.get(id)?.reason ?? markWords(id);
const withheldCell = id => id && el('span.why', {title: whyWithheld(id)}, shorten(markWords(id), 40));
const marksIn = ids => Array.isArray(ids) ? ids : [];

/** What says how a run was made or what limited it, beside its marks. */
function labelsOf(run) {
  return [
    run.diagnosis?.harnessLimited && !run.withheld && 'harness-limited',
    run.search && !searchedModes.has(run.mode) && 'p99 search',
  ].filter(Boolean);
}

const marksOf = run => [...marksIn(run.marks), ...labelsOf(run)];

const runsByFigure = groupBy(runs, run => JSON.stringify([run.file.name, run.label, run.binding, run.mode]));
const runsOf = figure =>
  runsByFigure.get(JSON.stringify([figure.file.name, figure.point.label, figure.binding, figure.mode])) ?? [];
const badges = marks => distinct(marks).map(mark => el('span.badge', {title: glossary.get(mark)?.reason ?? ''}, markWords(mark)));

/**
 * Null if nothing varies. Otherwise x(point) is a point's place on the axis, and rest(point) names the other varied
 * properties. Points that are a list, and not the cross of some properties, go by their first number if that tells them
 * apart, and else by their labels.
 */
const axis = (() => {
  if (points.every(point => point.label === '')) return null;
  const name = files[0].varied?.[0];
  const x = point => String(point.point[name]);
  const others = distinct(points.flatMap(point => Object.keys(point.point))).filter(other => other !== name);
  // One that only follows the axis, as readproportion follows updateproportion, would give each point a line of its own.
  const free = others.filter(other => [...groupBy(points, x).values()]
    .some(group => distinct(group.map(point => point.point[other])).length > 1));
  const rest = point => settingsText(point.point, (free.length > 0 ? free : others).filter(other => other in point.point));
  const values = distinct(points.map(x));
  const numeric = values.every(value => value.trim() !== '' && Number.isFinite(Number(value)));
  const shared = name != null && points.every(point => point.file.varied?.[0] === name && name in point.point);
  const crossed = [...groupBy(points, rest).values()].some(group => distinct(group.map(x)).length > 1);
  const alone = files.every(file => distinct(file.points.map(x)).length === file.points.length);
  if (shared && alone && values.length > 1 && numeric && name !== LABEL) {
    return {name, x, rest: () => '', values, numeric};
  }
  if (!shared || !crossed) {
    const label = point => point.label || point.file.name;
    return {name: '', x: label, rest: () => '', values: distinct(points.map(label)), numeric: false};
  }
  return {name: name === LABEL ? '' : name, x, rest, values, numeric};
})();
