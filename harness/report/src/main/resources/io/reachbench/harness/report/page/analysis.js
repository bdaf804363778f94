// The page of an analysis: what the requests are like, and what a cache of each size could do.

const slotsAxis = {name: 'Slots, log scale', format: compact, log: true, base: 10};
const sampledNote = analysis.sampled && 'There were too many keys to keep, so all but LRU is estimated from a sample.';

function curvesChart() {
  const names = {lru: 'LRU', static: 'Best fixed set, preloaded', optimal: 'Optimum, from empty'};
  return chart({
    title: 'Hit ratio against slots', x: slotsAxis, y: {name: 'Hit ratio', format: percent},
    note: ['Every object counts, whatever its size, and so do writes.', sampledNote],
    series: Object.entries(names).map(([key, name], i) => ({
      kind: 'line', name, look: LOOKS[3 + i], data: analysis.curves[key].map(point => ({x: point.slots, y: point.hitRatio})),
    })),
  });
}

function gainsChart() {
  const line = (name, key, binding, hollow) => ({
    kind: 'line', name, hollow, look: lookOf(binding), data: analysis.gains.map(gain => ({x: gain.slots, y: gain[key]})),
  });
  return chart({
    title: `Normalized gain on ${plural(analysis.rack.servers, 'server')}`, reference: {y: 1},
    x: slotsAxis, y: {name: 'Gain over no cache, counted', format: times},
    note: `A learned key misses its first ${analysis.rack.requestsToAdmit} requests. A point is left out where nearly all would hit.`,
    series: [
      line('Write-back cache', 'writeBackCache', 'farreach'), line('Write-back, learned', 'learnedWriteBackCache', 'farreach', true),
      line('Read cache', 'readCache', 'netcache'), line('Read, learned', 'learnedReadCache', 'netcache', true),
    ],
  });
}

function requestsTable() {
  const {skew, rack} = analysis;
  const sizes = each => `mean ${threeDigits(each.mean)}, median ${whole(each.p50)}, p99 ${whole(each.p99)}, most ${whole(each.max)}`;
  return table([{name: 'Figure', cell: row => row[0]}, {name: 'Value', prose: true, cell: row => row[1]}], [
    ['Requests', whole(analysis.requests)],
    ['Keys', (analysis.sampled ? 'about ' : '') + whole(analysis.distinctKeys)],
    ['Mix', Object.entries(analysis.mix).map(([kind, share]) => `${percent(share)} ${kind.toLowerCase()}`).join(', ')],
    ['Key bytes', sizes(analysis.keyBytes)],
    ['Value bytes', sizes(analysis.valueBytes)],
    ['Zipf exponent of the hottest keys', skew.exponent == null ? 'too few are repeated' : skew.exponent.toFixed(2)],
    ['Requests to the hottest key', percent(skew.hottestKeyShare)],
    ['Requests to the busiest server', percent(skew.busiestServerShare)],
    ['Keys requested once', percent(analysis.oneHitShare)],
    [`Requests that a slot of ${rack.slotBytes} bytes can hold`, percent(analysis.slotShare)],
  ]);
}

document.body.append(
  el('header', el('p.brand', 'ReachBench analysis'), el('h1', 'Would a switch cache help?'), el('p.context', analysis.workload)),
  el('main',
    section('advice', 'Advice', analysis.advice, el('div.charts', curvesChart(), gainsChart())),
    section('requests', 'The requests', null, requestsTable())));
drawn.forEach(draw => draw());
