// Puts the sections together.

function pageTitle() {
  const titles = distinct(files.map(file => file.title).filter(Boolean));
  if (titles.length > 0) return titles.join(' · ');
  const names = bindings.length > 1 ? `${bindings.slice(1).join(', ')} against ${bindings[0]}` : bindings[0] ?? 'No runs';
  const varied = distinct(files.flatMap(file => file.varied ?? [])).filter(name => name !== LABEL);
  return names + (varied.length > 0 ? `, by ${varied.join(' and ')}` : '');
}

/** The settings that say most about what was measured, where all runs agree on them. */
function workloadSummary() {
  const shared = name => {
    const values = distinct(runs.map(run => run.properties?.[name]).filter(value => value != null));
    return values.length === 1 ? String(values[0]) : '';
  };
  const described = distinct(runs.map(run => run.phase === 'load' ? 'The load phase' : run.workload));
  return [
    described.length === 1 && described[0]?.replaceAll('; ', ' · '),
    shared('servers') && plural(Number(shared('servers')), 'server'),
    shared('partition') && `${shared('partition')} partitioning`,
    shared('engine'),
  ];
}

function pageHeader(sections) {
  const machine = files[0].machine;
  const line = parts => el('p.context', parts.filter(Boolean).join(' · '));
  return el('header',
    el('p.brand', 'ReachBench report'),
    el('h1', document.title),
    line(workloadSummary()),
    line([
      severalFiles && files.map(file => file.name).join(' beside '),
      plural(runs.length, 'run'),
      runs[0]?.started?.slice(0, 10),
      !severalFiles && machine?.cpu && `${machine.cpu}, ${plural(machine.cores, 'core')}`,
    ]),
    el('nav', sections.map(({id, firstChild}) => el('a', {href: '#' + id}, firstChild.textContent))));
}

document.title = pageTitle();
const sections = [findingsSection(), figuresSection(), limitsSection(), detailSection(), runsSection(), recordSection()]
  .filter(Boolean);
document.body.append(pageHeader(sections), el('main', sections));
// At once, and not when the observer reports, so that a screenshot or a print of the loaded page has the charts.
drawn.forEach(draw => draw());
