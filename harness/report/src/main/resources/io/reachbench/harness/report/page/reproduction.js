// The page of a reproduction: our figures drawn over the authors', with the error of each.

const signedPercent = value => (value < 0 ? '−' : '+') + Math.abs(100 * value).toFixed(1) + '%';
const tablesOf = cells => [...groupBy(cells, cell => JSON.stringify([cell.file, cell.table])).values()];
const rowLook = (row, index) => bindings.includes(row.toLowerCase()) ? lookOf(row.toLowerCase()) : LOOKS[(index + 1) % LOOKS.length];

function comparisonChart(cells) {
  const {name, axis, ordered} = EXPERIMENTS.get(cells[0].file);
  const isGain = cells[0].table === 'Gain';
  const measure = isGain ? 'Gain over NoCache' : MEASURES.get(cells[0].table) ?? cells[0].table;
  const columns = distinct(cells.map(cell => cell.column));
  // A table of one column repeats its heading there.
  const columnLabel = column => cells[0].table.startsWith(column) && columns.length === 1 ? '' : column.replace(/^YCSB | servers$/, '');
  const values = cells.flatMap(cell => [cell.paper, cell.ours]);
  const log = !!ordered && columns.length > 1 && largest(values) > 20 * smallest(values);
  const series = [...groupBy(cells, cell => cell.row)].flatMap(([row, own], index) => {
    const common = {kind: ordered && columns.length > 1 ? 'line' : 'bar', look: rowLook(row, index)};
    const data = datum => own.map(cell => ({x: columns.indexOf(cell.column), ...datum(cell)}));
    return [
      {...common, name: `${row}, Tofino`, hollow: true, data: data(cell => ({y: cell.paper}))},
      {...common, name: `${row}, simulated`, data: data(cell => ({y: cell.ours, text: `${threeDigits(cell.ours)} (${signedPercent(cell.error)})`}))},
    ];
  });
  return chart({
    title: `${name}: ${isGain ? 'Gain' : measure.replace(/ \(.*/, '')}`, series, reference: isGain && {y: 1},
    x: {name: columns.length > 1 ? axis : '', categories: columns.map(columnLabel)},
    y: {name: measure + (log ? ', log scale' : ''), format: isGain ? value => threeDigits(value) + '×' : threeDigits, log, base: 10},
    note: [...groupBy(cells, cell => cell.row)].map(([row, own]) => `${row}: ${own.map(cell => signedPercent(cell.error)).join(', ')}`),
  });
}

function timelineCharts(experiment) {
  return [...groupBy(reproduction.timelines.filter(line => line.experiment === experiment), line => line.label)].map(([label, lines]) => chart({
    title: `Throughput over time: ${label}${experiment === 'recovery' ? ' slots' : ''}`, note: 'Simulated only.',
    x: {name: 'Seconds', format: threeDigits}, y: {name: 'Throughput (MOPS)', format: threeDigits},
    series: lines.map(line => ({kind: 'line', name: line.binding, look: lookOf(line.binding), data: line.seconds.map((x, i) => ({x, y: line.mops[i]}))})),
  }));
}

function cellTable(cells) {
  return el('details', el('summary', 'Every cell'), table([
    {name: 'Table', cell: cell => cell.table},
    {name: 'Row', cell: cell => cell.row},
    {name: 'Column', cell: cell => cell.column},
    {name: 'Tofino', numeric: true, cell: cell => threeDigits(cell.paper)},
    {name: 'Simulated', numeric: true, cell: cell => cell.ours == null ? 'none' : threeDigits(cell.ours)},
    {name: 'Error', numeric: true, cell: cell => cell.error == null ? null : signedPercent(cell.error)},
  ], cells));
}

function summaryCards() {
  const {summary, gains} = reproduction;
  const largestRack = gains.find(gain => gain.row === 'FarReach' && gain.column === '128 servers');
  const card = (title, value, note) => el('div.card', el('h3', title), el('p.value', value), el('p.note', note));
  return summary && el('div.cards',
    card('Median error of the gain', percent(summary.median), `Over ${summary.cells} cells of the first five experiments, for both caches.`),
    card('Within 25%', `${summary.within25Percent} of ${summary.cells}`, `The largest error is ${percent(summary.largest)}.`),
    largestRack && card('FarReach on 128 servers', times(largestRack.ours), `The authors measured ${times(largestRack.paper)}.`));
}

function experimentSection([file, {name, note, timelines}]) {
  const [gains, cells, omitted] = [[...reproduction.gains, ...reproduction.scalingNotes], reproduction.cells, reproduction.omitted]
    .map(all => all.filter(cell => cell.file === file));
  return gains.length + cells.length > 0 && section(file.replace(/\W/g, '-'), name, note,
    el('div.charts', tablesOf(cells).map(comparisonChart), timelineCharts(timelines)),
    cellTable([...gains, ...cells, ...omitted]));
}

function methodNotes() {
  const {scale, size, timeDivisor} = reproduction;
  return [
    el('p', 'Each figure is one simulated run. The production code ran in virtual time, and every server was charged with the times '
      + 'of the busiest, which were measured on this machine with RocksDB. The settings are those of workloads/farreach-paper.'),
    scale && el('p', `Throughput is multiplied by ${threeDigits(scale)}, which makes NoCache on workload A equal to the authors’. `
      + 'A gain does not depend on that, or on a drift of this machine’s speed. Throughputs of different points do.'),
    size !== 'full' && el('p.why', `This is a ${size} reproduction, with fewer records, shorter runs, and periods divided by ${timeDivisor}.`),
  ];
}

function methodSection() {
  const {experiments, credit, version, commit} = reproduction;
  return section('method', 'How it was made', null,
    methodNotes(),
    el('p', 'The runs: ', experiments.map((id, i) => [i > 0 && ', ', el('a', {href: `${id}/report.html`}, id)]), '.'),
    el('p.note', `${credit} Their Twitter traces are left out.`),
    el('p.note', `ReachBench ${version}${commit ? ', commit ' + commit : ''}.`));
}

const sections = [
  section('gains', 'Gain over NoCache', 'Outlines and dotted lines are the authors’. Below each chart is the error of each point.',
    summaryCards(),
    el('div.charts.narrow', tablesOf([...reproduction.gains, ...reproduction.scalingNotes]).map(comparisonChart))),
  ...[...EXPERIMENTS].map(experimentSection),
  methodSection(),
].filter(Boolean);
document.body.append(
  el('header',
    el('p.brand', 'ReachBench reproduction'),
    el('h1', 'FarReach in a simulated rack, over its authors’ Tofino'),
    el('p.context', `${reproduction.machine.cpu}, ${plural(reproduction.machine.cores, 'core')} · ${reproduction.size}`),
    !reproduction.complete && el('p.why', 'It is incomplete. The same command with the same --out resumes it.'),
    el('nav', sections.map(({id, firstChild}) => el('a', {href: '#' + id}, firstChild.textContent)))),
  el('main', sections));
drawn.forEach(draw => draw());
