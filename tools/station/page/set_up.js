// Choosing a trainee and a drive.

import {command} from './link.js';
import {byId, fillMenu, make} from './page.js';

const freeBriefing = 'Any vehicle on any ground, with no goals and no score. It is recorded, and can be rewound.';

let menus = null;
let settingUp = false;

function showLesson() {
  const lesson = menus.lesson.find(({name}) => name === byId('lesson').value);
  byId('briefing-title').textContent = lesson?.title ?? 'Free drive';
  const paragraphs = (lesson?.briefing ?? freeBriefing).split(/\n\s*\n/);
  byId('briefing').replaceChildren(...paragraphs.map((text) => make('p', {}, text)));
  byId('ground-choice').hidden = Boolean(lesson) && !menus.typed.ground;
  byId('script-choice').hidden = !lesson?.briefing;
  for (const [id, usual] of Object.entries({vehicle: 'Car', ground: 'Flat', load: 'As usual', weather: 'Fine'})) {
    byId(id).options[0].text = lesson ? 'As in the lesson' : usual;
  }
}

export function showMenus(all) {
  const first = menus === null;
  menus = all;
  const lessons = [...menus.lesson, {name: '', title: 'Free drive'}];
  fillMenu(byId('lesson'), lessons, first ? menus.typed.lesson || null : undefined);
  for (const id of ['vehicle', 'ground', 'load', 'weather']) {
    fillMenu(byId(id), [{name: '', title: ''}, ...menus[id]], first ? menus.typed[id] : undefined);
  }
  showLesson();
}

export function showTrainees(trainees) {
  fillMenu(byId('trainee'), trainees.map(({name}) => ({name, title: name})));
  byId('trainee').hidden = trainees.length === 0;
}

export function showReadiness(driveUnderWay) {
  const obstacle = settingUp ? 'Checking the lesson…'
    : driveUnderWay ? 'End the drive that is under way first.'
    : byId('trainee').value ? '' : 'Add a trainee first.';
  byId('go').disabled = Boolean(obstacle);
  byId('go-hint').textContent = obstacle;
}

byId('lesson').onchange = showLesson;

byId('new-trainee').onsubmit = async (event) => {
  event.preventDefault();
  const name = byId('new-name').value.trim();
  if (await command('add_trainee', {name})) {
    byId('trainee').value = name;
    byId('new-name').value = '';
  }
};

byId('go').onclick = async () => {
  const chosen = ['trainee', 'lesson', 'vehicle', 'ground', 'load', 'weather', 'script']
    .filter((id) => !byId(id).closest('[hidden]')).map((id) => [id, byId(id).value]);
  settingUp = true;
  showReadiness(false);
  await command('set_up', Object.fromEntries(chosen));
  settingUp = false;
};
