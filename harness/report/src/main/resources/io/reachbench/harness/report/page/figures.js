// Throughput, gain and latency over all the points: charts, and the table behind them.

const MAX_SERIES = 6;
const THROUGHPUT = {name: 'Throughput (op/s)', format: compact};
const IN_SERVERS = {name: 'Throughput / one server’s cap', format: threeDigits, base: 2};
const GAIN = {name: 'Gain', format: value => threeDigits(value) + '×', base: 2};
const NO_GAIN = {y: 1};

/** What the properties that are often varied mean, with their units. */
const AXIS_TITLES = new Map([
  ['servers', 'Number of servers'],
  ['cache.size', 'Cache size (records)'],
  ['fieldlength', 'Field length (bytes)'],
  ['recordcount', 'Number of records'],
  ['readproportion', 'Share of reads'],
  ['updateproportion', 'Share of updates'],
  ['zipfian.theta', 'Zipf exponent'],
  ['target', 'Offered load (op/s)'],
  ['window', 'Window (outstanding operations)'],
  ['batch', 'Operations in a batch'],
  ['threadcount', 'Client threads'],
  ['snapshot.period', 'Snapshot period'],
  ['popularity.change', 'Change of popularity'],
]);
const axisTitle = property => AXIS_TITLES.get(property) ?? property;

/** Adds the mode to the name of a y axis, so that it stays with the chart when that is saved. */
const inMode = (y, mode) => ({...y, name: `${y.name}${y.log ? ', log scale' : ''}\n${modeOf(mode).name.toLowerCase().replace(/^capped \((.*)\)/, '$1')}`});
const figureDatum = (figure, datum) => figure.withheld ? {y: null, note: whyWithheld(figure.withheld)} : datum;
const gainDatum = figure => ({...spread(figure.gain), note: figure.gain?.median == null && whyWithheld(figure.gainWithheld)});
const normalizedDatum = figure =>
  ({y: figure.normalizedGain, note: figure.normalizedGain == null && whyWithheld(figure.normalizedWithheld)});

/** Puts a binding's variants next to each other. */
const byBinding = some => [...groupBy(some, figure => figure.binding).values()].flat();
const wide = numbers => smallest(numbers) > 0 && largest(numbers) / smallest(numbers) >= 16;

/** The other varied properties, each as name=value. */
const restOf = figure => (axis?.rest(figure.point) ?? '').split(', ').filter(Boolean);

/** One group of figures or, if their lines would crowd a chart, one for each value of the first few other properties. */
function chartGroups() {
  if (!axis) return [{name: '', charts: pointCharts}];
  const lines = own => distinct(own.map(figure => restOf(figure).join())).length * distinct(own.map(nameOf)).length;
  for (let fixed = 0; ; fixed++) {
    const groups = [...groupBy(figures, figure => restOf(figure).slice(0, fixed).join(', '))];
    if (groups.every(([, own]) => lines(own) <= MAX_SERIES) || figures.every(figure => restOf(figure).length <= fixed)) {
      return groups.map(([name, own]) => ({name, charts: () => sweepCharts(own, name, fixed)}));
    }
  }
}

function figuresSection() {
  if (figures.length === 0) return null;
  const body = el('div');
  const groups = chartGroups();
  const show = index => refill(body, groups[index].charts());
  show(0);
  return section('figures', 'Throughput and gain', repeatsNote(),
    winnerCharts(),
    groups.length > 1 && picker('Charts for', groups.map(group => group.name), 0, show),
    body,
    el('h3', 'All figures'),
    figuresTable());
}

function repeatsNote() {
  if (!figures.some(figure => figure.repeats > 1)) return 'Each figure is from one run. Use --repeat to see how much they vary.';
  const spans = distinct(figures.map(figure => spread(figure.throughput).span).filter(Boolean));
  const shown = spans.length > 1 ? '95% confidence interval or, where the repeats are too few for one, their range'
    : spans[0] === 'Range' ? 'range of the repeats, which are too few for a confidence interval' : '95% confidence interval';
  return 'Each figure is the median of its repeats.' + (spans.length > 0 ? ` Whiskers and small print show the ${shown}.` : '');
}

function pointCharts() {
  const look = figure => lookOf(figure.binding, files.indexOf(figure.file));
  const throughput = modes.map(mode => {
    const own = byBinding(figures.filter(figure => figure.mode === mode));
    return chart({
      title: `Throughput: ${mode}`, note: [capNote(own), ...figureNotes(own)], legend: false,
      x: {categories: own.map(nameOf)}, y: inMode(THROUGHPUT, mode),
      series: [{
        kind: 'bar', name: 'throughput', look: look(own[0]),
        data: own.map((figure, x) => ({x, ...figureDatum(figure, spread(figure.throughput)), look: look(figure)})),
      }],
    });
  });
  const measured = modes.filter(mode => figures.some(figure => figure.mode === mode && hasGain(figure)));
  const counted = normalizedFigures(figures);
  const gain = chart({
    title: 'Gain', reference: NO_GAIN, y: gainAxis(figures), note: gainNotes(figures),
    x: {categories: [...measured.map(mode => modeOf(mode).name), ...counted.length > 0 ? [NORMALIZED.name] : []]},
    series: [...groupBy(figures, nameOf)].map(([name, own]) => ({
      kind: 'bar', name, look: look(own[0]),
      data: [
        ...own.filter(hasGain).map(figure => ({x: measured.indexOf(figure.mode), ...gainDatum(figure)})),
        ...normalizedFigures(own).map(figure => ({x: measured.length, ...normalizedDatum(figure)})),
      ],
    })),
  });
  return el('div.charts.narrow', throughput, gain);
}

/** With more named points, bars would be too thin to tell apart. */
const MAX_BAR_GROUPS = 20;
const MAX_STEPS = 10;

/** `group` names the first `fixed` of the other properties, which all these figures share. */
function sweepCharts(shown, group, fixed) {
  const many = !axis.numeric && axis.values.length > MAX_BAR_GROUPS;
  const numbers = axis.values.map(Number).sort((a, b) => a - b);
  const log = axis.numeric && wide(numbers);
  // A zero far below the rest, as for no cache or no skew, has no place on a log scale and would squeeze a linear one.
  const steps = axis.numeric && numbers[0] === 0 && numbers.length <= MAX_STEPS
    && numbers.slice(1).some((value, i) => value - numbers[i] < largest(numbers) / 25);
  const quantity = axisTitle(axis.name) + (log ? ', log scale' : steps ? ', not to scale' : '');
  const name = quantity && group ? `${quantity} (${group})` : quantity || group;
  const x = steps ? {name, categories: numbers.map(String)} : axis.numeric ? {name, format: compact, log} : {name, categories: axis.values};
  const place = value => steps ? numbers.indexOf(Number(value)) : axis.numeric ? Number(value) : axis.values.indexOf(value);
  const against = axis.name && ` against ${axis.name}`;
  const variantOf = figure => [severalFiles && figure.file.name, ...restOf(figure).slice(fixed)].filter(Boolean).join(', ');
  const variants = distinct(shown.map(variantOf));
  const seriesName = figure => figure.binding + (variantOf(figure) && ` (${variantOf(figure)})`);

  function series(some, datum, suffix = '', hollow = false) {
    return [...groupBy(byBinding(some), seriesName)].map(([name, own]) => ({
      name: name + suffix, hollow, kind: axis.numeric ? 'line' : many ? 'mark' : 'bar',
      look: lookOf(own[0].binding, variants.indexOf(variantOf(own[0]))),
      data: own.map(figure => ({x: place(axis.x(figure.point)), ...datum(figure)})).sort((a, b) => a.x - b.x),
    }));
  }

  // Over a logarithmic x, a linear y would make steady growth look explosive.
  const scaledTo = (y, values) => ({...y, log: (log || many) && wide(values.filter(value => value != null))});

  // What stands for a rack comes before what this machine did.
  return [...modes].sort((a, b) => (a === 'uncapped') - (b === 'uncapped')).map(mode => {
    const own = shown.filter(figure => figure.mode === mode);
    // Throughputs under different caps can be joined by a line only in units of the cap.
    const relative = capsOf(own).length > 1;
    const throughput = figure => {
      const unit = relative ? capsOf([figure])[0] : 1;
      const {y, low, high} = spread(figure.throughput);
      const [value, from, to] = [y, low, high].map(each => each == null || !unit ? null : each / unit);
      return figureDatum(figure, {y: value, low: from, high: to});
    };
    const title = what => `${what}${against}: ${mode}`;
    const latency = {format: micros, log: axis.numeric || many};
    const latencies = field => [
      ...series(own, figure => ({y: figure.latencyMicros?.[field]})),
      ...series(own, figure => ({y: figure.intendedLatencyMicros?.[field]}), ', from when due', true),
    ];
    return own.length > 0 && [
      el('h3', modeOf(mode).name),
      el('p.lead', modeOf(mode).meaning),
      el(many ? 'div.charts.stacked' : 'div.charts',
        chart({
          title: title('Throughput'), x, note: [capNote(own), ...figureNotes(own)],
          y: inMode(scaledTo(relative ? IN_SERVERS : THROUGHPUT, own.map(figure => throughput(figure).y)), mode),
          series: series(own, throughput),
        }),
        chart({
          title: title('Gain'), x, reference: NO_GAIN, note: [...gainNotes(own), many && own.some(hasNormalized) && 'The normalized gains are in the table.'],
          y: inMode(scaledTo(gainAxis(own), own.flatMap(figure => [1, figure.gain?.median, figure.normalizedGain])), mode),
          series: [
            ...series(own.filter(hasGain), gainDatum, mode === 'simulated' ? ', simulated' : ', measured'),
            ...series(many ? [] : normalizedFigures(shown), normalizedDatum, ', normalized', true),
          ],
        })),
      el(many ? 'div.charts.stacked' : 'div.charts.narrow',
        chart({
          title: title('p50'), x, y: inMode({...latency, name: 'Median latency'}, mode),
          series: latencies('p50'),
        }),
        chart({
          title: title('p99'), x, y: inMode({...latency, name: 'p99 latency'}, mode),
          series: latencies('p99'),
        }),
        own.some(figure => figure.hitRatio > 0) && chart({
          title: title('Hit ratio'), x, y: {name: 'Hit ratio', format: percent, max: 1},
          series: series(own, figure => ({y: figure.hitRatio})),
        })),
    ];
  });
}

function gainAxis(some) {
  return {...GAIN, name: `Gain over ${shorten(distinct(some.map(figure => figure.baseline)).join(' or '), 24)}`};
}

function capsOf(some) {
  return distinct(some.flatMap(runsOf).map(run => run.cap?.rate).filter(value => value != null));
}

function capNote(some) {
  const rates = capsOf(some);
  if (rates.length === 0) return null;
  return rates.length === 1 ? `Emulated capacity: each server was held to ${whole(rates[0])} op/s.`
    : `The cap differs, from ${whole(smallest(rates))} to ${whole(largest(rates))} op/s a server. `
      + 'Compare op/s and latency only at equal caps.';
}

/** A sentence for each reason or mark that some of the figures have, with where. */
function notes(some, start, idsOf) {
  const where = figure => axis ? `${figure.binding} at ${figure.point.label || figure.file.name}` : `${nameOf(figure)}, ${figure.mode}`;
  const all = some.flatMap(figure => idsOf(figure).filter(Boolean).map(id => ({id, place: where(figure)})));
  return [...groupBy(all, each => each.id)].map(([id, group]) =>
    `${start} for ${shorten(distinct(group.map(each => each.place)).join('; '), 160)}: ${whyWithheld(id)}.`);
}

const figureNotes = some => [
  ...notes(some, 'Withheld', figure => [figure.withheld]),
  ...notes(some, 'Marked', figure => figure.withheld ? [] : marksIn(figure.marks)),
];

const gainNotes = some => [
  ...notes(some.filter(hasGain), 'Withheld', figure => [figure.gain?.median == null && figure.gainWithheld]),
  ...notes(some.filter(hasNormalized), 'Normalized gain withheld', figure => [figure.normalizedWithheld]),
  ...notes(some, 'Marked', figure => [...marksIn(figure.gainMarks), ...marksIn(figure.normalizedMarks)]),
];

function figuresTable() {
  const anyHits = figures.some(figure => figure.hitRatio > 0);
  const withInterval = (estimate, format) => {
    const {y, low, high, span} = spread(estimate);
    return y == null ? null : [format(y), span && el('small', {title: span}, `${format(low)} to ${format(high)}`)];
  };
  const marked = (cell, ids) => cell && [cell, badges(marksIn(ids))];
  return table([
    {name: 'File', cell: figure => severalFiles ? figure.file.name : null},
    {name: 'Point', cell: figure => figure.point.label},
    {name: 'Figure', cell: figure => modeOf(figure.mode).name},
    {name: 'Binding', cell: figure => [swatch(figure), figure.binding]},
    {name: 'Runs', numeric: true, cell: figure => whole(figure.repeats)},
    {name: 'Cap', numeric: true, cell: figure => whole(runsOf(figure)[0]?.cap?.rate)},
    {name: 'op/s', numeric: true, cell: figure => withInterval(figure.throughput, whole) ?? withheldCell(figure.withheld)},
    {name: 'Marks', cell: figure => badges([...marksIn(figure.marks), ...runsOf(figure).flatMap(labelsOf)])},
    {name: 'Gain', numeric: true, cell: figure =>
      hasGain(figure) ? marked(withInterval(figure.gain, times), figure.gainMarks) ?? withheldCell(figure.gainWithheld) : null},
    {name: 'Normalized gain', numeric: true, cell: figure =>
      !hasNormalized(figure) ? null
        : withheldCell(figure.normalizedWithheld) || marked(times(figure.normalizedGain), figure.normalizedMarks)},
    {name: 'p50', numeric: true, cell: figure => micros(figure.latencyMicros?.p50)},
    {name: 'p99', numeric: true, cell: figure => micros(figure.latencyMicros?.p99)},
    {name: 'p50 from when due', numeric: true, cell: figure => micros(figure.intendedLatencyMicros?.p50)},
    {name: 'p99 from when due', numeric: true, cell: figure => micros(figure.intendedLatencyMicros?.p99)},
    {name: 'Hit ratio', numeric: true, cell: figure => anyHits ? percent(figure.hitRatio) : null},
  ], figures);
}
