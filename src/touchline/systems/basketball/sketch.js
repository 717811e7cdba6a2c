// The sketch is the JSON that `touchline basketball animate` reads. The server plays it out.
const $ = (id) => document.getElementById(id);
const SPOTS = [[62, 25], [70, 7], [70, 43], [90, 3], [83, 33]];
const GRAB_FEET = 3;
const opening = () => ({ players: SPOTS.map((spot) => ({ route: [spot] })), ball: 1, passes: [] });

const earlier = [];
let sketch = opening();
let answer = null;
let drag = null;
let asked = 0;
let animation = 0;

function add(parent, tag, attributes) {
  const element = parent.appendChild(document.createElementNS($("court").namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const now = () => Number($("time").value);
const frameAt = (seconds) => Math.min(Math.round(seconds * answer.rate), answer.frames.length - 1);

// The ball, the five and their ghosts, between two frames.
function places(seconds) {
  const exact = Math.min(seconds * answer.rate, answer.frames.length - 1);
  const [before, after] = [Math.floor(exact), Math.ceil(exact)].map((n) => answer.frames[n]);
  return before.map((point, n) => point.map((feet, axis) => feet + (exact % 1) * (after[n][axis] - feet)));
}

function draw() {
  const at = places(now());
  for (const id of ["drawing", "ghosts", "players"]) $(id).replaceChildren();
  for (const { route } of sketch.players) add($("drawing"), "polyline", { points: route.join(" ") });
  for (const pass of sketch.passes) {
    const caught = answer.holders.indexOf(pass.to, frameAt(pass.at));
    const ends = [places(pass.at)[0], answer.frames.at(caught)[0]];
    add($("drawing"), "polyline", { points: ends.join(" "), class: "pass" });
  }
  if (drag) add($("drawing"), "polyline", { points: drag.points.join(" "), class: drag.tool });
  at.slice(6).forEach(([cx, cy]) => add($("ghosts"), "circle", { cx, cy, r: 1.3 }));
  at.slice(1, 6).forEach(([x, y], n) => {
    add($("players"), "circle", { cx: x, cy: y, r: 1.4 });
    add($("players"), "text", { x, y }).textContent = n + 1;
  });
  $("ball").setAttribute("transform", `translate(${at[0][0] + 1} ${at[0][1] - 1})`);
  $("clock").value = now().toFixed(1);
  $("now").value = answer.expected_points[frameAt(now())]?.toFixed(2) ?? "-";
  $("points").value = answer.expected_points.at(-1)?.toFixed(2) ?? "-";
}

// A sketch that the server refuses is dropped, and the last good one stays.
async function ask(next, remember = true) {
  const mine = ++asked;
  try {
    const body = JSON.stringify(next);
    const response = await fetch("/", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    const reply = await response.json();
    if (mine !== asked) return;
    if (reply.error) throw new Error(reply.error);
    if (remember) earlier.push(sketch);
    [sketch, answer] = [next, reply];
    $("time").max = (answer.frames.length - 1) / answer.rate;
    $("save").href = `data:application/json,${encodeURIComponent(body)}`;
    $("error").textContent = "";
  } catch (error) {
    $("error").textContent = error.message;
  }
  if (answer) draw();
  document.body.dataset.answers = mine;
}

function pointOf(event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform($("court").getScreenCTM().inverse());
  const within = (feet, least, most) => Math.round(10 * Math.max(least, Math.min(most, feet))) / 10;
  return [within(x, 47, 94), within(y, 0, 50)];
}

// From 1, or 0 for nobody.
function playerAt(point) {
  const gaps = places(now()).slice(1, 6).map((place) => distance(place, point));
  const least = Math.min(...gaps);
  return least < GRAB_FEET ? gaps.indexOf(least) + 1 : 0;
}

function finish({ tool, player, points }) {
  const next = structuredClone(sketch);
  const own = next.players[player - 1];
  const end = points.at(-1);
  if (tool === "move") {
    own.route[0] = end;
  } else if (tool === "route") {
    // From where his route ends, a stroke carries it on. From anywhere else, it replaces it.
    const carriesOn = own.route.length > 1 && distance(own.route.at(-1), points[0]) < GRAB_FEET;
    if (!carriesOn) Object.assign(own, { route: own.route.slice(0, 1), start: now() });
    own.route.push(...points.slice(1));
  } else if (playerAt(end)) {
    next.passes = next.passes.filter((pass) => pass.at < now());
    if (!next.passes.length) next.ball = player;
    next.passes.push({ at: now(), to: playerAt(end) });
  }
  ask(next);
}

$("court").onpointerdown = (event) => {
  const player = answer && playerAt(pointOf(event));
  if (!player) return;
  cancelAnimationFrame(animation);
  $("court").setPointerCapture(event.pointerId);
  drag = { tool: document.querySelector("[name=tool]:checked").value, player, points: [pointOf(event)] };
};
$("court").onpointermove = (event) => {
  if (!drag || distance(drag.points.at(-1), pointOf(event)) < 1) return;
  drag.points.splice(drag.tool === "route" ? drag.points.length : 1, 1, pointOf(event));
  draw();
};
$("court").onpointerup = $("court").onpointercancel = () => {
  if (drag?.points.length > 1) finish(drag);
  drag = null;
};
$("time").oninput = () => {
  cancelAnimationFrame(animation);
  draw();
};
$("play").onclick = () => {
  const start = performance.now();
  cancelAnimationFrame(animation);
  (function step() {
    $("time").value = (performance.now() - start) / 1000;
    draw();
    if (now() < Number($("time").max) - 0.01) animation = requestAnimationFrame(step);
  })();
};
$("undo").onclick = () => earlier.length && ask(earlier.pop(), false);
$("reset").onclick = () => {
  $("time").value = 0;
  ask(opening());
};
ask(sketch, false);
