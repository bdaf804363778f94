// Describes what a report shows, with every choice of its drop-down lists but the later repeats and the counters.

exported.about = [
  figures.length > 0 && repeatsNote(),
  ...files.map(file => [
    severalFiles && `${file.name}:`,
    commandOf(file),
    `(ReachBench ${file.version}${file.machine ? `, on ${plural(file.machine.cores, 'core')} of ${file.machine.cpu}` : ''}).`,
  ].filter(Boolean).join(' ')),
].filter(Boolean);

if (figures.length > 0) {
  winnerCharts();
  for (const group of chartGroups()) {
    place = {folder: '', name: group.name};
    group.charts();
  }
  section('figures', 'All figures', figuresTable());
}
limitsSection();
runsSection();
for (const view of views.filter(each => each.turn === 0)) {
  place = {folder: 'runs/', name: [view.runs[0].label, view.runs[0].mode].filter(Boolean).join(', ')};
  viewCharts(view.runs);
}
