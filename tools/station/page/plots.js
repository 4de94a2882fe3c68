// Live plots of any signals, drawn by dygraphs.

import {byId, clock, make, tell} from './page.js';

const colours = ['#1463c2', '#d1495b', '#17773f', '#b86e00', '#7a4fc2', '#00879b', '#b83d96', '#5b6875'];
const mostSignals = 32; // as many as the station sends
const reach = 300; // s
const firstValue = 4; // of a row, after its serial number, time, x and y
const drawMs = 190;

let patterns = ['body.speed', 'driver.throttle, driver.brake', 'driver.steering', 'body.ax, body.ay'];
let table = [];
let plots = [];
let names = [];
let rows = [];
let drawnAt = 0;
let drawn = ''; // what the plots were made from

/** The unit that a driver knows, and how to get it from SI. */
function shownUnit({name, unit}) {
  const known = {
    'm/s': ['km/h', 3.6], 'rad': ['°', 180 / Math.PI], 'Pa': ['bar', 1e-5], 'K': ['°C', 1, -273.15], '1': ['', 1],
    'rad/s': name.endsWith('speed') ? ['rpm', 30 / Math.PI] : ['°/s', 180 / Math.PI],
  };
  const [symbol, scale, offset = 0] = known[unit] ?? [unit, 1];
  return {symbol, convert: (value) => value * scale + offset};
}

function matching(pattern) {
  const wanted = pattern.split(',')
    .map((part) => new RegExp(`^${part.trim().replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`));
  return table.filter(({name}) => wanted.some((each) => each.test(name)));
}

function makePlot(pattern) {
  const lines = matching(pattern).map((signal, i) => ({
    ...signal, ...shownUnit(signal),
    label: make('span', {style: `color: ${colours[i % colours.length]}`, title: signal.meaning}),
  }));
  const close = make('button', {ariaLabel: `Remove the plot of ${pattern}`}, '×');
  close.onclick = () => choose(patterns.filter((each) => each !== pattern));
  const area = make('div', {className: 'graph'});
  const legend = make('div', {className: 'legend'}, ...lines.map(({label}) => label), close);
  byId('plots').append(make('div', {className: 'plot'}, legend, area));
  return {lines, area, graph: null};
}

function choose(chosen) {
  patterns = chosen;
  plots.forEach(({graph}) => graph?.destroy());
  byId('plots').replaceChildren();
  plots = patterns.filter((pattern) => matching(pattern).length > 0).map(makePlot);
  names = [...new Set(plots.flatMap(({lines}) => lines.map(({name}) => name)))];
  rows = [];
  drawn = '';
}

export function openPlots(signals) {
  table = signals;
  byId('signal-names').replaceChildren(...table.map(({name, meaning}) => make('option', {value: name}, meaning)));
  choose(patterns);
}

export const traceQuestion = () => ({signals: names, after: rows.at(-1)?.[0] ?? 0});

/** Adds new rows, which replace any from their time on, and gives all that there are. */
export function takeTrace(fresh, asked) {
  if (asked.signals === names && fresh.length > 0) {
    rows = [...rows.filter(([, time]) => time < fresh[0][1] && time >= fresh.at(-1)[1] - reach), ...fresh];
  }
  return rows;
}

function markMoment(time, latest) {
  return (pen, area, graph) => {
    if (time < latest) {
      const x = graph.toDomXCoord(time);
      pen.fillStyle = '#eef1f4';
      pen.fillRect(x, area.y, area.x + area.w - x, area.h);
      pen.fillStyle = '#17212b';
      pen.fillRect(x - 1, area.y, 2, area.h);
    }
  };
}

export function drawPlots({time, latest, values}) {
  const span = Number(byId('span').value);
  const source = JSON.stringify([time, latest, values, rows.at(-1)?.[0], span, byId('plots').clientWidth]);
  if (source === drawn || performance.now() < drawnAt + drawMs) {
    return;
  }
  drawn = source;
  drawnAt = performance.now();
  const end = Math.max(Math.min(latest, time + span / 2), span);
  const shown = rows.filter((row) => row[1] >= end - span && row[1] <= end);
  for (const plot of plots) {
    for (const {name, label, symbol, convert} of plot.lines) {
      const value = convert(values[name]);
      const figure = Number.isNaN(value) ? '' : Number(value.toFixed(Math.abs(value) < 10 ? 2 : 0));
      label.textContent = `${name} ${figure} ${symbol}`;
    }
    const columns = plot.lines.map(({name}) => firstValue + names.indexOf(name));
    const file = shown.map((row) => [row[1], ...plot.lines.map(({convert}, i) => convert(row[columns[i]]))]);
    const all = file.flatMap((row) => row.slice(1)).filter(Number.isFinite);
    const low = all.reduce((a, b) => Math.min(a, b), Infinity);
    const high = all.reduce((a, b) => Math.max(a, b), -Infinity);
    // A signal that is all but steady is not blown up into noise.
    const valueRange = high - low < 0.1 ? [low - 0.1, high + 0.1] : null;
    const options = {dateWindow: [end - span, end], valueRange, underlayCallback: markMoment(time, latest)};
    if (plot.graph) {
      plot.graph.updateOptions(file.length > 0 ? {...options, file} : options);
      plot.graph.resize();
    } else if (file.length > 0) {
      plot.graph = new Dygraph(plot.area, file, {
        ...options, labels: ['time', ...columns.map(String)], colors: colours, legend: 'never', strokeWidth: 1.6,
        interactionModel: {}, highlightCircleSize: 0, gridLineColor: '#e3e8ed', axisLineColor: '#b4bec8',
        axisLabelFontSize: 11, yRangePad: 4, rightGap: 14,
        axes: {
          x: {axisLabelFormatter: (seconds) => clock(seconds), pixelsPerLabel: 50},
          y: {axisLabelWidth: 38, pixelsPerLabel: 24},
        },
      });
    }
  }
}

byId('new-plot').onsubmit = (event) => {
  event.preventDefault();
  const pattern = byId('new-signal').value.trim();
  const count = matching(pattern).length;
  tell('refusal', count === 0 ? `This drive has no signal ${pattern}. The list under the box has them all.`
    : names.length + count > mostSignals
      ? `That is ${count} signals, and ${mostSignals} can be plotted in all. Remove a plot, or name fewer.` : '');
  if (byId('refusal').hidden) {
    choose([...new Set([...patterns, pattern])]);
    byId('new-signal').value = '';
  }
};
