// The drive under way: its buttons, its lesson, its faults and the rig's health.

import {command} from './link.js';
import {drawMap, openMap} from './map.js';
import {byId, clock, conditions, make, showTab, tell} from './page.js';
import {drawPlots, openPlots, takeTrace} from './plots.js';

const phaseWords = {
  loading: 'Loading…', ready: 'Ready', running: 'Driving', frozen: 'Frozen', winding: 'Going back…',
  resuming: 'Handing over…', over: 'Finished', ending: 'Ending…', ended: 'Ended',
};
const controlWords = {throttle: 'Accelerator', brake: 'Brake', clutch: 'Clutch', steering: 'Steering'};
const parked = 0; // platform.state

let drive = null;
let dragging = false;

export const isUnderWay = ({phase}) => phase !== 'idle' && phase !== 'ended';

export function openDrive(description) {
  drive = description;
  byId('title').textContent = drive.title;
  byId('who').replaceChildren(make('bdi', {}, drive.trainee), drive.trainee && ' · ', conditions(drive));
  byId('debrief').href = `debrief/${drive.attempt}`;
  byId('lesson-card').hidden = drive.pass_mark === null;
  byId('drive').classList.toggle('free', drive.pass_mark === null);
  byId('engage').hidden = byId('park').hidden = !drive.has_platform;
  byId('faults').replaceChildren(...drive.faults.map(({name, title}) => {
    const button = make('button', {id: `fault-${name}`}, title);
    button.onclick = () => command('fault', {name, on: button.getAttribute('aria-pressed') !== 'true'});
    return button;
  }));
  openMap(drive);
  openPlots(drive.signals);
}

function showButtons(state) {
  const {phase, latest = 0} = state;
  const live = !['loading', 'ending', 'ended'].includes(phase);
  const moving = phase === 'running' || phase === 'resuming';
  byId('phase').textContent = phaseWords[phase];
  byId('phase').dataset.phase = phase;
  byId('start').hidden = moving || phase === 'ended';
  byId('start').disabled = phase !== 'ready' && phase !== 'frozen';
  byId('start').textContent = latest === 0 ? 'Start' : 'Drive on';
  byId('freeze').hidden = !moving;
  byId('back').hidden = byId('winder').hidden = byId('end').hidden = phase === 'ended';
  byId('back').disabled = byId('moment').disabled = !live || latest === 0;
  byId('end').disabled = !live;
  byId('debrief').hidden = phase !== 'ended' || !state.lesson || latest === 0 || drive.attempt === null;
  byId('debrief-hint').hidden = byId('debrief').hidden;
  byId('next').hidden = phase !== 'ended' || drive.attempt === null;
  byId('arm').hidden = !live || !state.values['safety.fault'];
  byId('engage').disabled = !live;
  byId('park').disabled = !live || state.values['platform.state'] === parked;
  for (const {name} of drive.faults) {
    const button = byId(`fault-${name}`);
    button.disabled = !live;
    button.setAttribute('aria-pressed', Boolean(state.faults?.[name]?.on));
    button.classList.toggle('acting', Boolean(state.faults?.[name]?.active));
  }
}

function showReadings({time, earliest, latest, values}) {
  const gear = values['gearbox.gear'] ?? 0;
  byId('speed').textContent = (3.6 * values['body.speed']).toFixed(0);
  byId('gear').textContent = gear < 0 ? 'R' : gear || 'N';
  byId('rpm').textContent = 10 * Math.round((values['engine.speed'] ?? 0) * 3 / Math.PI);
  if (!dragging) {
    byId('time').textContent = clock(time, 1);
    byId('earliest').textContent = clock(earliest);
    byId('latest').textContent = clock(latest);
    Object.assign(byId('moment'), {min: earliest, max: latest, value: time});
  }
}

function showControls({phase, controls}) {
  const apart = Object.values(controls).some((each) => Math.abs(each.drive - each.cockpit) > 0.02);
  // Once it is shown it stays until the drive goes on, so that the page does not jump.
  byId('hand-over').hidden = !['frozen', 'winding', 'resuming'].includes(phase) || (byId('hand-over').hidden && !apart);
  byId('controls').replaceChildren(...Object.entries(controls).map(([name, each]) => {
    // The rim's gauge is a turn each way from where the drive has it.
    const share = (value) => name === 'steering' ? 0.5 - (value - each.drive) / (4 * Math.PI) : value;
    const percent = (value) => `${100 * Math.min(Math.max(share(value), 0), 1)}%`;
    return make('div', {}, controlWords[name], make('div', {className: 'gauge'},
      make('i', {style: `width: ${percent(each.cockpit)}`}), make('b', {style: `left: ${percent(each.drive)}`})));
  }));
}

function showLesson({phase, lesson}) {
  const judged = lesson.finished || phase === 'ended';
  const current = judged ? null : lesson.goals.find(({time}) => time === null);
  byId('prompt').className = lesson.finished ? (lesson.passed ? 'good' : 'bad') : '';
  tell('prompt', judged ? lesson.verdict : lesson.prompt);
  byId('goals').replaceChildren(...lesson.goals.map((goal) => {
    const reached = goal.time !== null;
    return make('li', {className: reached ? '' : goal === current ? 'current' : 'ahead'},
      make('span', {className: reached ? 'good' : ''}, reached ? '✓' : goal === current ? '▸' : '○'),
      make('span', {}, goal.title), make('span', {className: 'faint'}, reached ? clock(goal.time) : ''));
  }));
  // Until the verdict, a goal that has not been reached is only still to come.
  const deductions = lesson.deductions.filter(({rule}) => judged || rule !== 'unfinished');
  const score = judged ? lesson.score : deductions.reduce((left, {points}) => Math.max(left - points, 0), 100);
  byId('score').textContent = `${score} points; pass mark ${drive.pass_mark}`;
  byId('deductions').replaceChildren(...deductions.map(({points, title, time, cause}) => make('li', {},
    make('b', {className: 'bad'}, `−${points}`), make('span', {}, title),
    make('span', {className: 'faint'}, clock(time)), make('small', {}, cause))));
}

export function showDrive(state, asked) {
  showButtons({values: {}, ...state});
  if (state.time === undefined) {
    return;
  }
  showReadings(state);
  showControls(state);
  if (state.lesson) {
    showLesson(state);
  }
  const closed = {name: 'Devices', text: 'closed until the next drive', tone: 'good'};
  const health = state.phase === 'ended' ? [closed] : state.health;
  byId('health').replaceChildren(...health.map(({name, text, tone}) => make('li', {},
    make('span', {className: tone}, tone === 'good' ? '●' : '▲'), make('b', {}, name), make('span', {}, text))));
  const rows = takeTrace(state.trace, asked);
  if (!byId('drive').hidden) {
    drawMap(state, rows);
    drawPlots(state);
  }
}

for (const name of ['start', 'freeze', 'end', 'arm', 'engage', 'park']) {
  byId(name).onclick = () => command(name);
}
byId('back').onclick = () => command('rewind', {by: 10});
byId('next').onclick = () => showTab('set-up');
byId('moment').oninput = () => {
  dragging = true;
  byId('time').textContent = clock(byId('moment').valueAsNumber, 1);
};
byId('moment').onchange = async () => {
  await command('rewind', {to: byId('moment').valueAsNumber});
  dragging = false;
};
byId('moment').onpointercancel = byId('moment').onblur = () => {
  dragging = false;
};
