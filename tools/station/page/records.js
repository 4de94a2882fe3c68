// Each trainee's progress and attempts.

import {command} from './link.js';
import {byId, conditions, fillMenu, make} from './page.js';

const tones = {passed: 'good', failed: 'bad'};

let trainees = [];

function course({title, scores, passes}) {
  const bars = scores.map((score) => make('div', {}, String(score), make('i', {style: `height: ${0.65 * score}px`})));
  return make('div', {className: 'course'}, make('b', {}, title),
    make('p', {className: 'faint'}, `passed ${passes} of ${scores.length}`),
    make('div', {className: 'scores'}, ...bars));
}

function attemptRow(attempt) {
  const cell = (content, className = '') => make('td', {className}, content);
  const hasDebrief = attempt.recording && attempt.revision > 0;
  const link = {className: 'button', href: `debrief/${attempt.id}`, target: '_blank', rel: 'noopener'};
  return make('tr', {},
    cell(new Date(attempt.began).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'})),
    cell(attempt.title + (attempt.script && ` (${attempt.script} drive, shown)`)), cell(conditions(attempt)),
    cell(attempt.result, tones[attempt.result]), cell(String(attempt.score ?? '')), cell(String(attempt.rewinds ?? '')),
    cell((attempt.deductions ?? []).map(({title}) => title).join('; ')),
    cell(hasDebrief ? make('a', link, 'Debrief') : ''));
}

function showTrainee() {
  const trainee = trainees.find(({name}) => name === byId('whose').value);
  const {progress = [], attempts = []} = trainee ?? {};
  byId('remove').disabled = !trainee;
  byId('progress').replaceChildren(...progress.map(course));
  if (progress.length === 0) {
    byId('progress').append(make('p', {className: 'faint'}, 'The trainee has not driven a lesson to its verdict yet.'));
  }
  byId('attempts').replaceChildren(...attempts.map(attemptRow).reverse());
}

export function showRecords(all) {
  trainees = all;
  fillMenu(byId('whose'), trainees.map(({name}) => ({name, title: name})));
  showTrainee();
}

byId('whose').onchange = showTrainee;
byId('tab-records').addEventListener('click', () => {
  byId('whose').value = byId('trainee').value;
  showTrainee();
});
byId('remove').onclick = () => {
  const name = byId('whose').value;
  if (confirm(`Remove ${name} for good, with every attempt, recording and debrief?`)) {
    command('remove_trainee', {name});
  }
};
