// All that is needed to repeat the runs.

const MAX_VALUES_LISTED = 8;

/** Quoted for a POSIX shell, so that pasting the command runs nothing but it. */
const shellWord = word => /^[\w@%+=:,./-]+$/.test(word) ? word : `'${String(word).replace(/'/g, `'\\''`)}'`;
const commandOf = file => file.command && ['bin/ycsb', ...file.command.map(shellWord)].join(' ');

function listed(values) {
  const all = distinct(values.filter(value => value != null).map(value => value === '' ? '(unset)' : String(value)));
  return all.slice(0, MAX_VALUES_LISTED).join(', ') + (all.length > MAX_VALUES_LISTED ? ', …' : '');
}

/** Columns are {name, values}, and each setting gets a row. */
function settingsTable(columns, keep = () => true) {
  const names = distinct(columns.flatMap(column => Object.keys(column.values))).sort().filter(keep);
  return table([
    {name: 'Setting', cell: name => el('code', name)},
    ...columns.map(({name, values}) => ({name, prose: true, cell: setting => listed([values[setting]])})),
  ], names);
}

/** Each property's values over a file's runs. */
function settingsOf(file) {
  const entries = file.runs.flatMap(run => Object.entries(run.properties ?? {}));
  return Object.fromEntries([...groupBy(entries, ([name]) => name)]
    .map(([name, group]) => [name, listed(group.map(([, value]) => value))]));
}

function recordSection() {
  const columns = files.map(file => ({name: severalFiles ? file.name : 'Values over all runs', values: settingsOf(file)}));
  // Each run has a scratch folder of its own, so that datadir always differs.
  const differs = name => name !== 'datadir' && distinct(columns.map(column => column.values[name])).length > 1;
  const anyDiffers = columns.some(column => Object.keys(column.values).some(differs));
  return section('repeat', 'Repeat it', null,
    el('div.diagnoses', files.map(recordCard)),
    severalFiles && (anyDiffers
      ? [el('h3', 'Settings that differ between the files'), settingsTable(columns, differs)]
      : el('p', 'The files have the same settings.')),
    el('details', el('summary', 'All settings, given or default'), settingsTable(columns)));
}

function recordCard(file) {
  // A resumed sweep has runs from several starts. Release 0.2.0 recorded these only for the whole file.
  const ofRuns = name => file.runs.length > 0 ? file.runs.map(run => run.machine ? run[name] : file[name]) : [file[name]];
  const machines = describe => distinct(ofRuns('machine').map(machine => describe(machine ?? {})).filter(Boolean)).join('; ');
  const seeds = distinct(file.runs.map(run => run.plan?.seed).filter(seed => seed != null));
  const seed = file.seed ?? (seeds.length === 1 ? seeds[0] : null);
  const rows = [
    ['Seed', seed == null ? listed(seeds) : `${seed} (add -p seed=${seed} to make the same choices)`],
    ['Version', file.version],
    ['Commit', distinct(ofRuns('commit').map(commit => String(commit ?? 'not recorded').replace(/-dirty$/, ', with uncommitted changes'))).join('; ')],
    ['Started', file.runs[0]?.started],
    ['Processor', machines(({cpu, cores}) => cpu && `${cpu}, ${plural(cores, 'core')}`)],
    ['Memory', machines(({memoryBytes, maxHeapBytes}) => memoryBytes && `${bytes(memoryBytes)}, with a heap of up to ${bytes(maxHeapBytes)}`)],
    ['System', machines(machine => machine.os)],
    ['Java', machines(machine => machine.java)],
    ['JVM options', machines(machine => machine.jvmOptions?.join?.(' '))],
  ];
  return el('div.card',
    severalFiles && el('h3', file.name),
    file.command && el('pre', commandOf(file)),
    el('dl', rows.filter(([, value]) => value).map(([name, value]) => [el('dt', name), el('dd', value)])));
}
