// Names come from feeds, so they only ever go in as text nodes.
const byId = (id) => document.getElementById(id);
const { types, positions, results, players } = JSON.parse(byId("data").textContent);
const goals = (value) => value.toFixed(3);
const colour = (value) => `var(${value < 0 ? "--cost" : "--earned"})`;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("form").namespaceURI, tag), attributes, children);
const link = (page) => html("a", { href: `#player-${page}` }, players[page].player);
const number = (value, style = "") => html("td", { class: `number ${style}` }, value ?? "");

function listEveryone() {
  const order = (page) => [players[page].is_regular, players[page].ratings[0]];
  const pages = [...players.keys()].sort((a, b) => order(b)[0] - order(a)[0] || order(b)[1] - order(a)[1]);
  const rows = pages.map((page) => {
    const p = players[page];
    const row = html("tr", { class: p.is_regular ? "" : "rare" },
      html("td", {}, link(page)), number(goals(p.ratings[0]), "rating"), number(p.percentiles[0]),
      html("td", {}, p.position), html("td", {}, p.team), number(p.age), number(p.minutes));
    return [row, ` ${plain([p.player, p.team, p.competition].join(" "))} `, [p.position, p.peer_group]];
  });
  byId("everyone").append(...rows.map(([row]) => row));
  byId("search").addEventListener("input", ({ target }) => {
    for (const [row, text, codes] of rows) {
      const fits = (word) => word.toUpperCase() in positions ? codes.includes(word.toUpperCase()) : text.includes(word);
      row.hidden = !plain(target.value).split(/\s+/).every(fits);
    }
  });
}

function sortBy(heading) {
  const isNumber = heading.classList.contains("number");
  const sign = (heading.ariaSort ?? (isNumber ? "ascending" : "descending")) === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.children) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const body = heading.closest("table").tBodies[0];
  const cell = (row) => row.cells[heading.cellIndex].textContent;
  const compare = (a, b) => !a - !b || sign * (isNumber ? a - b : a.localeCompare(b));
  body.append(...[...body.rows].sort((a, b) => compare(cell(a), cell(b))));
}

function drawProfile(p) {
  byId("peers").textContent = `Percentile among ${positions[p.peer_group].toLowerCase()}; goals per 90.`;
  const order = [...types.keys()].sort((a, b) => !b - !a || p.ratings[b] - p.ratings[a]);
  byId("profile").replaceChildren(...order.map((index) => {
    const percentile = p.percentiles[index];
    const bar = html("div", { class: percentile < 50 ? "low" : "", style: `width:${percentile ?? 0}%` });
    return html("div", {}, types[index].replaceAll("_", " "), html("div", { class: "track" }, bar),
      html("span", { class: "number" }, percentile ?? ""),
      html("span", { class: "number part" }, goals(p.ratings[index])));
  }));
}

function drawMap(p) {
  const deepest = Math.max(1, ...p.map.map(Math.abs));  // in thousandths of a goal
  byId("deepest").textContent = goals(deepest / 1000);
  byId("map").replaceChildren(...p.map.map((value) => html("div", {
    title: goals(value / 1000),
    style: `background:${colour(value)};opacity:${(Math.abs(value) / deepest) ** 0.75}`,
  })));
}

function drawForm(p) {
  const sum = (matches, column) => matches.reduce((total, match) => total + match[column], 0);
  const trend = p.form.map((_, index) => p.form.slice(Math.max(0, index - 4), index + 1))
    .map((recent) => 90 * sum(recent, 2) / Math.max(90, sum(recent, 1)));
  const values = [0, ...trend, ...p.form.map((match) => match[2])];
  const [low, high] = [Math.min(...values), Math.max(0.01, ...values)];
  const step = 366 / Math.max(p.form.length, 10);
  const y = (value) => 8 + 104 * (high - value) / (high - low);
  const bars = p.form.map(([match, minutes, value], index) => svg("rect", {
    x: 34 + index * step, width: 0.8 * step, y: y(Math.max(value, 0)), height: Math.abs(y(value) - y(0)),
    fill: colour(value), opacity: minutes < 60 ? 0.35 : 0.8,
  }, svg("title", {}, `${results[match]}. ${goals(value)} in ${minutes} minutes`)));
  const marks = [...new Set([high, 0, low])].filter((mark) => !mark || Math.abs(y(mark) - y(0)) > 11);
  byId("form").replaceChildren(...bars,
    ...marks.map((mark) => svg("text", { x: 30, y: y(mark) + 4, "text-anchor": "end" }, mark.toFixed(2))),
    svg("polyline", { points: trend.map((value, index) => [34 + (index + 0.4) * step, y(value)]).join(" ") }));
}

function drawPlayer(p) {
  byId("name").textContent = p.player;
  byId("facts").textContent = [
    p.team, p.position, p.age && `age ${p.age}`, p.height_cm && `${p.height_cm} cm`,
    p.foot && (p.foot === "both" ? "both feet" : `${p.foot} foot`),
    `${p.minutes} minutes in ${p.form.length} matches`,
    p.market_value && `valued at ${p.market_value.toLocaleString("en")}`,
    !p.is_regular && "not a regular, so these figures are rough",
  ].filter(Boolean).join(" · ");
  drawProfile(p);
  drawMap(p);
  drawForm(p);
  byId("similar").replaceChildren(...p.similar.map(([page, distance]) => html("tr", {},
    html("td", {}, link(page), html("small", {}, `${players[page].position}, ${players[page].team}`)),
    number(goals(players[page].ratings[0]), "rating"), number(distance.toFixed(2)))));
}

function route() {
  const player = players[location.hash.match(/^#player-(\d+)$/)?.[1]];
  byId("overview").hidden = Boolean(player);
  byId("player").hidden = !player;
  if (player) drawPlayer(player);
  (player ? document.body : byId(location.hash.slice(1)))?.scrollIntoView();
}

listEveryone();
for (const button of document.querySelectorAll(".sortable th button")) {
  button.addEventListener("click", () => sortBy(button.parentNode));
}
addEventListener("hashchange", route);
route();
