// The map: north up, with the driven vehicle in the middle.

import {byId} from './page.js';

const tilePixels = 256;
const mostTiles = 200;
const sides = [8, 16, 32, 64, 128, 256, 512, 1024]; // m along a tile, at each zoom
const bodyColours = {own: '#1463c2', other: '#e8a317', loose: '#ff6a13', fixed: '#39434d'};

let features = null;
let tiles = new Map();
let zoom = 2;
let drawn = ''; // what the picture was made from, so that a still one costs a tablet nothing

function redraw() {
  drawn = '';
}

export function openMap(drive) {
  features = {...drive.map, number: drive.number};
  tiles = new Map();
  redraw();
}

function tile(x, y, side) {
  const address = `api/v1/map.png?x=${x}&y=${y}&side=${side}&drive=${features.number}`;
  if (!tiles.has(address)) {
    tiles.set(address, Object.assign(new Image(), {onload: redraw, src: address}));
    if (tiles.size > mostTiles) {
      tiles.delete(tiles.keys().next().value);
    }
  }
  return tiles.get(address);
}

function trace(pen, points) {
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
}

function strokeLine(pen, points, colour, width, dashes = []) {
  trace(pen, points);
  Object.assign(pen, {strokeStyle: colour, lineWidth: width, lineJoin: 'round'});
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

function drawGround(pen, view, width, height) {
  const side = sides[zoom];
  const first = (centre, pixels) => side * Math.floor((centre - pixels / 2 / view.scale) / side);
  for (let x = first(view.x, width); view.place(x, 0)[0] < width; x += side) {
    for (let y = first(view.y, height); view.place(0, y)[1] > 0; y += side) {
      const picture = tile(x, y, side);
      const [left, top] = view.place(x, y + side).map(Math.round);
      if (picture.complete && picture.naturalWidth > 0) {
        pen.drawImage(picture, left, top, tilePixels, tilePixels);
      }
      // On plain ground only a grid shows the motion.
      pen.fillStyle = '#ffffff22';
      for (const along of [0, tilePixels / 2]) {
        pen.fillRect(left + along, top, 1, tilePixels);
        pen.fillRect(left, top + along, tilePixels, 1);
      }
    }
  }
}

function drawScale(pen, scale, height) {
  const metres = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((length) => length * scale >= 50);
  pen.fillStyle = '#ffffffdd';
  pen.fillRect(10, height - 40, metres * scale + 16, 30);
  Object.assign(pen, {fillStyle: '#17212b', font: '12px sans-serif'});
  pen.fillRect(18, height - 18, metres * scale, 2);
  pen.fillText(`${metres} m`, 18, height - 24);
}

/** `rows` are the trace's: a serial number, the time, x and y. */
export function drawMap({bodies, time}, rows) {
  const canvas = byId('map');
  const {clientWidth: width, clientHeight: height} = canvas;
  const source = String([time, bodies[0], rows.at(-1)?.[0], zoom, width, height]);
  if (source === drawn) {
    return;
  }
  drawn = source;
  Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [x, y] = bodies[0];
  const scale = tilePixels / sides[zoom];
  const place = (east, north) => [width / 2 + (east - x) * scale, height / 2 - (north - y) * scale];
  const placed = ([east, north, heading], corners) => corners.map(([ahead, left]) => place(
    east + ahead * Math.cos(heading) - left * Math.sin(heading),
    north + ahead * Math.sin(heading) + left * Math.cos(heading)));

  pen.fillStyle = '#8c8c91';
  pen.fillRect(0, 0, width, height);
  drawGround(pen, {x, y, scale, place}, width, height);
  strokeLine(pen, features.route.map((point) => place(...point)), '#ffffffaa', 1.5, [6, 6]);
  for (const {pose, size, colour} of features.areas) {
    const corners = [[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]]
      .map(([ahead, left]) => [ahead * size[0] / 2, left * size[1] / 2]);
    strokeLine(pen, placed(pose, corners), `rgb(${colour})`, 1.5);
  }
  const track = (keep) => rows.filter(keep).map((row) => place(row[2], row[3]));
  strokeLine(pen, track((row) => row[1] >= time), '#ffe14d99', 2.5, [3, 5]);
  strokeLine(pen, track((row) => row[1] <= time), '#ffe14d', 2.5);
  for (let i = Math.min(bodies.length, features.bodies.length); i-- > 0;) {
    const {kind, outlines} = features.bodies[i];
    for (const outline of outlines) {
      trace(pen, placed(bodies[i], outline));
      pen.closePath();
      pen.fillStyle = bodyColours[kind];
      pen.strokeStyle = kind === 'own' ? '#fff' : bodyColours[kind];
      pen.lineWidth = kind === 'own' ? 1 : 2;
      pen.fill();
      pen.stroke();
    }
  }
  const arrow = [[7, 0], [-4, 3.5], [-4, -3.5]];
  trace(pen, placed(bodies[0], arrow.map((corner) => corner.map((pixels) => pixels / scale))));
  pen.fillStyle = '#fff';
  pen.fill();
  drawScale(pen, scale, height);
}

byId('zoom-in').onclick = () => {
  zoom = Math.max(zoom - 1, 0);
};
byId('zoom-out').onclick = () => {
  zoom = Math.min(zoom + 1, sides.length - 1);
};
