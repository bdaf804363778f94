// The top of the page: the gains, and what a reader must know before quoting them.

const MAX_CARDS = 12;
const MAX_RUNS_NAMED = 6;

function findingsSection() {
  const gains = figures.some(hasGain) || figures.some(hasNormalized);
  const cards = gains ? gainCards() : throughputCards();
  const baselines = distinct(figures.map(figure => figure.baseline)).join(' or ');
  return section('findings', 'Findings',
    gains && `A gain is a binding’s throughput over that of ${baselines}, so 1× is no gain. Say which kind you quote.`,
    el('div.cards', cards.slice(0, MAX_CARDS)),
    cards.length > MAX_CARDS && el('p.note', 'The table of figures below has the rest.'),
    figures.length === 0 && el('p', 'No run was completed, so there are no figures.'),
    cautions());
}

function gainCards() {
  const pairs = groupBy(figures.filter(figure => hasGain(figure) || hasNormalized(figure)), nameOf);
  return [...pairs].flatMap(([name, own]) => {
    const subject = `${name} over ${own[0].baseline}`;
    const measured = [...groupBy(own.filter(hasGain), figure => figure.mode)].sort(([a], [b]) => simulatedFirst(a, b)).map(([mode, group]) =>
      card(modeOf(mode), subject, group, times, figure => figure.gain, figure => figure.gainWithheld,
        figure => figure.gainMarks));
    const counted = normalizedFigures(own);
    return counted.length === 0 ? measured : [...measured, card(
      NORMALIZED, subject, counted, times, figure => ({median: figure.normalizedGain}), figure => figure.normalizedWithheld,
      figure => figure.normalizedMarks)];
  });
}

/** A point has one normalized gain for each binding, though each of its modes may repeat it. */
function normalizedFigures(some) {
  return [...groupBy(some.filter(hasNormalized), figure => figure.point).values()]
    .flatMap(group => [...groupBy(group, figure => figure.binding).values()])
    .map(group => group.find(figure => figure.normalizedGain != null) ?? group[0]);
}

function throughputCards() {
  return [...groupBy(figures, figure => JSON.stringify([nameOf(figure), figure.mode])).values()].map(group =>
    card(modeOf(group[0].mode), nameOf(group[0]), group, rate, figure => figure.throughput, figure => figure.withheld,
      figure => figure.marks));
}

/** Over several points it gives the lowest and the highest value, so that the best is never shown alone. */
function card(kind, subject, group, format, interval, withheld, marks) {
  const known = group.filter(figure => interval(figure)?.median != null)
    .sort((a, b) => interval(a).median - interval(b).median);
  const [low, high] = [known[0], known[known.length - 1]];
  const value = figure => format(interval(figure).median);
  const reasons = distinct(group.map(withheld).filter(Boolean).map(whyWithheld)).join('; ');
  const only = known.length === 1 ? {...spread(interval(low)), repeats: low.repeats} : null;
  const missing = group.length - known.length;
  // A gain is only as good as the baseline's runs too. A count does not depend on what limited the speed.
  const behind = figure => [...runsOf(figure), ...(format === times ? runsOf({...figure, binding: figure.baseline}) : [])];
  const labels = kind === NORMALIZED ? [] : group.flatMap(behind).flatMap(labelsOf);
  return el('div.card',
    el('h3', kind.name),
    known.length === 0 ? el('p.value.withheld', 'withheld')
      : el('p.value', value(low) === value(high) ? value(low) : `${value(low)} to ${value(high)}`),
    el('p.subject', swatch(group[0]), subject, badges([...group.flatMap(figure => marksIn(marks(figure))), ...labels])),
    known.length > 1 && el('p', value(low) === value(high) ? `At each of ${known.length} points.`
      : `Lowest at ${low.point.label}, highest at ${high.point.label}.`),
    known.length === 1 && low.point.label && el('p', `At ${low.point.label}.`),
    only?.span && el('p', `${only.span} over ${only.repeats} repeats: ${format(only.low)} to ${format(only.high)}.`),
    missing > 0 && reasons
      && el('p.why', known.length > 0 ? `Withheld at ${missing} of ${group.length} points: ${reasons}.` : `${capital(reasons)}.`),
    el('p.note', kind.meaning));
}

function cautions() {
  const from = file => severalFiles ? `${file.name}: ` : '';
  const byText = texts => [...groupBy(runs.flatMap(run => texts(run).map(text => ({text, run}))), each => each.text)]
    .map(([text, group]) => [text, ' ', runLinks(group.map(each => each.run))]);
  const ofRuns = new Set(runs.flatMap(run => run.warnings ?? []));
  const machines = distinct(runs.map(run => run.machine ?? run.file.machine).map(machine => `${machine?.cpu} ${machine?.cores}`));
  const items = [
    ['Incomplete', files.filter(file => file.interrupted).map(file => `${from(file)}The command was interrupted.`)],
    ['Incomplete', byText(run => run.interrupted ? ['The measured period was cut short.'] : [])],
    ['Incomplete', byText(run => run.losses ?? [])],
    ['Failed', points.filter(point => point.error).map(point => `${from(point.file)}${point.label}: ${point.error}`)],
    ['Failed', byText(run => [...run.errors ?? [], ...run.failed > 0 ? ['Some operations failed.'] : []])],
    ['Unsafe', byText(run => (run.unsafe ?? []).map(setting => `${setting} gives up a safety promise.`))],
    ['Harness', byText(run => run.diagnosis?.harnessLimited ? ['The harness or this machine was the limit, not the system under test.'] : [])],
    ['Simulated', runs.some(run => run.simulation) ? ['Simulated figures are a model’s. Each run’s card below says what was measured and what was assumed.'] : []],
    ['Warning', machines.length > 1 ? ['The runs were measured on different machines.'] : []],
    ['Warning', byText(run => run.warnings ?? [])],
    ['Warning', files.flatMap(file => (file.warnings ?? [])
      .filter(warning => ![...ofRuns].some(text => warning.includes(text)))
      .map(warning => from(file) + warning))],
    ['Note', byText(run => run.cap?.writeBacks >= 0.05
      ? ['Write-backs took 5% or more of the busiest server’s cap. The normalized gain leaves them out.'] : [])],
    ['Note', files.filter(file => file.gains?.some(gain => gain.normalized != null && gain.normalizedOperations < 1e6))
      .map(file => `${from(file)}The normalized gain rests on under a million operations, so chance plays a part.`)],
  ].flatMap(([mark, texts]) => texts.map(text => el('li', el('span.badge', mark), el('span', text))));
  return items.length > 0 && el('div.cautions', el('h3', 'Before you quote these figures'), el('ul', {tabIndex: 0}, items));
}

function runLinks(some) {
  const own = distinct(some);
  if (own.length === runs.length && own.length > 1) return el('span.note', '(every run)');
  return el('span.note', own.length === 1 ? '(run ' : '(runs ',
    own.slice(0, MAX_RUNS_NAMED).map((run, i) => [i > 0 && ', ', runLink(run)]),
    own.length > MAX_RUNS_NAMED && ` and ${own.length - MAX_RUNS_NAMED} more`, ')');
}

function limitsSection() {
  const groups = [...groupBy(runs.filter(run => run.diagnosis?.cause),
    run => JSON.stringify([run.mode, nameOf(run), run.diagnosis.cause])).values()];
  const example = group => group[group.length - 1];
  return groups.length > 0 && section('limits', 'What limited the runs',
    'The harness names the limit of each run from its own counters. A run’s number leads to the evidence.',
    table([
      {name: 'Figure', cell: ([run]) => modeOf(run.mode).name},
      {name: 'Binding', cell: ([run]) => [swatch(run), nameOf(run)]},
      {name: 'Limit', cell: group => [el('strong', capital(identifierWords(group[0].diagnosis.cause))), el('br'), runLinks(group)]},
      {name: 'Diagnosis', prose: true, cell: group => [
        group.length > 1 && `Run ${example(group).number}: `, example(group).diagnosis.summary]},
      {name: 'What to change', prose: true, cell: group => example(group).diagnosis.remedy},
    ], groups));
}
