// Which of three or more bindings has the highest throughput at each point of a sweep.

/** Bindings this close to the best share the first place. */
const TIE = 0.03;
const TIE_LOOK = {color: '#7b8794', symbol: 'emptyCircle'};

/** Null if a figure is withheld, since that one might have won. */
function winnerOf(own) {
  if (own.some(figure => figure.withheld || figure.throughput?.median == null)) return null;
  const ranked = [...own].sort((a, b) => b.throughput.median - a.throughput.median);
  const best = ranked[0].throughput.median;
  const leaders = ranked.filter(figure => figure.throughput.median >= (1 - TIE) * best);
  const next = ranked[leaders.length];
  const lead = next ? times(best / next.throughput.median) : '';
  const names = leaders.map(figure => figure.binding).join(', ');
  return {
    name: leaders.length > 1 ? 'Tie' : names,
    look: leaders.length > 1 ? TIE_LOOK : lookOf(names),
    label: leaders.length > 1 && next ? `${lead} ${shorten(names, 24)}` : lead,
    text: next ? `${names}, ${lead} ${next.binding}` : names,
  };
}

function winnerCharts() {
  if (!axis || severalFiles || bindings.length < 3) return null;
  const rows = distinct(points.map(axis.rest));
  return modes.map(mode => {
    const cells = [...groupBy(figures.filter(figure => figure.mode === mode), figure => figure.point)].flatMap(([point, own]) => {
      const winner = winnerOf(own);
      const label = axis.values.length > MAX_BAR_GROUPS ? '' : winner?.label;
      return winner ? [{...winner, label, x: axis.values.indexOf(axis.x(point)), y: rows.indexOf(axis.rest(point))}] : [];
    });
    return chart({
      title: `Which wins where: ${mode}`,
      note: `The highest throughput at each point, and its lead over the next binding. Within ${percent(TIE)} is a tie.`
        + ' A point with a withheld figure is left empty.',
      x: {name: axisTitle(axis.name), categories: axis.values},
      y: inMode({name: 'Highest throughput', categories: rows}, mode),
      series: [...groupBy(cells, cell => cell.name)]
        .map(([name, data]) => ({kind: 'mark', name, look: data[0].look, data})),
    });
  });
}
