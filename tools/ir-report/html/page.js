// Draws the facts. Whatever stands for a table, a field or a state has its key, such as "table-3", in data-key.
// The program's text reaches the page only as text nodes and titles.
'use strict';

const facts = JSON.parse(document.getElementById('facts').textContent);
const SVG_TAGS = new Set(['svg', 'g', 'rect', 'text', 'path', 'title']);
const NODE = {width: 150, height: 18, across: 190, down: 24, letters: 22};
const BIT_PIXELS = 4, SOURCE_CONTEXT = 60;

function make(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag)
                                 : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}

const range = count => [...Array(count).keys()];
const all = kind => facts[kind].filter(Boolean);
const keyed = (item, classes = '') => ({'data-key': item.key, class: `${item.gress} ${classes}`});
const stageHeading = stage => make('th', stage < facts.chipStages ? {} : {class: 'beyond'}, stage);
const timeText = time => time === 0 ? 'the parser' : time > facts.stages ? 'the deparser' : `stage ${time - 1}`;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

function drawFit() {
  return [facts.summary ? make('p', {}, facts.summary) : '', make('pre', {}, facts.why)];
}

function drawBar(resource, holders) {
  const shares = [...groupBy(holders, id => id)].map(([id, units]) => make('i', {
    ...keyed(facts.table[id]),
    style: `width: ${100 * units.length / resource.capacity}%`,
    title: `${facts.table[id].label}: ${units.length} ${resource.label}`,
  }));
  return make('td', {}, make('div', {class: 'bar'}, shares, make('b', {}, holders.length || '')));
}

function drawStages() {
  if (!facts.resources.length) return [];
  const stages = range(Math.max(facts.stages, facts.chipStages));
  return [make('table', {}, make('tr', {}, make('th', {}, 'Stage'), stages.map(stageHeading)),
    facts.resources.map(resource => make('tr', {}, make('th', {}, `${resource.capacity} ${resource.label}`),
      stages.map(stage => drawBar(resource, resource.stages[stage] ?? [])))))];
}

function drawNode(item, at, classes) {
  const label = item.label.length > NODE.letters ? shorten(item) : item.label;
  return make('g', {...keyed(item, classes), transform: `translate(${at.x} ${at.y})`}, make('title', {}, item.label),
    make('rect', {width: NODE.width, height: NODE.height, rx: 3}), make('text', {x: 4, y: 13}, label));
}

// The end of a name tells the most, and the start of a condition.
function shorten(item) {
  return item.label.startsWith('if (') ? `${item.label.slice(0, NODE.letters - 1)}…`
                                       : `…${item.label.slice(1 - NODE.letters)}`;
}

function drawEdge(edge, places) {
  const from = places.get(edge.from), to = places.get(edge.to);
  const x1 = from.x + NODE.width, y1 = from.y + NODE.height / 2, y2 = to.y + NODE.height / 2;
  const x2 = from.x === to.x ? x1 : to.x, bend = from.x === to.x ? 20 : -20;
  return make('path', {
    d: `M${x1} ${y1}C${x1 + 20} ${y1 - 8 * (edge.from === edge.to)} ${x2 + bend} ${y2} ${x2} ${y2}`,
    class: edge.classes, 'data-ends': `${edge.from.key} ${edge.to.key}`,
  }, make('title', {}, edge.label));
}

// `columns` lists the items of each column, from the top.
function drawGraph(columns, edges, classesOf, headings) {
  const places = new Map(), top = headings.length ? NODE.down : 2;
  columns.forEach((items, column) =>
    items.forEach((item, row) => places.set(item, {x: 2 + column * NODE.across, y: top + row * NODE.down})));
  const size = {width: columns.length * NODE.across, height: top + NODE.down * Math.max(0, ...columns.map(items => items.length))};
  return make('div', {class: 'scroll'}, make('svg', size, headings, edges.map(edge => drawEdge(edge, places)),
    [...places].map(([item, at]) => drawNode(item, at, classesOf(item)))));
}

const linkText = link => link.field ? `${link.kind} on ${link.field}` : link.kind;

function linkEdge(link) {
  const from = facts.table[link.before], to = facts.table[link.after];
  const isTight = link.takesStage && to.first === from.last + 1;
  return {from, to, label: linkText(link), classes: link.critical ? 'critical' : isTight ? '' : 'slack'};
}

function drawDependencies() {
  const critical = new Set(facts.links.filter(link => link.critical).flatMap(link => [link.before, link.after]));
  return [...groupBy(all('table'), table => table.gress)].flatMap(([gress, tables]) => {
    const stages = range(Math.max(...tables.map(table => table.first)) + 1);
    const columns = stages.map(stage => tables.filter(table => table.first === stage)
      .sort((a, b) => critical.has(b.id) - critical.has(a.id)));
    const headings = stages.map(stage => make('text',
      {x: stage * NODE.across + 4, y: 14, class: stage < facts.chipStages ? '' : 'beyond'}, `Stage ${stage}`));
    const edges = facts.links.map(linkEdge).filter(edge => edge.from.gress === gress && edge.to.gress === gress);
    const classesOf = table => `${critical.has(table.id) ? 'critical' : ''} ${table.named ? '' : 'unnamed'}`;
    return [make('h3', {}, gress), drawGraph(columns, edges, classesOf, headings)];
  });
}

// A state stands to the right of all that lead to it, but for loops.
function stateColumns(start) {
  const order = [], seen = new Set(), depths = new Map([[start, 0]]);
  const nextOf = state => state.exits.filter(exit => exit.next !== null).map(exit => facts.state[exit.next]);
  (function visit(state) {
    seen.add(state);
    for (const next of nextOf(state)) if (!seen.has(next)) visit(next);
    order.unshift(state);
  })(start);
  for (const [place, state] of order.entries())
    for (const next of nextOf(state))
      if (order.indexOf(next) > place) depths.set(next, Math.max(depths.get(next) ?? 0, depths.get(state) + 1));
  const columns = groupBy(order, state => depths.get(state));
  return range(columns.size).map(depth => columns.get(depth));
}

function drawParsers() {
  return facts.parsers.flatMap(parser => {
    const columns = stateColumns(facts.state[parser.start]);
    for (const state of columns.flat()) state.gress = parser.gress;
    const edges = columns.flat().flatMap(from => from.exits.filter(exit => exit.next !== null)
      .map(exit => ({from, to: facts.state[exit.next], label: exit.label, classes: ''})));
    return [make('h3', {}, `${parser.label} (${parser.gress})`), drawGraph(columns, edges, () => '', [])];
  });
}

function drawContainer(name, width, slices) {
  const overlaps = (a, b) => a.offset < b.offset + b.width && b.offset < a.offset + a.width;
  const layers = [];
  for (const slice of slices) {
    const layer = layers.find(others => !others.some(other => overlaps(slice, other)));
    if (layer) layer.push(slice); else layers.push([slice]);
  }
  const parts = layers.flatMap((layer, level) => layer.map(slice => make('i', {
    ...keyed(slice.field), title: slice.label,
    style: `right: ${slice.offset * BIT_PIXELS}px; width: ${slice.width * BIT_PIXELS}px;` +
           `top: ${100 * level / layers.length}%; height: ${100 / layers.length}%`,
  })));
  return make('div', {class: 'container'}, make('span', {}, name),
    make('div', {class: 'bits', style: `width: ${width * BIT_PIXELS}px`}, parts));
}

function drawContainers() {
  const slices = groupBy(all('field').flatMap(field => field.slices.map(slice => ({...slice, field}))),
    slice => slice.container);
  return facts.pools.flatMap(pool => {
    const groups = groupBy(pool.names.entries(), ([number]) => Math.floor(number / pool.perGroup));
    const used = pool.names.filter(name => slices.has(name)).length;
    return [make('h3', {}, `${pool.kind}, ${pool.width} bits: ${used} of ${pool.names.length}`),
      make('div', {class: 'pool'}, [...groups.values()].map(group => make('div', {class: 'group'},
        group.map(([, name]) => drawContainer(name, pool.width, slices.get(name) ?? [])))))];
  });
}

function drawClots() {
  return [...groupBy(facts.clots, clot => clot.gress)].flatMap(([gress, clots]) => [make('h3', {}, gress),
    make('div', {class: 'scroll'}, clots.map(clot => drawContainer(clot.tag, clot.width,
      clot.slices.map(slice => ({...slice, field: facts.field[slice.id]})))))]);
}

function drawLife(field) {
  const gap = count => count > 0 ? make('td', {colspan: count}) : '';
  return make('tr', keyed(field), make('th', {title: field.label}, field.label), gap(field.first),
    make('td', {colspan: field.last - field.first + 1}, make('i', {})), gap(facts.stages + 1 - field.last));
}

function drawLives() {
  return [...groupBy(all('field').filter(field => field.bits), field => field.gress)].map(([gress, fields]) => {
    const bitsAt = time => fields.reduce((sum, field) => sum + (field.first <= time && time <= field.last) * field.bits, 0);
    fields.sort((a, b) => a.first - b.first || a.last - b.last);
    return make('table', {}, make('thead', {},
      make('tr', {}, make('th', {}, make('h3', {}, gress)), make('th', {}, 'parser'), range(facts.stages).map(stageHeading),
        make('th', {}, 'deparser')),
      make('tr', {}, make('th', {}, 'Bits live'), range(facts.stages + 2).map(time => make('th', {}, bitsAt(time))))),
      make('tbody', {}, fields.map(drawLife)));
  });
}

// What the side panel says of an item: a line, and lists whose entries are [item or null, remark].
const DESCRIBE = {
  table: table => ({
    line: [table.first === table.last ? `Stage ${table.first}` : `Stages ${table.first} to ${table.last}`,
      ...table.start ? [table.start] : [],
      ...table.size ? [`size ${table.size}`] : [],
      ...Object.entries(table.holds).map(([name, count]) => `${name}: ${count}`)].join('; '),
    Reads: all('field').filter(field => field.readers.includes(table.id)).map(field => [field]),
    Writes: all('field').filter(field => field.writers.includes(table.id)).map(field => [field]),
    Follows: facts.links.filter(link => link.after === table.id).map(link => [facts.table[link.before], linkText(link)]),
    Precedes: facts.links.filter(link => link.before === table.id).map(link => [facts.table[link.after], linkText(link)]),
  }),
  field: field => ({
    line: field.bits ? `Width ${field.bits}; live from ${timeText(field.first)} to ${timeText(field.last)}` : 'In no container',
    Containers: field.slices.map(slice =>
      [null, `${slice.container}[${slice.offset + slice.width - 1}:${slice.offset}] holds ${slice.label}`]),
    CLOTs: facts.clots.flatMap(clot => clot.slices.filter(slice => slice.id === field.id)
      .map(slice => [null, `${clot.tag} carries ${slice.label}`])),
    'Parsed in': [...new Set(field.states)].map(id => [facts.state[id]]),
    'Written by': field.writers.map(id => [facts.table[id], `stage ${facts.table[id].first}`]),
    'Read by': field.readers.map(id => [facts.table[id], `stage ${facts.table[id].first}`]),
  }),
  state: state => ({
    line: 'A parser state',
    Writes: all('field').filter(field => field.states.includes(state.id)).map(field => [field]),
    'Goes to': state.exits.map(exit =>
      exit.next === null ? [null, `${exit.target}: ${exit.label}`] : [facts.state[exit.next], exit.label]),
  }),
};

function drawSource(place) {
  if (!place) return [];
  const lines = facts.sources[place.file], first = Math.max(0, place.line - SOURCE_CONTEXT);
  const shown = lines.slice(first, place.line + SOURCE_CONTEXT).map((text, index) =>
    make(first + index + 1 === place.line ? 'mark' : 'span', {}, `${String(first + index + 1).padStart(4)}  ${text}\n`));
  return [make('h3', {}, `${place.file}:${place.line}`),
    shown.length ? make('pre', {}, shown) : make('p', {}, 'The file could not be read when this page was made.')];
}

function drawList(heading, entries) {
  const drawEntry = ([item, remark]) =>
    make('li', item ? {'data-key': item.key} : {}, [item?.label, remark].filter(Boolean).join(': '));
  return entries.length ? [make('h3', {}, heading), make('ul', {}, entries.map(drawEntry))] : [];
}

function highlight(key, related) {
  for (const node of document.querySelectorAll('main [data-key]')) {
    node.classList.toggle('chosen', node.dataset.key === key);
    node.classList.toggle('related', node.dataset.key !== key && related.has(node.dataset.key));
  }
  for (const path of document.querySelectorAll('path'))
    path.classList.toggle('lit', path.dataset.ends.split(' ').includes(key));
}

// The address holds the choice, so that Back undoes it and a link can name it.
function showChoice() {
  const panel = document.getElementById('chosen'), [, kind, id] = /^#(table|field|state)-(\d+)$/.exec(location.hash) ?? [];
  const item = kind && facts[kind][id];
  if (!item) {
    highlight(null, new Set());
    panel.replaceChildren(make('h2', {}, 'Nothing chosen'), make('p', {}, 'Choose a table, a field or a state.'));
    return;
  }
  const {line, ...lists} = DESCRIBE[kind](item);
  highlight(item.key, new Set(Object.values(lists).flat().map(([other]) => other?.key)));
  panel.replaceChildren(make('h2', {}, item.label), make('p', {}, line), ...drawSource(item.place),
    ...Object.entries(lists).flatMap(([heading, entries]) => drawList(heading, entries)));
  const mark = panel.querySelector('mark');
  if (mark) mark.parentNode.scrollTop = mark.offsetTop - 60;
}

function offerSearch() {
  const items = new Map([...all('table').filter(table => table.named), ...all('field')]
    .map(item => [`${item.label} (${item.gress})`, item]));
  document.getElementById('names').append(...[...items.keys()].map(value => make('option', {value})));
  document.getElementById('search').addEventListener('input', event => {
    const item = items.get(event.target.value);
    if (!item) return;
    location.hash = item.key;
    document.querySelector(`svg [data-key="${item.key}"], tr[data-key="${item.key}"]`)
      ?.scrollIntoView({block: 'center', inline: 'center'});
  });
}

function drawSections() {
  const sections = {why: drawFit, stages: drawStages, dependencies: drawDependencies, containers: drawContainers,
    clots: drawClots, lives: drawLives, parsers: drawParsers};
  for (const [id, draw] of Object.entries(sections)) {
    const section = document.getElementById(id), parts = draw();
    section.append(...parts);
    section.hidden = !parts.length;
    if (section.hidden) continue;
    const link = make('a', {href: `#${id}`}, section.firstChild.textContent);
    link.addEventListener('click', event => {
      event.preventDefault();
      section.scrollIntoView();
    });
    document.getElementById('contents').append(link);
  }
}

for (const kind of Object.keys(DESCRIBE))
  facts[kind].forEach((item, id) => item && Object.assign(item, {id, key: `${kind}-${id}`}));
document.title = document.getElementById('title').textContent = `${facts.program} · ${facts.pipe} · ${facts.chip}`;
drawSections();
offerSearch();
showChoice();
addEventListener('hashchange', showChoice);
addEventListener('click', event => {
  const key = event.target.closest('[data-key]')?.dataset.key;
  if (key) location.hash = key;
});
