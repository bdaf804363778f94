// Draws a described chart with ECharts, and saves it as SVG or PNG.

const FONT = 'Helvetica, Arial, sans-serif';
const RULE = '#dfe3e8';
const PNG_SCALE = 4;
const MAX_NAME_CHARS = 48;
const MAX_LEGEND_CHARS = 200;
const LEGEND_LINE = 13;
const AFTER_WORD = /(?<=[- =:,/_])/;

const swatch = each => {
  const node = el('span.swatch');
  node.style.background = lookOf(each.binding).color;
  return node;
};

const drawn = new Map();
const resizing = new ResizeObserver(entries => entries.forEach(({target}) => drawn.get(target)?.()));

/** Replaces a container's content, and frees the charts that were in it. */
function refill(container, ...children) {
  for (const plot of container.querySelectorAll('.plot')) {
    resizing.unobserve(plot);
    drawn.delete(plot);
    echarts.getInstanceByDom(plot)?.dispose();
  }
  container.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/**
 * A chart, or null if it would be empty. An axis is {name, format, log, categories}. A series is {name, look, data} and
 * is drawn as `kind`: bar, line, or mark for events. A datum is {x, y, low, high, note, look, label}, whose note says why y is
 * missing. Everything that a reader must not lose, such as "emulated", is drawn inside the chart, so that it is saved too.
 */
function chart(spec) {
  const series = shownSeries(spec);
  if (series.length === 0) return null;
  const plot = el('div.plot');
  plot.setAttribute('role', 'img');
  plot.setAttribute('aria-label', spec.title);
  drawn.set(plot, () => {
    if (plot.clientWidth === 0) return;
    const instance = echarts.getInstanceByDom(plot) ?? echarts.init(plot, null, {renderer: 'svg'});
    plot.style.setProperty('--slanted', `${slantedLabelsHeight(spec.x, plot.clientWidth)}px`);
    instance.resize();
    instance.setOption(chartOption({...spec, series}, plot.clientWidth), true);
  });
  resizing.observe(plot);
  const file = fileName(spec.title);
  const button = (name, save) => el('button', {title: `Save this chart as ${name}`, onclick: () => save(plot, file)}, name);
  return el('figure',
    el('figcaption', el('h4', spec.title), el('span.save', button('SVG', saveSvg), button('PNG', savePng))),
    plot,
    [spec.note].flat().filter(Boolean).map(note => el('p.note', note)));
}

function chartOption(spec, width) {
  const {x, y, series} = spec;
  const bars = series.filter(each => each.kind === 'bar');
  const slots = (x.categories?.length ?? 0) * bars.length;
  const room = (width - 80) / Math.max(slots, 1);
  const names = spec.legend === false ? [] : series.map(each => each.name);
  const values = series.flatMap(each => each.data.flatMap(datum => [datum.y, datum.low, datum.high])).filter(value => value != null);
  const drawings = series.flatMap(each => [
    each.kind === 'bar' ? barSeries(each, y, room) : lineSeries(each, x, y),
    whiskers(each, bars),
  ]).filter(Boolean);
  if (spec.reference) {
    values.push(spec.reference.y);
    drawings[0].markLine = {
      silent: true, symbol: 'none', data: [{yAxis: spec.reference.y}], lineStyle: {color: INK, type: [2, 3]},
      label: {show: false},
    };
  }
  return {
    animation: false,
    backgroundColor: '#ffffff',
    textStyle: {fontFamily: FONT, color: INK},
    grid: {left: y.name.includes('\n') ? 42 : 28, right: 22, top: 20 + legendHeight(names, width), bottom: x.name ? 30 : 8, containLabel: true},
    legend: {
      show: names.length > 0, data: names, top: 2, itemWidth: 28, itemHeight: 12, itemGap: 10,
      formatter: name => legendLines(name, width).join('\n'), textStyle: {color: INK, lineHeight: LEGEND_LINE},
      // Hiding a bar would move the others from under their whiskers.
      selectedMode: bars.length === 0,
    },
    tooltip: {trigger: 'axis', confine: true, transitionDuration: 0, formatter: hits => tooltip(hits, spec)},
    xAxis: {
      ...axisOption(x, series.flatMap(each => each.data.map(datum => datum.x)), width),
      name: x.name, nameGap: 28 + slantedLabelsHeight(x, width), splitLine: {show: false},
    },
    yAxis: axisOption(y, values, width),
    // An axis's own name would need the width of its labels, which is known only after drawing.
    graphic: [{
      type: 'text', left: 4, top: 'middle', rotation: Math.PI / 2, silent: true,
      style: {text: y.name, fill: INK, font: `12px ${FONT}`, align: 'center', lineHeight: 15},
    }],
    series: drawings,
  };
}

const textWidth = text => echarts.format.getTextRect(text, `12px ${FONT}`).width;

/** Names tend to differ at their ends, so a long one is wrapped and not cut: at a space, punctuation, or else any letter. */
function wrapped(name, room) {
  const fits = text => textWidth(text.trimEnd()) <= room;
  const pieces = name.split(/(?<= )/)
    .flatMap(word => fits(word) ? [word] : word.split(AFTER_WORD))
    .flatMap(part => fits(part) ? [part] : [...part]);
  const lines = [''];
  for (const piece of pieces) {
    if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push('');
    lines[lines.length - 1] += piece;
  }
  return lines;
}

const legendLines = (name, width) => wrapped(shorten(name, MAX_LEGEND_CHARS), width - 56);

function legendHeight(names, width) {
  const rows = [];
  let used = Infinity;
  for (const name of names) {
    const lines = legendLines(name, width);
    const needed = 44 + largest(lines.map(textWidth));
    if (used + needed > width - 4) {
      rows.push(0);
      used = 0;
    }
    rows[rows.length - 1] = Math.max(rows.at(-1), lines.length);
    used += needed;
  }
  return rows.reduce((height, lines) => height + 10 + LEGEND_LINE * lines, 0);
}

const roomOfCategory = (categories, width) => (width - 90) / categories.length;
const LEAST_LEVEL_ROOM = 44;
const MAX_SLANTED_CHARS = 32;

/** A level label breaks only between words. */
function isSlanted(categories, width) {
  const room = roomOfCategory(categories, width);
  return room < LEAST_LEVEL_ROOM
    || categories.some(name => shorten(name, MAX_NAME_CHARS).split(AFTER_WORD).some(word => textWidth(word.trimEnd()) > room - 4));
}

/** How much further down than level labels they reach. */
const slantedLabelsHeight = ({categories, steps}, width) =>
  !categories || steps || !isSlanted(categories, width) ? 0
    : largest(categories.map(name => textWidth(shorten(name, MAX_SLANTED_CHARS)))) * Math.SQRT1_2;

function axisOption({categories, format, log, base, max, steps}, values, width) {
  const common = {
    nameLocation: 'middle',
    axisLine: {show: true, onZero: false, lineStyle: {color: INK}},
    splitLine: {lineStyle: {color: RULE}},
  };
  if (categories) {
    const room = roomOfCategory(categories, width);
    const axisLabel = steps ? {} : isSlanted(categories, width)
      ? {interval: room < 14 ? 'auto' : 0, rotate: 45, formatter: name => shorten(name, MAX_SLANTED_CHARS)}
      : {interval: 0, lineHeight: 14, formatter: name => wrapped(shorten(name, MAX_NAME_CHARS), room - 4).join('\n')};
    return {...common, type: 'category', data: categories, axisTick: {alignWithLabel: true},
      axisLabel: {margin: 11, ...axisLabel}};
  }
  const axisLabel = {formatter: value => format(value), hideOverlap: true, margin: 11};
  const positive = values.filter(value => value > 0);
  if (!log || positive.length === 0) return {...common, type: 'value', max, axisLabel};
  const logBase = base ?? (positive.every(value => Number.isInteger(Math.log2(value))) ? 2 : 10);
  const exponent = logBase === 2 ? Math.log2 : Math.log10;
  const [low, high] = [Math.floor(exponent(smallest(positive))), Math.ceil(exponent(largest(positive)))];
  return {
    ...common, type: 'log', logBase, min: logBase ** low, max: logBase ** Math.max(high, low + 1), splitNumber: 10, axisLabel,
  };
}

/** A logarithmic axis has no place for zero. */
const plotted = (value, y) => y.log && value <= 0 ? null : value ?? null;

function barSeries({name, look, hollow, data}, y, room) {
  const style = ({color, decal}) => hollow
    ? {color: '#ffffff', borderColor: color, borderWidth: 2}
    : {color, decal: (room > 8 && decal) || {symbol: 'none'}};
  return {
    type: 'bar', name, barMaxWidth: 64, barGap: '10%', barCategoryGap: '25%', itemStyle: style(look),
    label: {show: room > 38, position: 'top', color: INK, fontSize: 11},
    data: data.map(datum => ({
      datum,
      value: [datum.x, datum.note && !y.log ? 0 : plotted(datum.y, y)],
      itemStyle: datum.look && style(datum.look),
      label: {
        formatter: () => datum.note ? 'withheld' : y.format(datum.y),
        // Beside the whisker, where there is one.
        ...(datum.high != null && {align: 'left', offset: [3, 0], show: room > 76}),
      },
    })),
  };
}

function lineSeries({name, look, hollow, kind, data}, x, y) {
  const every = kind === 'mark' ? 1 : Math.ceil(data.length / 20);
  const itemStyle = hollow ? {color: '#ffffff', borderColor: look.color, borderWidth: 1.5} : {color: look.color};
  return {
    type: kind === 'mark' ? 'scatter' : 'line',
    name, itemStyle, symbol: look.symbol, showAllSymbol: true,
    symbolSize: kind === 'mark' ? 12 : hollow ? 12 : 7, symbolOffset: look.offset, z: kind === 'mark' ? 5 : hollow ? 2 : 3,
    lineStyle: {color: look.color, width: hollow ? 1.5 : 2, type: hollow ? [2, 3] : look.dash},
    emphasis: {disabled: true},
    label: {show: kind === 'mark', position: 'top', color: INK, fontSize: 11, formatter: hit => hit.data.datum.label ?? ''},
    data: data.map((datum, i) => ({datum, value: [datum.x, plotted(datum.y, y)], ...(i % every && {symbol: 'none'})})),
  };
}

function whiskers(series, bars) {
  const data = series.data.filter(datum => datum.low != null && datum.high != null);
  return data.length > 0 && {
    type: 'custom', name: series.name, z: 4, silent: true, clip: true, encode: {x: 0, y: [1, 2]},
    data: data.map(datum => [datum.x, datum.low, datum.high]),
    renderItem(_, api) {
      const layout = {barGap: '10%', barCategoryGap: '25%', barMaxWidth: 64, count: bars.length};
      const offset = series.kind === 'bar' ? api.barLayout(layout)[bars.indexOf(series)].offsetCenter : 0;
      const [[centre, low], [, high]] = [1, 2].map(end => api.coord([api.value(0), api.value(end)]));
      const x = centre + offset;
      const points = [[x - 3, low], [x + 3, low], [x, low], [x, high], [x - 3, high], [x + 3, high]];
      return {type: 'polyline', shape: {points}, style: {stroke: INK, fill: 'none', lineWidth: 1}};
    },
  };
}

/** An element, since ECharts would take a string for HTML. */
function tooltip(hits, {x, y}) {
  const found = hits.filter(hit => hit.data?.datum);
  if (found.length === 0) return '';
  const at = found[0].data.datum.x;
  return el('div.tip',
    el('strong', x.name && `${x.name}: `, x.categories?.[at] ?? String(at)),
    found.map(({seriesName, data: {datum}}) => el('div', `${seriesName}: `, datum.text ?? (datum.note
      ? `withheld, since ${datum.note}`
      : y.format(datum.y) + (datum.low == null ? '' : ` (${y.format(datum.low)} to ${y.format(datum.high)})`)))));
}

// This version of ECharts does not escape text in its own SVG export, so the browser serializes the drawing.
function svgUrl(plot) {
  echarts.getInstanceByDom(plot).dispatchAction({type: 'updateAxisPointer', currTrigger: 'leave'});
  const svg = plot.querySelector('svg').cloneNode(true);
  svg.setAttribute('viewBox', `0 0 ${plot.clientWidth} ${plot.clientHeight}`);
  svg.removeAttribute('style');
  // XML has no place for most control characters, or for half a surrogate pair.
  const xml = new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\v\f\x0e-\x1f\p{Cs}]/gu, '\ufffd');
  return 'data:image/svg+xml;charset=utf-8,' + encodeURIComponent(xml);
}

function saveSvg(plot, file) {
  el('a', {href: svgUrl(plot), download: file + '.svg'}).click();
}

async function savePng(plot, file) {
  const image = el('img', {src: svgUrl(plot)});
  await image.decode();
  const canvas = el('canvas', {width: PNG_SCALE * plot.clientWidth, height: PNG_SCALE * plot.clientHeight});
  canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
  el('a', {href: canvas.toDataURL('image/png'), download: file + '.png'}).click();
}
