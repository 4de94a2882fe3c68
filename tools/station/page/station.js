import {isUnderWay, openDrive, showDrive} from './drive.js';
import {read, stayLinked} from './link.js';
import {byId, showTab, tell} from './page.js';
import {traceQuestion} from './plots.js';
import {showRecords} from './records.js';
import {showMenus, showReadiness, showTrainees} from './set_up.js';

let driveNumber;
let recordsChange;

async function connected() {
  driveNumber = recordsChange = undefined;
  showMenus(await read('menus'));
}

async function show(state, asked) {
  tell('notice', state.notice);
  byId('tab-set-up').disabled = byId('tab-records').disabled = state.records === null;
  if (state.records !== null && state.records !== recordsChange) {
    const {trainees} = await read('records');
    recordsChange = state.records;
    showTrainees(trainees);
    showRecords(trainees);
  }
  if (state.drive !== driveNumber) {
    byId('tab-drive').disabled = state.drive === 0;
    showTab(state.drive === 0 ? 'set-up' : 'drive');
    if (state.drive !== 0) {
      openDrive(await read('drive'));
    }
    driveNumber = state.drive;
  }
  showReadiness(isUnderWay(state));
  if (state.drive !== 0) {
    showDrive(state, asked);
  }
}

for (const button of document.querySelectorAll('nav button')) {
  button.onclick = () => showTab(button.dataset.tab);
}
history.replaceState(null, '', location.pathname); // the token is in a cookie now, and need not be on show
stayLinked(connected, traceQuestion, show);
