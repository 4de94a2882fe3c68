// The WebSocket to the station. One message is under way at a time, so a slow page only asks less often.

import {tell} from './page.js';

const pollMs = 100;
const retryMs = 1000;

let socket = null;
let waiting = []; // commands, each with the function that takes its answer
let wake = () => {};

export async function read(route) {
  const response = await fetch(`api/v1/${route}`);
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

/** Gives whether the station obeyed. A command is never kept for a later connection, where it would surprise. */
export function command(name, details = {}) {
  if (socket?.readyState !== WebSocket.OPEN) {
    tell('refusal', 'That was not sent, since the station cannot be reached.');
    return Promise.resolve(false);
  }
  return new Promise((answered) => {
    waiting.push({message: {command: name, ...details}, answered});
    wake();
  });
}

const pause = (ms) => new Promise((resolve) => {
  wake = resolve;
  setTimeout(resolve, ms);
});

const next = (event) => new Promise((resolve, reject) => {
  socket[`on${event}`] = resolve;
  socket.onclose = reject;
  if (socket.readyState > WebSocket.OPEN) {
    reject(new Error('closed'));
  }
});

async function converse(question, show) {
  for (;;) {
    const order = waiting[0];
    const asked = question();
    socket.send(JSON.stringify({version: 1, ...asked, ...order?.message}));
    const answer = JSON.parse((await next('message')).data);
    if (answer.kind === 'state') {
      await show(answer, asked);
    }
    if (order) {
      tell('refusal', answer.error ?? '');
      waiting.shift().answered(answer.kind === 'state');
    }
    if (waiting.length === 0) {
      await pause(pollMs);
    }
  }
}

/** Asks `question()` over and over, and gives each answer to `show`. It calls `connected` at each new start. */
export async function stayLinked(connected, question, show) {
  for (;;) {
    try {
      socket = new WebSocket(new URL('api/v1/live', location.href.replace(/^http/, 'ws')));
      await next('open');
      await connected();
      tell('offline', '');
      await converse(question, show);
    } catch (error) {
      console.warn(error);
    }
    socket.close();
    waiting.forEach(({answered}) => answered(false));
    waiting = [];
    tell('offline', 'The station cannot be reached, so this page is out of date. The drive may be going on.');
    // A station that was started anew has another token, and asks for it.
    if ((await fetch('api/v1/state').catch(() => null))?.status === 401) {
      location.reload();
    }
    await pause(retryMs);
  }
}
