// Single runs: load on each server, latency, the time series and the diagnosis. The bindings of one point share a view.

const PERCENTILES = [['p50', '50%'], ['p95', '95%'], ['p99', '99%'], ['p999', '99.9%'], ['max', 'max']];
const SECONDS = {name: 'Seconds into the measured period', format: threeDigits};
const EVENTS = [
  {field: 'stalls', name: 'write stall', look: {color: '#b42318', symbol: 'path://M2 0L5 3L8 0L10 2L7 5L10 8L8 10L5 7L2 10L0 8L3 5L0 2Z'}},
  {field: 'snapshots', name: 'snapshot', look: {color: INK, symbol: 'path://M0 0L10 0L5 10Z', offset: [0, -11]}},
];

/** The nth run of each binding at one point and in one mode. */
const views = [...groupBy(runs, run => JSON.stringify([run.label, run.mode])).values()].flatMap(group => {
  const turns = [...groupBy(group, nameOf).values()];
  const count = largest(turns.map(own => own.length));
  return Array.from({length: count}, (_, n) => ({
    name: [group[0].label, modeOf(group[0].mode).name, count > 1 && `${n + 1} of ${count}`].filter(Boolean).join(' · '),
    turn: n,
    runs: turns.map(own => own[n]).filter(Boolean),
  }));
});

const detailBody = el('div');
const showView = index => refill(detailBody, viewContent(views[index].runs));
// The largest rack is where balance matters most.
const rackSizes = views.map(view => view.runs[0].serverOps?.length ?? 0);
const firstView = rackSizes.indexOf(largest(rackSizes));
const viewPicker = picker('Show', views.map(view => view.name), firstView, showView);

function runLink(run) {
  const onclick = () => {
    const index = views.findIndex(view => view.runs.includes(run));
    viewPicker.querySelector('select').selectedIndex = index;
    showView(index);
  };
  return el('a', {href: '#detail', onclick}, String(run.number));
}

function detailSection() {
  if (views.length === 0) return null;
  showView(firstView);
  return section('detail', 'Inside the runs', null, views.length > 1 && viewPicker, detailBody);
}

const seriesOf = (shown, kind, data) => shown.map(run =>
  ({kind, name: nameOf(run), look: lookOf(run.binding, files.indexOf(run.file)), data: data(run)}));
const seriesOverTime = (shown, values) =>
  seriesOf(shown, 'line', run => (run.series?.seconds ?? []).map((x, i) => ({x, y: values(run)?.[i]})));

function viewContent(shown) {
  return [
    shown[0].mode === 'rotation' && el('p.lead', 'Load and time series are those of the uncapped run that found the busiest server.'),
    el('div.diagnoses', shown.map(runCard)),
    viewCharts(shown),
    counterExplorer(shown),
  ];
}

function viewCharts(shown) {
  const mode = shown[0].mode;
  const seriesMode = mode === 'rotation' ? 'uncapped' : mode;
  const each = (kind, data) => seriesOf(shown, kind, data);
  const overTime = values => seriesOverTime(shown, values);
  const percentiles = latency => each('line', run => PERCENTILES.map(([field], x) => ({x, y: run.withheld ? null : run[latency]?.[field]})));
  const servers = largest(shown.map(run => run.serverOps?.length ?? 0));
  return el('div.charts',
      servers > 0 && chart({
        title: 'Load per server',
        note: 'The busiest server sets the rack’s capacity. Requests that the cache answered reach no server.',
        x: {name: 'Server', categories: Array.from({length: servers}, (_, i) => String(i)), steps: true},
        y: {name: 'Share of all requests', format: percent},
        series: each(servers * shown.length > 40 ? 'line' : 'bar', run => (run.serverOps ?? [])
          .map((requests, x) => ({x, y: requests / requestsOf(run) || 0}))),
      }),
      chart({
        title: 'Latency percentiles',
        note: 'Latency grows with the window, so compare it only at equal windows.',
        x: {name: 'Percentile', categories: PERCENTILES.map(([, name]) => name)},
        y: inMode({name: 'Latency', format: micros, log: true}, mode),
        series: [
          ...percentiles('latencyMicros'),
          ...percentiles('intendedLatencyMicros').map(own => ({...own, name: `${own.name}, from when due`, hollow: true})),
        ],
      }),
      chart({
        title: 'Throughput over time', x: SECONDS, y: inMode(THROUGHPUT, seriesMode),
        series: [...overTime(run => run.series.throughput), ...eventMarks(shown, 'throughput')],
      }),
      chart({
        title: 'p99 latency over time', x: SECONDS, y: inMode({name: 'p99 latency', format: micros, log: true}, seriesMode),
        series: [...overTime(run => run.series.p99), ...eventMarks(shown, 'p99')],
      }),
      chart({
        title: 'Hit ratio as the cache learns',
        x: {name: 'Operations, with the warm-up', format: compact}, y: {name: 'Hit ratio', format: percent, max: 1},
        series: each('line', run => (run.hitCurve ?? []).map(step => ({x: step.operations, y: step.hitRatio}))),
      }));
}

/** Where a file has no count of the requests, there were at least as many as operations, and as the servers saw. */
const requestsOf = run =>
  run.requests ?? Math.max(run.answeredInPeriod ?? run.operations, run.serverOps.reduce((a, b) => a + b, 0));

function eventMarks(shown, measure) {
  return EVENTS.map(({field, name, look}) => ({
    kind: 'mark', name, look,
    data: shown.flatMap(run => (run.series?.seconds ?? []).flatMap((x, i) =>
      run.series[field]?.[i] > 0 ? [{x, y: run.series[measure]?.[i], text: nameOf(run)}] : [])),
  }));
}

/** Every series of a run that has no chart of its own, by name. */
function countersOf({series}) {
  if (!series) return new Map();
  // Intervals differ in length, the last one above all.
  const seconds = series.seconds ?? [];
  const perSecond = growth => growth?.map((value, i) => value / (seconds[i] - (seconds[i - 1] ?? 0)) || 0);
  const words = name => name.startsWith('p4.') ? name : identifierWords(name).replace(/nanos$/, 'time');
  const named = (owner, counters) => Object.entries(counters ?? {}).map(([name, growth]) => name.startsWith('p4.register.')
    ? [`${owner}: ${name}`, {values: growth, format: compact}] : [
    `${owner}: ${words(name)} per second`,
    {values: perSecond(growth), format: /Nanos$/.test(name) ? value => micros(value / 1000) : /bytes/i.test(name) ? bytes : compact},
  ]);
  const alone = role => series.roles.filter(other => other.kind === role.kind).length === 1;
  const owner = role => role.kind === 'server' ? 'Busiest server' : capital(role.kind) + (alone(role) ? '' : ` ${role.index}`);
  return new Map([
    ['Hit ratio', {values: series.hitRatio, format: percent}],
    ['Median latency', {values: series.p50, format: micros}],
    ['Longest latency', {values: series.max, format: micros}],
    ['GC pause time per second', {values: perSecond(series.gcPauseMillis), format: value => micros(1000 * value)}],
    ['Disk use', {values: series.diskBytes, format: bytes}],
    ...named('Clients', series.clients),
    ...series.roles.flatMap(role => named(owner(role), role.counters)),
  ]);
}

function counterExplorer(shown) {
  const counters = new Map(shown.map(run => [run, countersOf(run)]));
  const moving = new Map([...counters.values()].flatMap(own => [...own]).filter(([, {values}]) => values?.some(Boolean)));
  if (moving.size === 0) return null;
  const names = [...moving.keys()];
  const holder = el('div');
  const show = index => refill(holder, chart({
    title: names[index],
    note: 'Counters that stayed at zero are not listed. roles.csv has those of every server.',
    x: SECONDS, y: {name: names[index], format: moving.get(names[index]).format},
    series: seriesOverTime(shown, run => counters.get(run).get(names[index])?.values),
  }));
  show(0);
  return [picker('Counter', names, 0, show), holder];
}

function runCard(run) {
  const {diagnosis} = run;
  const problems = [
    ...run.errors ?? [], ...Object.entries(run.failureCauses ?? {}).map(([cause, count]) => `${cause}: ${count}`),
    ...run.warnings ?? [], ...(run.unsafe ?? []).map(setting => `Unsafe: ${setting}`),
  ];
  const summary = [
    run.withheld ? `Throughput withheld: ${whyWithheld(run.withheld)}` : rate(run.throughput) + (run.cap ? ' (emulated)' : run.simulation ? ' (simulated)' : ''),
    run.seconds != null && `${whole(run.operations)} operations in ${threeDigits(run.seconds)} s`,
    run.plan && `${plural(run.plan.threads, 'thread')}, window ${run.plan.window}`,
    run.search && `p99 limit ${micros(run.search.p99Micros)}`,
    run.cap && `busiest server at ${percent(run.cap.utilization)} of ${whole(run.cap.rate)} op/s`,
  ];
  return el('div.card',
    el('h3', swatch(run), `${nameOf(run)}, run ${run.number}`, badges(marksOf(run))),
    el('p.note', summary.filter(Boolean).join(' · ')),
    run.simulation && el('p.note', run.simulation.text),
    diagnosis?.summary && el('p', el('strong', diagnosis.summary)),
    diagnosis?.evidence?.length > 0 && el('ul', diagnosis.evidence.map(line => el('li', line))),
    diagnosis?.remedy && el('p', 'What to change: ', diagnosis.remedy),
    (diagnosis?.also ?? []).map(other => el('p.note', `Also: ${other.summary} `, other.remedy)),
    problems.map(text => el('p.why', text)),
    Object.keys(run.programCounters ?? {}).length > 0 && el('details', el('summary', 'P4 counters and registers'), table([
      {name: 'Name', cell: ([name]) => name},
      {name: 'Value', numeric: true, cell: ([, value]) => whole(value)},
    ], Object.entries(run.programCounters))),
    el('details', el('summary', 'Settings and facts'),
      settingsTable([{name: 'Value', values: {...run.facts, ...run.properties}}])));
}

function runsSection() {
  return runs.length > 0 && section('runs', 'All runs', 'In the order they were made. A run’s number shows it above.', table([
    {name: 'Run', numeric: true, cell: runLink},
    {name: 'File', cell: run => severalFiles ? run.file.name : null},
    {name: 'Point', cell: run => run.label},
    {name: 'Figure', cell: run => modeOf(run.mode).name},
    {name: 'Binding', cell: run => [swatch(run), run.binding]},
    {name: 'op/s', numeric: true, cell: run => withheldCell(run.withheld) || whole(run.throughput)},
    {name: 'p99', numeric: true, cell: run => run.withheld ? null : micros(run.latencyMicros?.p99)},
    {name: 'Window', numeric: true, cell: run => whole(run.plan?.window)},
    {name: 'Seed', numeric: true, cell: run => run.plan?.seed},
    {name: 'Limit', cell: run => identifierWords(run.diagnosis?.cause ?? '')},
    {name: 'Marks', cell: run => badges(marksOf(run))},
  ], runs));
}
